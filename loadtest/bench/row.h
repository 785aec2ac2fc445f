#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "solvers/path_query.h"
#include "solvers/route_query.h"
#include "solvers/workspace.h"

namespace jerboa {

// Told how much of a step is done, from 0 to 1. False abandons the step with CANCELLED.
using StepProgress = std::function<bool(double done)>;

// One solver's measures on one map, or on all. By their keys in JSON:
//
//   map, variant, workload, solver, peer, threads: what was run; `ran` is the solver that `auto`
//       chose.
//   error: why nothing was measured; the times are then `null`.
//   queries, solved, unsolved, wrong: counts; `first_wrong` describes a wrong answer.
//   total_ms, mean_us, p99_us, worst_us: time in queries.
//   first_20_steps_us: mean time until the first 20 steps are known; ours come with the whole path.
//   mean_length, suboptimality, p99_suboptimality, worst_suboptimality: length, and its ratio to
//       the reference's, where there is one.
//   mean_expanded: nodes expanded; ours only.
//   preprocess_ms: ours: reading the map and building all its tables, whichever the solver uses,
//       and the index if one is built. A peer's: its whole `-pre` run.
//   bake_ms: baking an `.obj`; `preprocess_ms` is then loading the result.
//   instance_bytes: the mean memory of an instance, by jemalloc's count.
//   map_bytes: ours: the memory of the same. A peer's: the files in its `index_data/`.
//   bytes_per_free_cell: our `map_bytes` over the cells of a grid on which the mover can stand.
//   workspace_bytes, peak_process_bytes: our threads' workspaces; a peer's peak resident memory
//       during `-run`.
//   queries_per_second: by the clock over the whole pass, the written lines included; ours only.
//   speedup_over_astar, speedup_over_best_peer: their mean time on this map over this row's.
//   speedup_over_best_search: the same for `auto`, against the fastest of the other solvers in the
//       run that are exact and use no index.
//   times_plain: this row's mean time over the plain map's.
//   speedup_over_one_thread: the ratio of `queries_per_second`.
struct BenchRow {
  // The solver, and the workload unless that is the usual one.
  std::string Contender() const {
    return solver.empty() ? workload : workload == "paths" ? solver : workload + ": " + solver;
  }

  std::string map;
  std::string variant;  // Which `map` ends in too.
  std::string workload = "paths";
  std::string solver;  // Empty if the map lacks the workload.
  bool peer = false;
  bool summary = false;  // Over `maps` maps: counts are summed, means are geometric.
  int maps = 1;
  int threads = 1;
  std::string error;   // If not empty, why nothing was measured.
  bool fatal = false;  // The error is a fault, not a limit that was met.

  int64_t queries = 0;
  int64_t solved = 0;
  int64_t wrong = 0;
  std::string first_wrong;
  double total_ms = 0;
  double mean_us = 0;
  double p99_us = 0;
  double worst_us = 0;
  double first_20_steps_us = 0;
  double mean_length = 0;
  // Absent where no query has a reference length.
  std::optional<double> suboptimality = 1;
  std::optional<double> p99_suboptimality = 1;
  std::optional<double> worst_suboptimality = 1;
  double preprocess_ms = 0;
  int64_t map_bytes = 0;

  // Ours only.
  std::string ran;  // The solver that "auto" chose.
  double mean_expanded = 0;
  int64_t workspace_bytes = 0;
  double queries_per_second = 0;
  std::optional<double> bake_ms;
  std::optional<double> instance_bytes;
  std::optional<double> bytes_per_free_cell;
  std::optional<double> times_plain;
  // Peers only.
  int64_t peak_process_bytes = 0;

  std::optional<double> speedup_over_best_peer;
  std::optional<double> least_speedup_over_best_peer;  // Summaries only.
  std::optional<double> speedup_over_astar;
  std::optional<double> speedup_over_best_search;  // "auto" only.
  std::optional<double> speedup_over_one_thread;
};

// One query, and what the reference says of it.
struct Trip {
  // Takes the word of an exact reference: the least cost, or that there is no way.
  void Expect(std::optional<double> least) {
    reachable = least.has_value();
    length = least;
    tolerance = 1e-7 * std::max(least.value_or(0), 1.0);
  }

  std::string name;  // Its ends, for messages.
  PathQuery query;
  RouteQuery route;  // On a venue, in place of `query`.
  Cell from, to;     // On a grid.
  bool reachable = true;
  std::optional<double> length;
  // How far the least cost may lie from `length`. With none, `length` is only for comparison.
  std::optional<double> tolerance;
};

// How one query went.
struct Sample {
  const Trip* trip = nullptr;
  double nanoseconds = 0;
  double first_20_steps_nanoseconds = 0;
  bool solved = false;
  double length = 0;  // As claimed; on a grid, in cells.
  uint64_t expanded = 0;
  std::string fault;  // What is wrong with the answer, its length aside.
  // The true length, or the fault. It is called after the pass, to leave the caches to the solver.
  std::function<absl::StatusOr<double>(Workspace&)> judge;
};

// The counts and times of one pass. A path that is longer than the reference is wrong only if the
// solver claims to be `exact`.
BenchRow Tally(const std::vector<Sample>& samples, bool exact);

// Keeps in `best` the faster of two passes, and the worse of their faults.
void KeepBest(BenchRow pass, BenchRow& best);

// Fills in the speed-ups among the rows of one map.
void CompareRows(std::vector<BenchRow>& rows);

// One summary for each variant, workload, solver and number of threads, over the maps on which it
// was measured.
std::vector<BenchRow> SummariseRows(const std::vector<BenchRow>& rows);

}  // namespace jerboa
