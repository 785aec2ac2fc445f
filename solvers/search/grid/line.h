#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "maps/grid/direction.h"
#include "maps/grid/grid_layer.h"

// Straight lines between the centres of two cells. A line meets every cell that it passes through,
// in whole-number arithmetic, so it meets the same cells from either end.

namespace jerboa {

// Calls step(Cell last, Cell next) along the line until it returns false, and returns the last cell
// reached. A step is diagonal only where the line goes exactly through a corner of the grid.
template <class StepTo>
Cell FollowLine(Cell from, Cell to, StepTo step) {
  const int64_t dx = std::abs(int64_t{to.x} - from.x);
  const int64_t dy = std::abs(int64_t{to.y} - from.y);
  const Cell sign{Sign(to.x - from.x), Sign(to.y - from.y)};
  // Positive if the line leaves the current cell through its side, negative if by its top or foot.
  int64_t lead = dx - dy;
  while (from != to) {
    const bool across = lead >= 0;
    const bool down = lead <= 0;
    const Cell next{from.x + (across ? sign.x : 0), from.y + (down ? sign.y : 0)};
    if (!step(from, next)) break;
    lead += (down ? 2 * dx : 0) - (across ? 2 * dy : 0);
    from = next;
  }
  return from;
}

// The same on hexagons, where every step is to a neighbour. A line along the edge between two
// meets the same one from either end.
template <class StepTo>
Cell FollowHexagons(const GridLayout& layout, Cell from, Cell to, StepTo step) {
  const Sheet& sheet = layout.sheets()[0];
  const Cell first = layout.Slanted(layout.NumberOf(sheet, from));
  const Cell last = layout.Slanted(layout.NumberOf(sheet, to));
  const double du = 1.0 * last.x - first.x;
  const double dv = 1.0 * last.y - first.y;
  const double steps = std::max({std::abs(du), std::abs(dv), std::abs(du + dv)});
  for (int64_t taken = 1; from != to; ++taken) {
    const double u = du * (taken / steps) + 1e-7;
    const double v = dv * (taken / steps) + 2e-7;
    // Of the three axes, the one that rounds worst follows from the others.
    const auto error = [](double value) { return std::abs(value - std::round(value)); };
    Point near{std::round(u), std::round(v)};
    if (std::max(error(u), error(v)) > error(u + v))
      (error(u) > error(v) ? near.x : near.y) += std::round(u + v) - near.x - near.y;
    const Cell next =
        layout.CellOf(sheet, layout.Unslanted({first.x + static_cast<int32_t>(near.x),
                                               first.y + static_cast<int32_t>(near.y)}));
    if (!step(from, next)) break;
    from = next;
  }
  return from;
}

template <class StepTo>
Cell FollowLine(const GridLayer& layer, Cell from, Cell to, StepTo step) {
  return layer.units().hexagonal() ? FollowHexagons(*layer.units().layout(), from, to, step)
                                   : FollowLine(from, to, step);
}

// How many of the two cells beside a diagonal step pass `test`; 2 for a straight step.
template <class Test>
int CountSides(Cell last, Cell next, Test test) {
  if (last.x == next.x || last.y == next.y) return 2;
  return int{test(Cell{next.x, last.y})} + int{test(Cell{last.x, next.y})};
}

// How far the layer's mover gets from the free cell `from`, walking straight at `to`, which may lie
// outside the map. It stands there, and has not stepped on to it.
inline Cell WalkLine(const GridLayer& layer, Cell from, Cell to) {
  const Profile& profile = layer.profile();
  const int sides_needed = profile.moves == 4 ? 2 : 2 - static_cast<int>(profile.corners);
  const auto is_free = [&](Cell cell) { return layer.rows().Get(cell); };
  // A mover with no diagonals goes by way of one side.
  const auto is_passed = [&](Cell side) { return profile.moves == 8 || !layer.IsEntrance(side); };
  return FollowLine(layer, from, to, [&](Cell last, Cell next) {
    return is_free(next) && CountSides(last, next, is_free) >= sides_needed &&
           layer.MayLeave(last, next, last == from) && CountSides(last, next, is_passed) == 2;
  });
}

// Whether sight gets from `last` into `next`, be that opaque or not. It passes the corner of one
// opaque cell or the end of one wall, but not between two.
inline bool SeesInto(const GridLayer& layer, Cell last, Cell next) {
  const GridWalls* const walls = layer.walls();
  if (walls != nullptr && layer.units().hexagonal()) return true;
  const auto is_open = [&](Cell from, Cell to) {
    return walls == nullptr || !walls->HidesSide(from, Towards(from, to));
  };
  if (last.x == next.x || last.y == next.y) return is_open(last, next);
  return CountSides(last, next, [&](Cell side) {
           return !layer.IsOpaque(side) && is_open(last, side) && is_open(side, next);
         }) > 0;
}

// How far sight carries from `from`, which is not opaque, towards `to`.
inline Cell SightLine(const GridLayer& layer, Cell from, Cell to) {
  return FollowLine(layer, from, to, [&](Cell last, Cell next) {
    return !layer.IsOpaque(next) && SeesInto(layer, last, next);
  });
}

// Whether `target` can be seen from `from`. The target may itself be opaque, as a tower is.
inline bool CanSee(const GridLayer& layer, Cell from, Cell target) {
  if (from != target && layer.IsOpaque(from)) return false;
  return FollowLine(layer, from, target, [&](Cell last, Cell next) {
           return (next == target || !layer.IsOpaque(next)) && SeesInto(layer, last, next);
         }) == target;
}

}  // namespace jerboa
