#include "solvers/search/grid/way.h"

#include <cstdint>

#include "base/checkpoint.h"

namespace jerboa {
namespace {

// Calls visit(Waypoint, cost) for each step and link, until it returns false.
template <class Visit>
void ForEachStep(const GridLayer& layer, const Way& way, Visit visit) {
  const auto walk = [&](Cell cell, Direction direction, int32_t steps) {
    const double length = IsDiagonal(direction) ? layer.profile().diagonal_cost : 1;
    for (; steps > 0; --steps) {
      cell = Step(cell, direction);
      if (!visit(Waypoint{cell}, length * layer.CostAt(cell))) return false;
    }
    return true;
  };
  for (size_t i = 1; i < way.size(); ++i) {
    if (i % 256 == 0) Checkpoint();
    if (way[i].hop != nullptr ? !visit(way[i], way[i].hop->cost)
                              : !ForEachLine(way[i - 1].cell, way[i].cell, walk)) {
      return;
    }
  }
}

double CostOfSteps(const GridLayer& layer, int64_t steps, int64_t diagonals) {
  return layer.min_cost() * (static_cast<double>(steps - diagonals) +
                             static_cast<double>(diagonals) * layer.profile().diagonal_cost);
}

// Keeps the start, each turn, both ends of each link, and the end. No predictor can guess where a
// way turns, so every point is written, over the last if it only carries the line on.
void FindCorners(const Way& way, Way& corners) {
  constexpr int32_t kStanding = 0;
  corners.assign(way.size() * 2, {});
  Waypoint* last = &(corners[0] = way[0]);
  int32_t heading = kStanding;
  const auto walk = [&](Cell from, Cell to) {
    const int32_t onward = Sign(to.x - from.x) + 3 * Sign(to.y - from.y);
    last += (onward != kStanding) & (onward != heading);
    last->cell = to;
    heading = onward + (heading & -static_cast<int32_t>(onward == kStanding));
  };
  for (size_t i = 1; i < way.size(); ++i) {
    if (way[i].hop != nullptr) [[unlikely]] {
      *++last = way[i];
      heading = kStanding;
      continue;
    }
    const Cell bend = BendBetween(way[i - 1].cell, way[i].cell);
    walk(way[i - 1].cell, bend);
    walk(bend, way[i].cell);
  }
  corners.resize(last - corners.data() + 1);
}

// FindCorners, CostOf and WritePoints in one pass, for a way without links over ground of one cost.
void WriteEvenCorners(const GridLayer& layer, const Way& way, Way& spare, Path& path) {
  if (spare.size() < way.size() * 2) spare.resize(way.size() * 2);
  Waypoint* last = spare.data();
  Cell from = last->cell = way[0].cell;
  int32_t heading = 0;
  int64_t steps = 0;
  int64_t diagonals = 0;
  const auto walk = [&](int32_t onward, bool moves, Cell to) {
    last += moves & (onward != heading);
    last->cell = to;
    heading ^= (heading ^ onward) & -static_cast<int32_t>(moves);
  };
  for (const Waypoint& next : std::span(way).subspan(1)) {
    const Cell to = next.cell;
    const Cell sign{Sign(to.x - from.x), Sign(to.y - from.y)};
    const Cell size{std::abs(to.x - from.x), std::abs(to.y - from.y)};
    const int32_t diagonal = std::min(size.x, size.y);
    walk(sign.x + 3 * sign.y, diagonal > 0,
         {from.x + sign.x * diagonal, from.y + sign.y * diagonal});
    walk((size.x > diagonal) * sign.x + (size.y > diagonal) * 3 * sign.y, size.x != size.y, to);
    steps += size.x + size.y - diagonal;
    diagonals += diagonal;
    from = to;
  }
  const GridUnits units = layer.units();
  path.points.resize(last - spare.data() + 1);
  for (size_t i = 0; i < path.points.size(); ++i) path.points[i] = units.PointOf(spare[i].cell);
  path.cost = CostOfSteps(layer, steps, diagonals) * units.cell_size();
}

void WritePoints(const GridUnits& units, const Way& points, Path& path) {
  path.points.resize(points.size());
  for (uint32_t i = 0; i < points.size(); ++i) {
    path.points[i] = units.PointOf(points[i].cell);
    if (points[i].hop != nullptr) [[unlikely]] {
      path.links.push_back({i - 1, points[i].hop->link->id});
    }
  }
}

}  // namespace

void SpellOutLandings(Way& way) {
  for (size_t i = 1; i < way.size(); ++i) {
    const Hop* const hop = way[i].hop;
    if (hop == nullptr || way[i].cell == hop->landing) continue;
    way[i].hop = nullptr;
    way.insert(way.begin() + static_cast<ptrdiff_t>(i), {hop->landing, hop});
  }
}

double CostOf(const GridLayer& layer, const Way& way) {
  double cost = 0;
  if (!layer.uniform()) {
    ForEachStep(layer, way, [&](const Waypoint&, double step) {
      cost += step;
      return true;
    });
    return cost;
  }
  int64_t steps = 0;
  int64_t diagonal = 0;
  for (size_t i = 1; i < way.size(); ++i) {
    if (way[i].hop != nullptr) [[unlikely]] {
      cost += way[i].hop->cost;
      continue;
    }
    const int32_t dx = std::abs(way[i].cell.x - way[i - 1].cell.x);
    const int32_t dy = std::abs(way[i].cell.y - way[i - 1].cell.y);
    steps += std::max(dx, dy);
    diagonal += std::min(dx, dy);
  }
  return cost + CostOfSteps(layer, steps, diagonal);
}

bool IsWalkable(const GridLayer& layer, const Way& way) {
  const auto clear = [&](Cell from, Direction direction, int32_t steps) {
    return layer.IsClear(from, direction, steps);
  };
  for (size_t i = 1; i < way.size(); ++i) {
    const Cell from = way[i - 1].cell;
    const Hop* const hop = way[i].hop;
    const Hop* const landed = way[i - 1].hop;
    if (hop != nullptr ? !layer.IsFree(way[i].cell) || !layer.links().IsOpen(*hop)
        : landed != nullptr && landed->walks_off() ? !layer.CanWalkOff(*landed)
                                                   : !ForEachLine(from, way[i].cell, clear))
      return false;
  }
  return true;
}

void Truncate(const GridLayer& layer, double max_cost, Way& way) {
  Waypoint last;
  size_t kept = 1;  // The waypoints that have been reached.
  const auto arrive = [&](const Waypoint& next) {
    last = next;
    while (kept < way.size() && way[kept].cell == next.cell) ++kept;
  };
  arrive(way[0]);
  ForEachStep(layer, way, [&](const Waypoint& next, double step) {
    max_cost -= step;
    if (max_cost < 0) return false;
    arrive(next);
    return true;
  });
  way.resize(kept);
  if (way.back().cell != last.cell) way.push_back(last);
}

void WritePath(const GridLayer& layer, const Way& way, Shape shape, Way& spare, Path& path) {
  // Their straight lines are not those of their numbers.
  if (layer.units().lattice() != Lattice::kSquare && shape != Shape::kCostOnly)
    shape = Shape::kCells;
  if (shape == Shape::kCorners && layer.uniform() && layer.links().empty())
    return WriteEvenCorners(layer, way, spare, path);
  double cost = CostOf(layer, way);
  spare.clear();
  if (shape == Shape::kCells) {
    spare.push_back(way[0]);
    ForEachStep(layer, way, [&](const Waypoint& point, double) {
      spare.push_back(point);
      return true;
    });
  } else if (shape != Shape::kCostOnly) {
    FindCorners(way, spare);
    if (shape == Shape::kSmooth) cost = Smooth(layer, spare);
  }
  WritePoints(layer.units(), spare, path);
  path.cost = cost * layer.units().cell_size();
}

}  // namespace jerboa
