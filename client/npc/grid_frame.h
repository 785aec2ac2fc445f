#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "client/npc/vec2.h"

namespace jerboa::npc {

// Where a rectangle of cells lies in the world. On a map without settings, cell (3, 4) reaches
// from (3, 4) to (4, 5), and an NPC in the middle of it is at (3.5, 4.5).
struct GridFrame {
  int32_t width = 0;
  int32_t height = 0;
  float cell_size = 1;
  Vec2 origin;  // The outer corner of the first cell.

  bool operator==(const GridFrame&) const = default;

  bool valid() const { return width >= 0 && height >= 0 && cell_size > 0; }
  size_t size() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }

  // The number, counted row by row, of the cell that holds `point`; none outside the rectangle.
  std::optional<size_t> CellAt(Vec2 point) const {
    const Vec2 at = (point - origin) / cell_size;
    if (!(at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(width) &&
          at.y < static_cast<float>(height))) {
      return std::nullopt;
    }
    return static_cast<size_t>(static_cast<int32_t>(at.y)) * width + static_cast<int32_t>(at.x);
  }

  Vec2 Center(int32_t x, int32_t y) const {
    return origin + Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * cell_size;
  }
  Vec2 Center(size_t cell) const {
    return Center(static_cast<int32_t>(cell % width), static_cast<int32_t>(cell / width));
  }
};

}  // namespace jerboa::npc
