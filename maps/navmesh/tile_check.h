#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace jerboa::navmesh {

// Makes a tile of a Detour with 64-bit references one with 32. They differ only in the room left
// for links, which is never read. Any other bytes are left alone.
void NarrowLinks(std::string& tile);

// Whether every count, index and number of a tile is sound, so that we or Detour can trust them.
absl::Status CheckTile(std::string_view tile);

// Puts each height sample that cannot be on its polygon's ground back on the polygon, and counts
// them. Recast leaves one 65,535 cells up wherever it finds no ground to measure. A tile that fails
// CheckTile is left alone.
int MendHeights(std::string& tile);

}  // namespace jerboa::navmesh
