#pragma once

#include <vector>

#include "solvers/search/best_first.h"
#include "solvers/surface/mesh/scene.h"

// A* from polygon to polygon through the middles of their portals. It prices corridors as Detour's
// findPath does, and so picks the same ones. That call itself will not do: its filter cannot be
// overridden in a stock build, so it could not see an instance's doors, and it holds 65,535 nodes.

namespace jerboa::navmesh {

struct Corridor {
  SearchResult result;
  // Of the scene's nodes, the one whose parents lead to `end`, or kNone. Unless a goal was reached,
  // `end` is the nearest to one that the search came.
  uint32_t node = kNone;
  Target end;
};

// Searches from `start` for the cheapest of scratch.targets, which it sorts. The nodes expanded are
// appended to `trace`, if given.
Corridor SearchCorridor(Scene& scene, Spot start, const SearchLimits& limits,
                        std::vector<Point>* trace);

}  // namespace jerboa::navmesh
