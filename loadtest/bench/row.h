#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "maps/formats/moving_ai/scenario.h"

namespace jerboa {

// Told how much of a step is done, from 0 to 1. False abandons the step with CANCELLED.
using StepProgress = std::function<bool(double done)>;

// One solver's measures on one map, or on all. docs/benchmark.md defines each.
struct BenchRow {
  std::string map;
  std::string solver;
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
  double suboptimality = 1;
  double worst_suboptimality = 1;
  double preprocess_ms = 0;
  int64_t map_bytes = 0;

  // Ours only.
  std::string ran;  // The solver that "auto" chose.
  double mean_expanded = 0;
  int64_t workspace_bytes = 0;
  double queries_per_second = 0;
  // Peers only.
  int64_t peak_process_bytes = 0;

  std::optional<double> speedup_over_best_peer;
  std::optional<double> least_speedup_over_best_peer;  // Summaries only.
  std::optional<double> speedup_over_astar;
  std::optional<double> speedup_over_one_thread;
};

// How one query went.
struct Sample {
  const ScenarioQuery* query = nullptr;
  double nanoseconds = 0;
  double first_20_steps_nanoseconds = 0;
  bool solved = false;
  double length = 0;  // In cells.
  uint64_t expanded = 0;
  std::string fault;  // What is wrong with the path, its length aside.
};

// The counts and times of one pass. A path that is longer than the published one is wrong only if
// the solver claims to be `exact`.
BenchRow Tally(const std::vector<Sample>& samples, bool exact);

// Keeps in `best` the faster of two passes, and the worse of their faults.
void KeepBest(BenchRow pass, BenchRow& best);

// Fills in the speed-ups among the rows of one map.
void CompareRows(std::vector<BenchRow>& rows);

// One summary for each solver and number of threads, over the maps on which it was measured.
std::vector<BenchRow> SummariseRows(const std::vector<BenchRow>& rows);

}  // namespace jerboa
