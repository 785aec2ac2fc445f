#pragma once

#include "solvers/small_queries.h"
#include "solvers/surface/mesh/scene.h"

// World's queries on a mesh, other than FindPath. Each gives up
// if the scene halts, and its result then means nothing.

namespace jerboa::navmesh {

struct WalkEnd {
  bool arrived = false;  // Under the goal, and on its storey.
  Spot spot;
  uint32_t node = 0;  // Of the scene's nodes, whose parents give the corridor.
};

// Goes as far towards `goal` as the ground leads. Unlike Detour's raycast it may run along a wall
// and through a corner, as the paths from the funnel do.
WalkEnd Walk(Scene& scene, Spot start, Vec goal);

// The same, leaving the arcs in scratch.corridor. Gives no spot unless it arrives; the height of
// one means nothing.
Spot WalkCorridor(Scene& scene, Spot start, Vec goal);

RayResult CastRay(Scene& scene, const RayQuery& query);
SlideResult SlideAlong(Scene& scene, const SlideQuery& query);
CheckPathResult WalkPath(Scene& scene, const CheckPathQuery& query);

PointResult NearestGround(Scene& scene, const NearestQuery& query);

// Uniform by area, over the ground that can be walked to without leaving the circle.
PointResult RandomGround(Scene& scene, const RandomPointQuery& query);

}  // namespace jerboa::navmesh
