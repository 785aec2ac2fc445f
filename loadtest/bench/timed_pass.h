#pragma once

#include <chrono>

#include "absl/status/statusor.h"
#include "loadtest/bench/row.h"
#include "solvers/world.h"

namespace jerboa {

using SharedWorld = std::shared_ptr<const World>;

// What call() gives. Sets `nanoseconds` to the time that it took.
template <class Call>
auto Timed(double& nanoseconds, Call call) {
  const auto before = std::chrono::steady_clock::now();
  auto result = call();
  nanoseconds = std::chrono::nanoseconds(std::chrono::steady_clock::now() - before).count();
  return result;
}

// One thread's state during a pass.
struct Player {
  SharedWorld world;
  Solver solver = Solver::kAuto;
  Workspace workspace{Workspace::kDefaultMaxBytes};
  Path path;
  ReachResult reach;
  std::vector<Path> paths;
  std::vector<double> costs;
  size_t trip = 0;                     // The index of the one in hand.
  size_t asked = 0;                    // Queries so far.
  std::vector<SharedWorld> instances;  // Those left here are weighed after the pass.
};

// Queries, and how to put one. It refers to the Subject that it was made for.
struct Workload {
  std::vector<Trip> trips;
  // Times one call, and says in the sample how it went. Threads call it at once.
  std::function<absl::Status(const Trip&, Player&, Sample&)> ask;
  bool takes_solver = false;
  std::vector<Patch> patches;  // The instance in which each thread begins.
  // A yardstick that is run as a peer, on the map with no index.
  std::string rival_name;
  std::shared_ptr<const Workload> rival;
  // What `times_plain` is measured against, if not the plain map's paths: run by the same solver.
  std::shared_ptr<const Workload> plain;
};

struct PassOptions {
  Solver solver = Solver::kAuto;
  int threads = 1;
  // Writes a line to a file after each query, as the driver of the Grid-based Path Planning
  // Competition does. The system call costs the next query some of its caches, as a peer's does.
  bool write_lines = false;
  std::function<size_t()> allocated_bytes = [] { return 0; };  // See BenchOptions.
};

// Times each query alone, in order, with no warm-up, and then judges every answer. Each thread has
// a fresh workspace and answers all the queries, beginning at a different one. Fails if the world
// refuses one.
absl::StatusOr<BenchRow> TimePass(const World& world, const Workload& workload,
                                  const PassOptions& options, const StepProgress& progress);

}  // namespace jerboa
