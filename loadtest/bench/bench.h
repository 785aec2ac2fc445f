#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "loadtest/bench/row.h"
#include "solvers/path_query.h"

namespace jerboa {

// Which queries to run.
struct QuerySelection {
  bool Admits(double length) const { return !(length < min_length || length > max_length); }

  double min_length = 0;
  double max_length = std::numeric_limits<double>::infinity();
  int64_t limit = 0;   // At most so many of a scenario's, spread evenly; 0 for all.
  int64_t random = 0;  // So many drawn, in place of a scenario's.
  uint64_t seed = 1;
};

struct BenchOptions {
  std::string maps;                     // A file, a folder, or a name that GenerateBenchMap knows.
  std::string scenarios;                // A file, a folder, or empty if they lie beside the maps.
  std::optional<std::string> settings;  // Text that stands in for each map's own.
  std::vector<std::string> variants;    // For VariantOf; none for the maps as they are.
  std::string profile;
  QuerySelection selection;
  // For RunRouteBench: where every route starts, if anywhere; and whether the mover has every word
  // that a link needs.
  std::optional<RouteEnd> from;
  bool has_every_word = false;
  std::vector<std::string> workloads = {"paths"};  // Of WorkloadNames().
  bool no_index = false;
  // Whether our solvers take turns with themselves on the `paths` of the map with no variant.
  bool vs_plain = false;
  std::vector<Solver> solvers = {Solver::kAuto};
  // Whether a solver that cannot honour a map is passed over, rather than a failure.
  bool skip_refusals = false;
  std::vector<std::string> peers;  // Built GPPC entries.
  double peer_timeout_seconds = 100;
  int repeat = 1;   // The fastest pass counts.
  int threads = 1;  // Above 1, each of our solvers gets a second row.
  // The allocator's count, by which instances are weighed. Where it is 0, they weigh themselves.
  std::function<size_t()> allocated_bytes = [] { return 0; };
  // Told what is running and how much of the whole is done. False ends the run with CANCELLED.
  std::function<bool(const std::string& step, double done)> progress = [](const std::string&,
                                                                          double) { return true; };
};

// A row for each map, workload and contender, and then summaries if there are several maps. A file
// that cannot be read fails the run, as does finding nothing to measure. A contender's failure is
// told in its row, and so is a workload or profile that one of the maps lacks.
absl::StatusOr<std::vector<BenchRow>> RunBench(const BenchOptions& options);

// One row, for random routes across all the maps of a folder, between cells of its grids.
absl::StatusOr<std::vector<BenchRow>> RunRouteBench(const BenchOptions& options);

// An error if one of our solvers gave a wrong answer, or if a contender could not be run.
absl::Status BenchVerdict(const std::vector<BenchRow>& rows);

}  // namespace jerboa
