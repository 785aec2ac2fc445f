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

// Finds the free cells nearest to `centre` in a straight line, among those within `radius` that
// `accept` takes, and returns their distance. All are in cells; the radius may be infinite, and the
// centre outside the map. `nearest` gets every cell at that distance, row by row, or none.
//
// accept(Cell) must give one answer for a whole region. The time is then in proportion to the runs
// that are nearer than the answer.
template <class Accept>
double FindNearestFree(const GridLayer& layer, const Point& centre, double radius, Accept accept,
                       std::vector<Cell>& nearest) {
  nearest.clear();
  const Bitmap& free = layer.rows();
  double best = (radius + kDistanceSlack) * (radius + kDistanceSlack);
  constexpr double kTie = 1e-9;
  const auto within = [&](Cell cell) { return SquaredDistance(cell, centre) <= best + kTie; };

  // Looks along a row from `cell` on, for the first free cell that is taken.
  const auto scan = [&]<int kSign>(Cell cell) {
    while (layer.bounds().Contains(cell) && within(cell)) {
      const bool is_free = free.Get(cell);
      if (is_free && accept(cell)) {
        if (SquaredDistance(cell, centre) < best - kTie) nearest.clear();
        best = SquaredDistance(cell, centre);
        nearest.push_back(cell);
        return;
      }
      const int32_t to_edge = kSign > 0 ? layer.width() - 1 - cell.x : cell.x;
      cell.x += kSign * (layer.RunAfter<kSign>(cell, std::min(to_edge, 255)) + 1);
    }
  };
  const auto before = [](double value, int32_t size) {
    return static_cast<int32_t>(std::clamp<double>(std::floor(value), -1, size - 1));
  };
  const int32_t x = before(centre.x, layer.width());
  const int32_t y = before(centre.y, layer.height());
  for (int32_t out = 0, rows = 1; rows > 0; ++out) {
    if (out % 32 == 31) Checkpoint();
    rows = 0;
    for (const int32_t row : {y - out, y + out + 1}) {
      if (row < 0 || row >= layer.height()) continue;
      if ((row - centre.y) * (row - centre.y) > best + kTie) continue;
      ++rows;
      scan.template operator()<-1>({x, row});
      scan.template operator()<1>({x + 1, row});
    }
  }
  std::ranges::sort(nearest, {}, [](Cell cell) { return std::pair(cell.y, cell.x); });
  return std::sqrt(best);
}

}  // namespace jerboa
