#pragma once

#include "absl/status/statusor.h"
#include "maps/map_source.h"
#include "maps/navmesh/mesh_settings.h"
#include "maps/navmesh/tile_set.h"

namespace jerboa::navmesh {

// Reads the OBJ file of `source` and bakes a surface for each body. The same input gives the same
// bytes.
absl::StatusOr<MeshData> BakeObj(const MapSource& source);

}  // namespace jerboa::navmesh
