#pragma once

#include <cmath>

namespace jerboa {

// Turns a map's costs into prices, which are whole numbers, so that sums are exact and equally good
// ways tie. A cost of `cheapest` has the price `step`.
struct PriceScale {
  bool operator==(const PriceScale&) const = default;

  double PriceOf(double cost, double length = 1) const {
    return std::floor(cost / cheapest * length * step + (round_down ? 0 : 0.5));
  }
  double per_cost() const { return step / cheapest; }

  double step = 1;
  double cheapest = 1;
  bool round_down = false;  // Prices then bound costs from below.
};

}  // namespace jerboa
