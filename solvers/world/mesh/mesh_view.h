#pragma once

#include "maps/navmesh/nav_mesh.h"
#include "solvers/map_view.h"
#include "solvers/surface/mesh/shut_set.h"

namespace jerboa::navmesh {

// The mover's polygons from the lowest up, each named for its terrain, then the doors and links.
MapView ViewMesh(const NavMesh& mesh, const Mover& mover, const ShutSet& shut);

}  // namespace jerboa::navmesh
