#pragma once

#include <string>
#include <vector>

#include "client/npc/walk_grid.h"

namespace jerboa::npc {

inline constexpr float kDt = 0.1F;

// A grid in which `#` is wall.
inline WalkGrid DrawGrid(const std::vector<std::string>& rows) {
  const GridFrame frame{static_cast<int32_t>(rows[0].size()), static_cast<int32_t>(rows.size())};
  WalkGrid grid = *WalkGrid::Create(frame, std::string((frame.size() + 7) / 8, 0));
  for (int32_t y = 0; y < frame.height; ++y) {
    for (int32_t x = 0; x < frame.width; ++x) grid.SetFree(x, y, rows[y][x] != '#');
  }
  return grid;
}

}  // namespace jerboa::npc
