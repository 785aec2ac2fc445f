#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "maps/geometry.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// Converts between the cells of a grid's plane and the units that its users speak: world units if
// it has a frame, and cell numbers if not. Two points on different floors are at no finite
// distance.
class GridUnits {
 public:
  // `layout` must outlive this.
  GridUnits(const std::optional<GridFrame>& frame, const GridLayout& layout, const Box& bounds)
      : frame_(frame.value_or(GridFrame{})),
        centre_(frame ? 0.5 : 0),
        layout_(layout.plain() ? nullptr : &layout),
        bounds_(bounds) {}

  bool world_units() const { return centre_ != 0; }
  double cell_size() const { return frame_.cell_size; }
  const Point& origin() const { return frame_.origin; }
  const GridLayout* layout() const { return layout_; }  // Null for a plain grid.
  Lattice lattice() const { return layout_ ? layout_->tiling().lattice : Lattice::kSquare; }
  bool hexagonal() const { return lattice() == Lattice::kHexagonal; }
  bool has_floors() const { return layout_ != nullptr && layout_->has_floors(); }

  // The cell that holds a finite point. One absurdly far away is still outside every map.
  Cell CellAt(const Point& point) const {
    return layout_ == nullptr ? NumberAt(point) : CellOnSheets(point);
  }
  // Whether it lies within the map's extent. Its cell may still be off the plane, in the void.
  bool IsOnMap(const Point& point) const {
    if (layout_ == nullptr) return bounds_.Contains(NumberAt(point));
    const int32_t floor = FloorAt(point);
    return layout_->extent().Contains(NumberAt(point)) && floor >= layout_->floors().min &&
           floor <= layout_->floors().max;
  }
  // The numbers of that cell, and its floor, be it on the map or not.
  Cell NumberAt(const Point& point) const {
    const auto along = [&](double value, double origin) {
      const double cells =
          std::clamp(world_units() ? (value - origin) / frame_.cell_size : value, -1e9, 1e9);
      const auto whole = static_cast<int32_t>(cells);
      return whole - (cells < whole);
    };
    return {along(point.x, frame_.origin.x), along(point.y, frame_.origin.y)};
  }
  int32_t FloorAt(const Point& point) const {
    return has_floors() ? static_cast<int32_t>(std::floor(std::clamp(point.z, -1e9, 1e9))) : 0;
  }

  // The point that stands for a cell of the map: its centre, or its number.
  Point PointOf(Cell cell) const {
    if (layout_ == nullptr) return PointOfNumber(cell, 0);
    const Sheet& sheet = layout_->SheetOf(cell);
    return PointOfNumber(layout_->NumberOf(sheet, cell), sheet.floor);
  }
  Point PointOfNumber(Cell number, int32_t floor) const {
    return {frame_.origin.x + (number.x + centre_) * frame_.cell_size,
            frame_.origin.y + (number.y + centre_) * frame_.cell_size, 1.0 * floor};
  }

  // The cells of the sheet that has this cell of the map, or that lies nearest to a point; none if
  // the point's floor has no sheet. No range, radius or line reaches from one sheet to another.
  const Box& SheetOf(Cell cell) const { return layout_ ? layout_->SheetOf(cell).cells : bounds_; }
  Box SheetAt(const Point& point) const;

  // A point, or a cell of the map, as distances are measured between them, in the map's units.
  // Only world units keep their fractions.
  Point AsMeasured(const Point& point) const {
    if (layout_ != nullptr) return MeasuredOnSheets(point);
    return world_units() ? Point{point.x, point.y} : InCells(point);
  }
  Point AsMeasured(Cell cell) const {
    return layout_ == nullptr ? PointOfNumber(cell, 0) : MeasuredOnSheets(PointOf(cell));
  }

  // The inverse of PointOf, as seen from the sheet nearest to the point; or from that of `beside`,
  // whatever the point's floor. World units keep their fractions.
  Point InCells(const Point& point) const {
    return layout_ == nullptr ? InNumbers(point) : InCellsOf(NearestSheet(point), point);
  }
  Point InCells(const Point& point, Cell beside) const {
    return layout_ == nullptr ? InNumbers(point) : InCellsOf(&layout_->SheetOf(beside), point);
  }

  // The straight way from a point that InCells gave to a cell, where a step is 1 long.
  Point WayTo(Cell cell, const Point& from) const {
    return hexagonal() ? HexagonalWayTo(cell, from) : Point{cell.x - from.x, cell.y - from.y};
  }
  // No cell that is so many steps' length away is more rows or columns away.
  double LinesWithin(double length) const { return hexagonal() ? length * 1.16 + 1 : length; }

 private:
  Point InNumbers(const Point& point) const {
    if (!world_units()) return {std::floor(point.x), std::floor(point.y)};
    return {(point.x - frame_.origin.x) / frame_.cell_size - centre_,
            (point.y - frame_.origin.y) / frame_.cell_size - centre_};
  }
  Cell BoundedNumberAt(const Point& point) const;
  const Sheet* NearestSheet(const Point& point) const;
  Cell CellOnSheets(const Point& point) const;
  Point MeasuredOnSheets(const Point& point) const;
  Point InCellsOf(const Sheet* sheet, const Point& point) const;
  Point HexagonalWayTo(Cell cell, const Point& from) const;

  GridFrame frame_;
  double centre_;
  const GridLayout* layout_;
  Box bounds_;
};

}  // namespace jerboa
