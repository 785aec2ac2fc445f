#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/lists.h"
#include "maps/navmesh/mesh_geometry.h"

namespace jerboa::navmesh {

// Finds numbered boxes by place, through square cells in plan. Immutable.
class PolygonGrid {
 public:
  PolygonGrid() = default;
  // `all` must hold the boxes.
  PolygonGrid(std::vector<Bounds> boxes, const Bounds& all);

  const Bounds& box(uint32_t number) const { return boxes_[number]; }

  // Calls visit(number) once for each box that meets `wanted`.
  void ForEachMeeting(const Bounds& wanted, auto visit) const {
    if (!wanted.Meets(all_)) return;
    const Cell first = CellAt(wanted.min);
    Box{first, CellAt(wanted.max)}.ForEach([&](Cell cell) {
      for (const uint32_t number : cells_[NumberOf(cell)]) {
        if (!boxes_[number].Meets(wanted)) continue;
        const Cell own = cell == first ? first : CellAt(boxes_[number].min);
        if (cell == Cell{std::max(own.x, first.x), std::max(own.y, first.y)}) visit(number);
      }
    });
  }

  size_t Bytes() const { return boxes_.size() * sizeof(Bounds) + cells_.Bytes(); }

 private:
  Cell CellAt(Vec point) const {
    const Vec inside = (all_.Clamp(point) - all_.min) * per_side_;
    return {static_cast<int32_t>(inside.x), static_cast<int32_t>(inside.z)};
  }
  Box CellsOf(const Bounds& bounds) const { return {CellAt(bounds.min), CellAt(bounds.max)}; }
  size_t NumberOf(Cell cell) const { return cell.y * columns_ + cell.x; }

  std::vector<Bounds> boxes_;
  Bounds all_;
  float per_side_ = 1;
  size_t columns_ = 0;
  Lists<uint32_t> cells_;
};

}  // namespace jerboa::navmesh
