#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace jerboa::navmesh {

// Whether Detour can safely be given this tile. Detour itself trusts every count and index in one,
// so each is checked here, along with the numbers that it would divide by or convert.
absl::Status CheckTile(std::string_view tile);

}  // namespace jerboa::navmesh
