#pragma once

#include "absl/functional/function_ref.h"
#include "solvers/index/route_index.h"
#include "solvers/search/grid/grid_search.h"

namespace jerboa {

class Openings;

// Looks the way up in the index, and expands no node. The layer must be one that `tables` hold for.
// A staircase mover's way is yet to be straightened. If its `price` is asked for, the workspace is
// also left with the start as an Origin.
SearchResult SearchIndex(const GridSearch& search, const JumpTables& tables,
                         const RouteIndex& index, uint64_t* price = nullptr);

// The same in an instance of that layer, with its `openings` if any cell is eased. It ends with
// kLimit, and no way, if too much has changed on the query's way: then search otherwise.
SearchResult SearchInstance(const GridSearch& search, const JumpTables& tables,
                            const RouteIndex& index, const Openings* openings);

// The same for each goal on its own, which has no range. It calls `take` with the search's way set,
// or empty if there is none.
SearchEnd SearchIndexForEach(const GridSearch& search, const JumpTables& tables,
                             const RouteIndex& index, absl::FunctionRef<void(const Goal&)> take);

}  // namespace jerboa
