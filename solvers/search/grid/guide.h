#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "maps/grid/grid_layer.h"
#include "solvers/search/grid/goal_set.h"
#include "solvers/search/grid/grid_topology.h"

namespace jerboa {

// A consistent estimate of the cost to the nearest goal, however many goals and links there are:
// the least, over a few boxes, of the way to the box plus a toll. Goals are boxes without toll.
// The mouth of a link that beats walking is one too, and its toll bounds the rest of the way.
class Guide {
 public:
  // It speaks in the prices of `scale`.
  Guide(const GridLayer& layer, const GoalSet& goals, const PriceScale& scale,
        Heuristic heuristic = Heuristic::kAuto)
      : Guide(layer, goals, scale, Metric::For(heuristic, layer.profile(), scale)) {}
  Guide(const GridLayer& layer, const GoalSet& goals, const PriceScale& scale,
        const Metric& metric);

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
