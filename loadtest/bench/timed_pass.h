#pragma once

#include "absl/status/statusor.h"
#include "loadtest/bench/row.h"
#include "loadtest/bench/workload.h"
#include "solvers/world.h"

namespace jerboa {

// Times one of our solvers as the Grid-based Path Planning Competition's driver times an entry:
// each query alone, in order, path included, a line written to a file after each, and no warm-up.
// Every path is then walked again.
//
// Each thread has a fresh workspace and answers all the queries, beginning at a different one.
// Fills in the counts, the times and the workspace's size. Fails if the world refuses the solver.
absl::StatusOr<BenchRow> TimeSolver(const World& world, Solver solver, const Workload& workload,
                                    int threads, const StepProgress& progress);

}  // namespace jerboa
