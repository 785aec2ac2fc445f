#pragma once

#include "solvers/surface/mesh/corridor_search.h"

// Ways over ground of several costs, which bend at its borders as light does. No exact method is
// known. This is A* over points spaced along the portals (Lanthier, Maheshwari and Sack,
// "Approximating Weighted Shortest Paths on Polyhedral Surfaces", 1997), after which each crossing
// of a border is slid along it to where the way is cheapest.

namespace jerboa::navmesh {

// Looks for a way to scratch.targets that is cheaper in plan than that in scratch.steps,
// which costs `known`. With kGoal, they then hold the best that it found, which may yet be a little
// dearer.
Corridor SearchTerrain(Scene& scene, Spot start, double known, uint64_t max_expansions);

}  // namespace jerboa::navmesh
