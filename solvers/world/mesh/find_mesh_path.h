#pragma once

#include "absl/status/status.h"
#include "solvers/path_query.h"
#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

// Refuses, by name, the options that mean nothing on a mesh.
absl::Status CheckMeshOptions(const PathQuery& query);

// Fills `path`, which must be clear, unless the scene is cancelled.
void FindMeshPath(Scene& scene, const PathQuery& query, Path& path);

}  // namespace jerboa::navmesh
