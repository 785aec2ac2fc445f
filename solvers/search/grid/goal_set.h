#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/line.h"
#include "solvers/search/grid/nearest.h"
#include "solvers/search/range_metric.h"

namespace jerboa {

struct Goal {
  Cell cell;
  uint32_t index = 0;  // As Path::goal_index.
  Point centre;        // In cells; a range is measured from here.
};

inline GoalRange InCells(GoalRange range, const GridUnits& units) {
  range.min /= units.cell_size();
  range.max /= units.cell_size();
  return range;
}

// Among hexagons, either metric but the Euclidean counts steps.
inline double SquaredLengthOn(const GridUnits& units, const Point& way, RangeMetric metric) {
  if (metric == RangeMetric::kEuclidean || !units.hexagonal()) return SquaredLength(way, metric);
  const double lines = std::abs(way.y) * 2 / std::numbers::sqrt3;
  const double steps = std::round(std::max(lines, std::abs(way.x) + lines / 2));
  return steps * steps;
}

// Where a search may end: on one of some cells or, with a range, near one.
class GoalSet {
 public:
  // The range is in cells. No entrance of a forced link is in range, unless it is the `start`.
  void Reset(const std::optional<GoalRange>& range = std::nullopt, Cell start = {-1, -1}) {
    goals_.clear();
    start_ = start;
    range_ = range;
  }

  // Field by field: a copy of the whole would wait for the stores that have just made it.
  void Add(const Goal& goal) {
    Goal& added = goals_.emplace_back();
    added.cell = goal.cell;
    added.index = goal.index;
    added.centre = goal.centre;
  }

  // To be called after the last Add.
  void Seal() {
    if (goals_.size() == 1) return;
    std::ranges::sort(goals_, {}, [](const Goal& g) { return std::pair(KeyOf(g.cell), g.index); });
  }

  std::span<const Goal> goals() const { return goals_; }
  const std::optional<GoalRange>& range() const { return range_; }

  // The goal that a mover on `cell` has reached, if any; the first that was asked for, of several.
  const Goal* ReachedAt(const GridLayer& layer, Cell cell) const {
    if (!range_) {
      const auto found = std::ranges::lower_bound(goals_, KeyOf(cell), {},
                                                  [](const Goal& g) { return KeyOf(g.cell); });
      return found != goals_.end() && found->cell == cell ? &*found : nullptr;
    }
    const Goal* first = nullptr;
    for (const Goal& goal : goals_) {
      if ((first == nullptr || goal.index < first->index) && InRange(layer, cell, goal)) {
        first = &goal;
      }
    }
    return first;
  }

  // There must be a range.
  bool InRange(const GridLayer& layer, Cell cell, const Goal& goal) const {
    // The goal's own cell is at no distance, wherever in it the goal stands.
    const double squared = cell == goal.cell ? 0 : SquaredRange(layer, cell, goal);
    return !IsBeyondRange(squared) && !IsShortOfRange(squared) &&
           (!layer.IsEntrance(cell) || cell == start_) &&
           layer.units().SheetOf(goal.cell).Contains(cell) &&
           (!range_->needs_sight || CanSee(layer, cell, goal.cell));
  }
  double SquaredRange(const GridLayer& layer, Cell cell, const Goal& goal) const {
    return SquaredLengthOn(layer.units(), layer.units().WayTo(cell, goal.centre), range_->metric);
  }
  bool IsBeyondRange(double squared) const {
    return squared > (range_->max + kDistanceSlack) * (range_->max + kDistanceSlack);
  }
  bool IsShortOfRange(double squared) const {
    const double least = std::max(0.0, range_->min - kDistanceSlack);
    return squared < least * least;
  }

  // A box that holds every cell at which `goal` is reached.
  Box BoxOf(const GridLayer& layer, const Goal& goal) const {
    if (!range_) return {goal.cell, goal.cell};
    const auto out = static_cast<int32_t>(
        std::min<double>(layer.units().LinesWithin(range_->max) + 0.51, kMaxGridSide));
    return layer.units().SheetOf(goal.cell).Intersect(
        {{goal.cell.x - out, goal.cell.y - out}, {goal.cell.x + out, goal.cell.y + out}});
  }

  size_t Bytes() const { return goals_.capacity() * sizeof(Goal); }

 private:
  static int64_t KeyOf(Cell cell) { return int64_t{cell.y} << 32 | cell.x; }

  std::vector<Goal> goals_;
  std::optional<GoalRange> range_;
  Cell start_;
};

}  // namespace jerboa
