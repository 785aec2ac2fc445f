#pragma once

#include "absl/status/status.h"
#include "solvers/map_view.h"
#include "solvers/path_query.h"
#include "solvers/queries/own_ends.h"
#include "solvers/surface/mesh/scene.h"

// A mesh world's longer answers. `regions` are the mover's with every door open.

namespace jerboa::navmesh {

// World::FindPath. `path` is clear.
absl::Status FindMeshPath(Scene& scene, const Regions& regions, const PathQuery& query, Path& path);

// Gives the scene one query's areas and crowd. `map` is the surface's serial.
void HinderScene(std::span<const AvoidedArea> areas, const Crowd* crowd, uint64_t map,
                 std::span<const PointList> ends, Scene& scene);

// The mover's polygons from the lowest up, each named for its terrain, then the doors and links.
MapView ViewMesh(const NavMesh& mesh, const Mover& mover, const Regions& regions,
                 const ShutSet& shut);

}  // namespace jerboa::navmesh
