#pragma once

#include "solvers/surface/mesh/scene.h"

namespace jerboa::navmesh {

// Fills scratch.steps with the shortest way from `start` to `end` through the corridor that leads
// to `node` of the scene's nodes, by the funnel algorithm (Lee and Preparata). Beside the corners
// there is a step at each end of a link, where the cost of the terrain changes, and wherever a
// straight line would leave the ground by more than about half a climb.
void PullString(Scene& scene, Spot start, uint32_t node, Vec end);

}  // namespace jerboa::navmesh
