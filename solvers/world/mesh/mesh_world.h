#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "maps/navmesh/tile_set.h"
#include "solvers/world.h"

namespace jerboa::navmesh {

// `source` is what `data` was read from, and names it in errors.
absl::StatusOr<std::shared_ptr<const World>> MakeWorld(MeshData data, const MapSource& source);

// Bakes an .obj into the content of a .navmesh file.
absl::StatusOr<std::string> BakeMeshFile(const MapSource& source, MapReport& report);

}  // namespace jerboa::navmesh
