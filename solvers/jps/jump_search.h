#pragma once

#include "solvers/jps/jump_tables.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/grid_search.h"

// Jump point search. Nothing may bar jumps on the layer, and the goals must have no range.

namespace jerboa {

// `solver` is kJps, kJpsBit or kJpsBitPrune.
SearchResult SearchByScans(const GridSearch& search, Solver solver);

// `solver` is kJpsBitPre or kJpsBitPrunePre. Only the second stops on nothing but corners, and so
// can use the landmarks.
SearchResult SearchByTable(const GridSearch& search, Solver solver, const JumpTables& tables,
                           bool use_landmarks);

}  // namespace jerboa
