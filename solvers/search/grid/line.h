#pragma once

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

// How many of the two cells beside a diagonal step pass `test`; 2 for a straight step.
template <class Test>
int CountSides(Cell last, Cell next, Test test) {
  if (last.x == next.x || last.y == next.y) return 2;
  return int{test(Cell{next.x, last.y})} + int{test(Cell{last.x, next.y})};
}

// How far the layer's mover gets from the free cell `from`, walking straight at `to`, which may lie
// outside the map.
inline Cell WalkLine(const GridLayer& layer, Cell from, Cell to) {
  const Profile& profile = layer.profile();
  const int sides_needed = profile.moves == 4 ? 2 : 2 - static_cast<int>(profile.corners);
  const auto is_free = [&](Cell cell) { return layer.rows().Get(cell); };
  return FollowLine(from, to, [&](Cell last, Cell next) {
    return is_free(next) && CountSides(last, next, is_free) >= sides_needed &&
           layer.MayLeave(last, next);
  });
}

// Whether sight gets from `last` into `next`, be that opaque or not. It passes the corner of one
// opaque cell, but not between two.
inline bool SeesPastCorner(const GridLayer& layer, Cell last, Cell next) {
  return CountSides(last, next, [&](Cell cell) { return !layer.IsOpaque(cell); }) > 0;
}

// How far sight carries from `from`, which is not opaque, towards `to`.
inline Cell SightLine(const GridLayer& layer, Cell from, Cell to) {
  return FollowLine(from, to, [&](Cell last, Cell next) {
    return !layer.IsOpaque(next) && SeesPastCorner(layer, last, next);
  });
}

// Whether `target` can be seen from `from`. The target may itself be opaque, as a tower is.
inline bool CanSee(const GridLayer& layer, Cell from, Cell target) {
  if (from != target && layer.IsOpaque(from)) return false;
  return FollowLine(from, target, [&](Cell last, Cell next) {
           return (next == target || !layer.IsOpaque(next)) && SeesPastCorner(layer, last, next);
         }) == target;
}

}  // namespace jerboa
