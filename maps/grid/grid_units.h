#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "maps/geometry.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// Converts between a grid's cells and the units that its users speak: world units if it has a
// frame, and cell numbers if not.
class GridUnits {
 public:
  explicit GridUnits(const std::optional<GridFrame>& frame)
      : frame_(frame.value_or(GridFrame{})), centre_(frame ? 0.5 : 0) {}

  bool world_units() const { return centre_ != 0; }
  double cell_size() const { return frame_.cell_size; }
  const Point& origin() const { return frame_.origin; }

  // The cell that holds a finite point. One absurdly far away is still outside every map.
  Cell CellAt(const Point& point) const {
    const auto along = [&](double value, double origin) {
      const double cells =
          std::clamp(world_units() ? (value - origin) / frame_.cell_size : value, -1e9, 1e9);
      const auto whole = static_cast<int32_t>(cells);
      return whole - (cells < whole);
    };
    return {along(point.x, frame_.origin.x), along(point.y, frame_.origin.y)};
  }

  // The point that stands for a cell: its centre, or its number.
  Point PointOf(Cell cell) const {
    return {frame_.origin.x + (cell.x + centre_) * frame_.cell_size,
            frame_.origin.y + (cell.y + centre_) * frame_.cell_size};
  }

  // A point as distances are measured from it. Only world units keep their fractions.
  Point AsMeasured(const Point& point) const {
    return world_units() ? Point{point.x, point.y} : InCells(point);
  }

  // The inverse of PointOf, for measuring distances in cells. World units keep their fractions.
  Point InCells(const Point& point) const {
    if (!world_units()) return {std::floor(point.x), std::floor(point.y)};
    return {(point.x - frame_.origin.x) / frame_.cell_size - centre_,
            (point.y - frame_.origin.y) / frame_.cell_size - centre_};
  }

 private:
  GridFrame frame_;
  double centre_;
};

}  // namespace jerboa
