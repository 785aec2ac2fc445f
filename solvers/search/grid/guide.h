#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "maps/grid/grid_layer.h"
#include "solvers/search/grid/goal_set.h"

namespace jerboa {

// The cost of crossing open ground: `longer` and `shorter` times the two sides of the way's box,
// plus `line` times its straight-line length. Between them they give every Heuristic.
struct Metric {
  double longer = 0;
  double shorter = 0;
  double line = 0;

  double Across(int32_t dx, int32_t dy) const {
    const double sides = longer * std::max(dx, dy) + shorter * std::min(dx, dy);
    if (line == 0) return sides;
    return sides + std::floor(line * std::sqrt(1.0 * dx * dx + 1.0 * dy * dy));
  }
};

// A consistent estimate of the cost to the nearest goal, however many goals and links there are:
// the least, over a few boxes, of the way to the box plus a toll. Goals are boxes without toll.
// The mouth of a link that beats walking is one too, and its toll bounds the rest of the way.
class Guide {
 public:
  // A link costs `link_scale` times its own cost in the metric's units.
  Guide(const GridLayer& layer, const GoalSet& goals, const Metric& metric, double link_scale);

  double Estimate(Cell cell) const {
    double least = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < count_; ++i) {
      const Box& box = targets_[i].box;
      const int32_t dx = std::max({box.min.x - cell.x, cell.x - box.max.x, 0});
      const int32_t dy = std::max({box.min.y - cell.y, cell.y - box.max.y, 0});
      least = std::min(least, metric_.Across(dx, dy) + targets_[i].toll);
    }
    return least;
  }

 private:
  static constexpr size_t kBoxesPerKind = 12;

  struct Target {
    Box box;
    double toll;
  };

  // Adds a box to the targets from `first` on, merging it with one if there are enough.
  void Add(size_t first, const Box& box, double toll);

  Metric metric_;
  size_t count_ = 0;
  std::array<Target, 2 * kBoxesPerKind> targets_;
};

}  // namespace jerboa
