#pragma once

#include "solvers/index/route_index.h"
#include "solvers/jps/jump_tables.h"
#include "solvers/search/grid/grid_search.h"

namespace jerboa {

// Looks the way up in the index, and expands no node. The layer must be one that `tables` hold for,
// and the goals must be reachable and have no range.
SearchResult SearchIndex(const GridSearch& search, const JumpTables& tables,
                         const RouteIndex& index);

}  // namespace jerboa
