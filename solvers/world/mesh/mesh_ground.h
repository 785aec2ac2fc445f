#pragma once

#include "absl/status/status.h"
#include "solvers/path_query.h"
#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

// World::FindPath on a mesh. `regions` are the mover's with every door open, and `path` is clear.
absl::Status FindMeshPath(Scene& scene, const Regions& regions, const PathQuery& query, Path& path);

}  // namespace jerboa::navmesh
