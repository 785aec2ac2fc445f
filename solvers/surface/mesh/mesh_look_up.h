#pragma once

#include "solvers/surface/mesh/corridor_search.h"
#include "solvers/surface/mesh/mesh_index.h"

namespace jerboa::navmesh {

// The shortest way on the bare map to one of scratch.targets, walked into scratch.steps. It ends
// with kLimit if the index knows none, or if that way is shut in `scene`.
Corridor LookUpWay(Scene& scene, const MeshIndex& index, Spot start);

}  // namespace jerboa::navmesh
