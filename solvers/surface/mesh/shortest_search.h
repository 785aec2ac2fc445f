#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "solvers/search/best_first.h"
#include "solvers/surface/mesh/corners.h"
#include "solvers/surface/mesh/scene.h"

// The shortest ways in plan, as if all ground cost the mover's least. It is A* over cones and the
// corners that they light, after Cui, Harabor and Grastien, "Compromise-free Pathfinding on a
// Navigation Mesh" (Polyanya), 2017. But a corner is a node of its own, which is expanded once and
// lights only its own shadow, so that no case hangs on three points being exactly in line.

namespace jerboa::navmesh {

struct ShortestResult {
  SearchResult result;
  bool pruned = false;  // Whether a way was given up for its cost.
};

// Shows `take` the ways to scratch.targets, which it sorts, the shortest first. Each is in
// scratch.steps meanwhile, at its true rates. It ends with kGoal once `take` gives false, and with
// kExhausted if there are no more within limits.max_cost. The nodes expanded are appended to
// `trace`.
ShortestResult SearchShortest(Scene& scene, const MeshCorners& corners, Spot start,
                              const SearchLimits& limits,
                              absl::FunctionRef<bool(const Target&)> take,
                              std::vector<Point>* trace = nullptr);

}  // namespace jerboa::navmesh
