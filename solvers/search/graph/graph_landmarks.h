#pragma once

#include "maps/graph/graph.h"
#include "solvers/search/landmarks.h"
#include "solvers/search/regions.h"
#include "solvers/search/topology.h"

namespace jerboa {

// A graph's regions, and sixteen landmarks in each. They are measured with every edge open both
// ways, so they hold in every instance; and in prices that are rounded down, so they are exactly
// consistent. Immutable.
struct GraphLandmarks {
  static constexpr double kLongest = 1 << 29;  // No cheapest way has a higher price.

  explicit GraphLandmarks(const Graph& graph);

  size_t Bytes() const { return regions.Bytes() + heights.Bytes(); }

  Regions regions;
  PriceScale scale;
  Landmarks<true> heights;
};

}  // namespace jerboa
