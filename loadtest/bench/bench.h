#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "loadtest/bench/row.h"
#include "loadtest/bench/workload.h"
#include "solvers/path_query.h"

namespace jerboa {

struct BenchOptions {
  std::string maps;       // A file or a folder.
  std::string scenarios;  // The same, or empty if they lie beside the maps.
  QuerySelection selection;
  std::vector<Solver> solvers = {Solver::kAuto};
  // Whether a solver that cannot honour a map is passed over, rather than a failure.
  bool skip_refusals = false;
  std::vector<std::string> peers;  // Built GPPC entries.
  double peer_timeout_seconds = 100;
  int repeat = 1;   // The fastest pass counts.
  int threads = 1;  // Above 1, each of our solvers gets a second row.
  // Told what is running and how much of the whole is done. False ends the run with CANCELLED.
  std::function<bool(const std::string& step, double done)> progress = [](const std::string&,
                                                                          double) { return true; };
};

// A row for each map and contender, and then summaries if there are several maps. Files that cannot
// be read fail the run before anything is timed; a contender's failure is told in its row.
absl::StatusOr<std::vector<BenchRow>> RunBench(const BenchOptions& options);

// An error if one of our solvers gave a wrong answer, or if a contender could not be run.
absl::Status BenchVerdict(const std::vector<BenchRow>& rows);

}  // namespace jerboa
