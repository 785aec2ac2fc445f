#pragma once

#include "solvers/small_queries.h"
#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

PointResult NearestGround(Scene& scene, const NearestQuery& query);

// Uniform by area, over the ground that can be walked to without leaving the circle.
PointResult RandomGround(Scene& scene, const RandomPointQuery& query);

}  // namespace jerboa::navmesh
