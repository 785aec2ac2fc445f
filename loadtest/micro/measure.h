#pragma once

#include <algorithm>
#include <chrono>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"
#include "solvers/world.h"

namespace jerboa::micro {

// A Moving AI map, and the queries of its scenario.
struct Sample {
  GridData grid;
  std::vector<PathQuery> queries;

  // At most `count` of the queries, spread evenly, for `solver`.
  std::vector<PathQuery> Some(size_t count, Solver solver = Solver::kAuto) const;
};

// Reads FILE and FILE.scen.
absl::StatusOr<Sample> ReadSample(const std::string& file);

// Prints figures, and remembers whether each has met its target.
class Report {
 public:
  void Note(std::string_view what, double value, std::string_view unit) const;
  void AtMost(std::string_view what, double value, std::string_view unit, double target);
  void AtLeast(std::string_view what, double value, std::string_view unit, double target);

  bool all_met() const { return all_met_; }

 private:
  bool all_met_ = true;
};

// The shortest of several runs of work(), in seconds.
template <class Work>
double BestSeconds(int rounds, Work work) {
  double best = std::numeric_limits<double>::infinity();
  for (; rounds > 0; --rounds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count());
  }
  return best;
}

// What answering a list of queries came to. Times and expansions are means.
struct Pass {
  double micros = 0;
  double expanded = 0;
  std::vector<double> costs;
};

// The best of `rounds` passes, in one workspace.
absl::StatusOr<Pass> TimePaths(const World& world, const std::vector<PathQuery>& queries,
                               int rounds);

// The benchmarks.
absl::Status MeasureInstances(const Sample& sample, Report& report);
absl::Status MeasureQueries(const Sample& sample, Report& report);
absl::Status MeasureTerrain(const Sample& sample, Report& report);

}  // namespace jerboa::micro
