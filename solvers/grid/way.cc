#include "solvers/grid/way.h"

#include <cstdint>

#include "solvers/grid/smoothing.h"

namespace jerboa {
namespace {

// Calls visit(Cell from, Direction, steps) for the one or two straight lines of a walk, until it
// returns false.
template <class Visit>
bool ForEachLine(Cell from, Cell to, Visit visit) {
  const Cell bend = BendBetween(from, to);
  return (bend == from || visit(from, Towards(from, bend), StepsBetween(from, bend))) &&
         (bend == to || visit(bend, Towards(bend, to), StepsBetween(bend, to)));
}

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
    if (way[i].hop != nullptr ? !visit(way[i], way[i].hop->cost)
                              : !ForEachLine(way[i - 1].cell, way[i].cell, walk)) {
      return;
    }
  }
}

// Calls visit(Waypoint) for the start, each turn, both ends of each link, and the end.
template <class Visit>
void ForEachCorner(const Way& way, Visit visit) {
  constexpr int32_t kStanding = 0;
  Waypoint last = way[0];
  int32_t heading = kStanding;
  const auto head_for = [&](Cell cell, int32_t new_heading) {
    if (new_heading == kStanding) return;
    if (new_heading != heading) visit(last);
    last = {cell};
    heading = new_heading;
  };
  for (size_t i = 1; i < way.size(); ++i) {
    if (way[i].hop != nullptr) [[unlikely]] {
      visit(last);
      last = way[i];
      heading = kStanding;
      continue;
    }
    const Cell from = last.cell;
    const Cell to = way[i].cell;
    const Cell bend = BendBetween(from, to);
    head_for(bend, Sign(bend.x - from.x) + 3 * Sign(bend.y - from.y));
    head_for(to, Sign(to.x - bend.x) + 3 * Sign(to.y - bend.y));
  }
  visit(last);
}

}  // namespace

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
  return cost + layer.min_cost() * (static_cast<double>(steps - diagonal) +
                                    static_cast<double>(diagonal) * layer.profile().diagonal_cost);
}

bool IsWalkable(const GridLayer& layer, const Way& way) {
  const auto clear = [&](Cell from, Direction direction, int32_t steps) {
    return layer.IsClear(from, direction, steps);
  };
  for (size_t i = 1; i < way.size(); ++i) {
    if (!ForEachLine(way[i - 1].cell, way[i].cell, clear)) return false;
  }
  return true;
}

void Truncate(const GridLayer& layer, double max_cost, Way& way) {
  Waypoint last = way[0];
  size_t kept = 1;  // The waypoints that have been reached.
  ForEachStep(layer, way, [&](const Waypoint& next, double step) {
    max_cost -= step;
    if (max_cost < 0) return false;
    last = next;
    while (kept < way.size() && way[kept].cell == next.cell) ++kept;
    return true;
  });
  way.resize(kept);
  if (way.back().cell != last.cell) way.push_back(last);
}

void WritePath(const GridLayer& layer, const GridUnits& units, const Way& way, Shape shape,
               Way& spare, Path& path) {
  const auto add = [&](const Waypoint& point) {
    if (point.hop != nullptr) [[unlikely]] {
      path.links.push_back({static_cast<uint32_t>(path.points.size() - 1), point.hop->link->id});
    }
    path.points.push_back(units.PointOf(point.cell));
  };
  double cost = CostOf(layer, way);
  switch (shape) {
    case Shape::kCorners:
      ForEachCorner(way, add);
      break;
    case Shape::kCells:
      add(way[0]);
      ForEachStep(layer, way, [&](const Waypoint& point, double) {
        add(point);
        return true;
      });
      break;
    case Shape::kSmooth:
      spare.clear();
      ForEachCorner(way, [&](const Waypoint& point) { spare.push_back(point); });
      cost = Smooth(layer, spare);
      for (const Waypoint& point : spare) add(point);
      break;
    case Shape::kCostOnly:
      break;
  }
  path.cost = cost * units.cell_size();
}

}  // namespace jerboa
