#pragma once

#include "maps/navmesh/nav_mesh.h"
#include "maps/navmesh/shut_set.h"
#include "solvers/map_view.h"
#include "solvers/search/regions.h"

namespace jerboa::navmesh {

// The mover's polygons from the lowest up, each named for its terrain, then the doors and links.
MapView ViewMesh(const NavMesh& mesh, const Mover& mover, const Regions& regions,
                 const ShutSet& shut);

}  // namespace jerboa::navmesh
