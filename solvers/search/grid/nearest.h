#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/checkpoint.h"
#include "maps/grid/grid_layer.h"

namespace jerboa {

// Radii are met by distances that differ from them only by rounding.
inline constexpr double kDistanceSlack = 1e-6;

inline double SquaredDistance(Cell cell, const Point& point) {
  return (cell.x - point.x) * (cell.x - point.x) + (cell.y - point.y) * (cell.y - point.y);
}

// The square of the straight distance, in steps' lengths, from a point that InCells gave.
inline double SquaredDistanceOn(const GridUnits& units, Cell cell, const Point& point) {
  const Point way = units.WayTo(cell, point);
  return way.x * way.x + way.y * way.y;
}

// Finds the free cells nearest to `point` in a straight line, among those on its sheet and within
// `radius` that `accept` takes, and returns their distance. That and the radius are in cells; the
// radius may be infinite, and the point outside the map. `nearest` gets every cell at that
// distance, row by row, or none. No entrance of a forced link is among them.
//
// accept(Cell) must give one answer for a whole region. The time is then in proportion to the runs
// that are nearer than the answer.
template <class Accept>
double FindNearestFree(const GridLayer& layer, const Point& point, double radius, Accept accept,
                       std::vector<Cell>& nearest) {
  nearest.clear();
  const Bitmap& free = layer.rows();
  const GridUnits& units = layer.units();
  const Point centre = units.InCells(point);
  const Box sheet = units.SheetAt(point);
  if (sheet.empty()) return radius;
  double best = (radius + kDistanceSlack) * (radius + kDistanceSlack);
  constexpr double kTie = 1e-9;
  // No cell that is further along a row, or in a further row, is as near as the best.
  const auto within = [&](double across, double down) {
    if (!units.hexagonal()) return across * across + down * down <= best + kTie;
    return std::max(std::abs(across), std::abs(down)) <= units.LinesWithin(std::sqrt(best));
  };

  // Looks along a row from `cell` on, for the first free cell that is taken.
  const auto scan = [&]<int kSign>(Cell cell) {
    while (sheet.Contains(cell) && within(cell.x - centre.x, cell.y - centre.y)) {
      if (free.Get(cell) && !layer.IsEntrance(cell) && accept(cell)) {
        const double squared = SquaredDistanceOn(units, cell, centre);
        if (squared < best - kTie) nearest.clear();
        if (squared <= best + kTie) nearest.push_back(cell);
        best = std::min(best, squared);
        if (!units.hexagonal()) return;
      }
      const int32_t to_edge = kSign > 0 ? sheet.max.x - cell.x : cell.x - sheet.min.x;
      cell.x += kSign * (layer.RunAfter<kSign>(cell, std::min(to_edge, 255)) + 1);
    }
  };
  const auto before = [](double value, int32_t first, int32_t last) {
    return static_cast<int32_t>(std::clamp<double>(std::floor(value), first - 1, last));
  };
  const int32_t x = before(centre.x, sheet.min.x, sheet.max.x);
  const int32_t y = before(centre.y, sheet.min.y, sheet.max.y);
  for (int32_t out = 0, rows = 1; rows > 0; ++out) {
    if (out % 32 == 31) Checkpoint();
    rows = 0;
    for (const int32_t row : {y - out, y + out + 1}) {
      if (row < sheet.min.y || row > sheet.max.y || !within(0, row - centre.y)) continue;
      ++rows;
      scan.template operator()<-1>({x, row});
      scan.template operator()<1>({x + 1, row});
    }
  }
  std::ranges::sort(nearest, {}, [](Cell cell) { return std::pair(cell.y, cell.x); });
  return std::sqrt(best);
}

}  // namespace jerboa
