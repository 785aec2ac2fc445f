#pragma once

#include "absl/status/statusor.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/world/grid/layer_aids.h"

// Which solver can answer a query on a grid, and running it. `aids` are those of the layer's base.

namespace jerboa {

// The solver that the query names if it can honour the layer and the options, or the reason why
// not; for kAuto, the fastest exact one that can.
absl::StatusOr<Solver> ChooseSolver(const PathQuery& query, const GridLayer& layer,
                                    const LayerAids& aids);

// Runs what ChooseSolver gave. For kAuto it may find a quicker way to the same cost, and then
// changes `solver` to the one that did.
SearchResult RunSolver(const PathQuery& query, const GridSearch& search, const LayerAids& aids,
                       Solver& solver);

}  // namespace jerboa
