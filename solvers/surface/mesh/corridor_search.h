#pragma once

#include <vector>

#include "solvers/surface/mesh/scene.h"

// A* from polygon to polygon through the middles of their portals. It prices corridors as Detour's
// findPath does, and so picks the same ones. That call itself will not do: its filter cannot be
// overridden in a stock build, so it could not see an instance's doors, and it holds 65,535 nodes.

namespace jerboa::navmesh {

struct Arrival {
  uint32_t node = kNone;  // In the scene's table; kNone if no target was reached.
  Target target;
  bool pruned = false;  // Some way was given up for its cost.
};

// Searches from `start` for the cheapest of scratch.targets, which it sorts. Portals that no path
// within `max_cost` can cross are left alone. The nodes expanded are appended to `trace`, if given.
Arrival SearchCorridor(Scene& scene, Spot start, float max_cost, std::vector<Point>* trace);

// No way to `goal` that takes a cheap link costs less than this.
float CostByCheapLink(const Mover& mover, const Bounds& goal);

}  // namespace jerboa::navmesh
