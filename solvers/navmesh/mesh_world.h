#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "maps/map_source.h"
#include "solvers/world.h"

namespace jerboa {

// A navigation mesh: a .navmesh file, ours or RecastDemo's, or else an OBJ level, which is baked on
// the calling thread. Errors name the file and the cause.
absl::StatusOr<std::shared_ptr<const World>> LoadMeshWorld(const MapSource& source);

}  // namespace jerboa
