#pragma once

#include "solvers/small_queries.h"
#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

// The ground that `point` stands on or, failing that, the nearest open ground within `radius`.
Spot Snap(const Scene& scene, Vec point, float radius);

PointResult NearestGround(Scene& scene, const NearestQuery& query);

// Uniform by area, over the ground that can be walked to without leaving the circle.
PointResult RandomGround(Scene& scene, const RandomPointQuery& query);

}  // namespace jerboa::navmesh
