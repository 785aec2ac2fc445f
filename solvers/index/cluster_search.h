#pragma once

#include "solvers/index/cell_landmarks.h"
#include "solvers/index/cluster_graph.h"
#include "solvers/search/grid/grid_search.h"

namespace jerboa {

// Solver::kHpa: finds a route over the gates, and then the cheapest way within the clusters that it
// crosses. That way is legal, but a cheaper one may lie through other clusters.
//
// `graph` and `landmarks`, which may be null, are those of the base of the search's layer, which
// must be only harder than that. The goals have no range, and expansions no limit. It ends with
// kExhausted only in an instance, if its patches have spoilt the route: then search otherwise.
SearchResult SearchClusters(const GridSearch& search, const ClusterGraph& graph,
                            const CellLandmarks* landmarks);

}  // namespace jerboa
