#include "loadtest/bench/timed_pass.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <thread>

#include "base/status_macros.h"
#include "loadtest/bench/referee.h"
#include "loadtest/bench/scratch.h"

namespace jerboa {
namespace {

using PassClock = std::chrono::steady_clock;

// What one thread writes to. Aligned so that no two share a cache line.
struct alignas(128) Lane {
  size_t first_query = 0;
  std::ofstream log;
  std::vector<Sample> samples;
  std::vector<Referee::Walk> walks;
  PassClock::time_point began;
  PassClock::time_point ended;
  size_t workspace_bytes = 0;
  Solver ran = Solver::kAuto;
  absl::Status status;
};

absl::Status RunLane(const World& world, Solver solver, const Workload& workload,
                     const StepProgress& progress, Lane& lane) {
  const Referee referee(workload.grid);
  const size_t count = workload.queries.size();
  Workspace workspace;
  Path path;
  PathQuery request = {.solver = solver};
  lane.began = PassClock::now();
  for (size_t i = 0; i < count; ++i) {
    const ScenarioQuery& query = workload.queries[(lane.first_query + i) % count];
    request.start = referee.CentreOf(query.start);
    request.goal = referee.CentreOf(query.goal);

    const auto before = PassClock::now();
    const absl::Status status = world.FindPath(request, workspace, path);
    const int64_t nanoseconds = std::chrono::nanoseconds(PassClock::now() - before).count();

    JERBOA_RETURN_IF_ERROR(status);
    Sample& sample = lane.samples[i];
    sample.query = &query;
    // The first steps are known only with the whole path.
    sample.nanoseconds = sample.first_20_steps_nanoseconds = static_cast<double>(nanoseconds);
    sample.solved = path.outcome == Outcome::kFound;
    sample.expanded = path.expanded;
    lane.walks[i] = referee.Record(path);
    if (path.solver != Solver::kAuto) lane.ran = path.solver;
    // Nobody reads this. The system call costs the next query some of its caches, as a peer's does.
    lane.log << i << ',' << path.points.size() << ',' << path.cost << ',' << query.length << ','
             << nanoseconds << '\n'
             << std::flush;
    if (!progress(static_cast<double>(i + 1) / count)) return absl::CancelledError("interrupted");
  }
  lane.ended = PassClock::now();
  lane.workspace_bytes = workspace.Bytes();
  return absl::OkStatus();
}

BenchRow JudgeLanes(std::vector<Lane>& lanes, Solver solver, const Workload& workload) {
  const Referee referee(workload.grid);
  std::vector<Sample> samples;
  size_t workspace_bytes = 0;
  for (Lane& lane : lanes) {
    workspace_bytes += lane.workspace_bytes;
    for (size_t i = 0; i < lane.samples.size(); ++i) {
      Sample& sample = samples.emplace_back(std::move(lane.samples[i]));
      if (!sample.solved) continue;
      const absl::StatusOr<double> length = referee.Judge(*sample.query, lane.walks[i]);
      sample.length = length.value_or(lane.walks[i].claimed_length);
      sample.fault = std::string(length.status().message());
    }
  }
  const bool exact = solver != Solver::kBfs && solver != Solver::kGreedy && solver != Solver::kHpa;
  BenchRow row = Tally(samples, exact);
  const std::chrono::duration<double> wall =
      std::ranges::max_element(lanes, {}, &Lane::ended)->ended -
      std::ranges::min_element(lanes, {}, &Lane::began)->began;
  row.queries_per_second = row.queries / wall.count();
  row.workspace_bytes = static_cast<int64_t>(workspace_bytes);
  row.ran = NameOf(lanes.front().ran);
  return row;
}

}  // namespace

absl::StatusOr<BenchRow> TimeSolver(const World& world, Solver solver, const Workload& workload,
                                    int threads, const StepProgress& progress) {
  JERBOA_ASSIGN_OR_RETURN(const auto scratch, ScratchFolder::Make());
  std::vector<Lane> lanes(threads);
  for (int i = 0; i < threads; ++i) {
    lanes[i].first_query = workload.queries.size() * i / threads;
    lanes[i].log.open(scratch.path() / (std::to_string(i) + ".csv"));
    if (!lanes[i].log) return absl::ErrnoToStatus(errno, "cannot open a file for each thread");
    lanes[i].samples.resize(workload.queries.size());
    lanes[i].walks.resize(workload.queries.size());
  }

  std::atomic<bool> stop = false;
  // Threads that wake from sleep share a core for longer than a short pass lasts. Ones that spin
  // until a common start are spread by then.
  const auto start = PassClock::now() + std::chrono::milliseconds(threads > 1 ? 100 : 0);
  const auto run = [&](int i) {
    while (PassClock::now() < start) continue;
    const auto go_on = [&](double done) { return !stop && (i != 0 || progress(done)); };
    lanes[i].status = RunLane(world, solver, workload, go_on, lanes[i]);
    if (!lanes[i].status.ok()) stop = true;
  };
  std::vector<std::thread> others;
  for (int i = 1; i < threads; ++i) others.emplace_back(run, i);
  run(0);
  for (std::thread& thread : others) thread.join();

  // A lane that was cancelled may only have followed one that failed.
  for (const Lane& lane : lanes) {
    if (!absl::IsCancelled(lane.status)) JERBOA_RETURN_IF_ERROR(lane.status);
  }
  if (stop) return absl::CancelledError("interrupted");
  return JudgeLanes(lanes, solver, workload);
}

}  // namespace jerboa
