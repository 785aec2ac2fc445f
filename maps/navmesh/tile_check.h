#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace jerboa::navmesh {

// Whether Detour can safely be given this tile. Detour itself trusts every count and index in one,
// so each is checked here, along with the numbers that it would divide by or convert.
absl::Status CheckTile(std::string_view tile);

// Puts each height sample that cannot be on its polygon's ground back on the polygon, and counts
// them. Recast leaves one 65,535 cells up wherever it finds no ground to measure. A tile that fails
// CheckTile is left alone.
int MendHeights(std::string& tile);

}  // namespace jerboa::navmesh
