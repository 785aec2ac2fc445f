#pragma once

#include "absl/status/status.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/grid_search.h"

// The searches that go from cell to cell, and so suit any map, mover and goal.

namespace jerboa {

// INVALID_ARGUMENT if `heuristic` could overestimate for this mover.
absl::Status CheckAdmissible(const Profile& profile, Heuristic heuristic);

// `solver` is kDijkstra, kBfs, kGreedy or kAStar; only the last two use `heuristic`, for which
// kAuto is the tightest that is admissible.
SearchResult SearchCells(const GridSearch& search, Solver solver, Heuristic heuristic);

}  // namespace jerboa
