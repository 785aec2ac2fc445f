#include "loadtest/bench/timed_pass.h"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <thread>

#include "base/status_macros.h"
#include "loadtest/bench/scratch.h"

namespace jerboa {
namespace {

using PassClock = std::chrono::steady_clock;

// What one thread writes to. Aligned so that no two share a cache line.
struct alignas(128) Lane {
  Player player;
  std::ofstream log;
  std::vector<Sample> samples;
  PassClock::time_point began;
  PassClock::time_point ended;
  Solver ran = Solver::kAuto;
  absl::Status status;
};

absl::Status RunLane(const Workload& workload, const StepProgress& progress, Lane& lane) {
  const size_t count = workload.trips.size();
  Player& player = lane.player;
  lane.began = PassClock::now();
  for (; player.asked < count; ++player.asked, player.trip = (player.trip + 1) % count) {
    Sample& sample = lane.samples[player.asked];
    sample.trip = &workload.trips[player.trip];
    JERBOA_RETURN_IF_ERROR(workload.ask(*sample.trip, player, sample));
    // The first steps are known only with the whole path.
    sample.first_20_steps_nanoseconds = sample.nanoseconds;
    if (player.path.solver != Solver::kAuto) lane.ran = player.path.solver;
    if (lane.log.is_open()) {
      lane.log << player.asked << ',' << player.path.points.size() << ',' << sample.length << ','
               << sample.trip->length.value_or(0) << ',' << static_cast<int64_t>(sample.nanoseconds)
               << '\n'
               << std::flush;
    }
    if (!progress((player.asked + 1.0) / count)) return absl::CancelledError("interrupted");
  }
  lane.ended = PassClock::now();
  return absl::OkStatus();
}

// The mean memory of `instances`, by what it gives back to free them.
double Weigh(std::vector<SharedWorld> instances, const PassOptions& options) {
  double counted = 0;
  for (const SharedWorld& instance : instances) counted += instance->Bytes();
  const double before = options.allocated_bytes();
  std::ranges::fill(instances, nullptr);
  return (before > 0 ? before - options.allocated_bytes() : counted) / instances.size();
}

BenchRow JudgeLanes(std::vector<Lane>& lanes, const PassOptions& options) {
  std::vector<Sample> samples;
  size_t workspace_bytes = 0;
  for (Lane& lane : lanes) {
    workspace_bytes += lane.player.workspace.Bytes();
    for (Sample& asked : lane.samples) {
      Sample& sample = samples.emplace_back(std::move(asked));
      if (!sample.solved || !sample.judge) continue;
      const absl::StatusOr<double> length = sample.judge(lane.player.workspace);
      sample.length = length.value_or(sample.length);
      sample.fault = std::string(length.status().message());
    }
  }
  const Solver solver = options.solver;
  const bool exact = solver != Solver::kBfs && solver != Solver::kGreedy;
  BenchRow row = Tally(samples, exact);
  const std::chrono::duration<double> wall =
      std::ranges::max_element(lanes, {}, &Lane::ended)->ended -
      std::ranges::min_element(lanes, {}, &Lane::began)->began;
  row.queries_per_second = row.queries / wall.count();
  row.workspace_bytes = static_cast<int64_t>(workspace_bytes);
  row.ran = NameOf(lanes.front().ran);
  std::vector<SharedWorld>& instances = lanes.front().player.instances;
  if (!instances.empty()) row.instance_bytes = Weigh(std::move(instances), options);
  return row;
}

}  // namespace

absl::StatusOr<BenchRow> TimePass(const World& world, const Workload& workload,
                                  const PassOptions& options, const StepProgress& progress) {
  JERBOA_ASSIGN_OR_RETURN(const auto scratch, ScratchFolder::Make());
  SharedWorld first = world.shared_from_this();
  if (!workload.patches.empty()) {
    JERBOA_ASSIGN_OR_RETURN(first, world.Change({}, workload.patches));
  }
  const int threads = options.threads;
  std::vector<Lane> lanes(threads);
  for (int i = 0; i < threads; ++i) {
    lanes[i].player = {
        .world = first, .solver = options.solver, .trip = workload.trips.size() * i / threads};
    if (options.write_lines) lanes[i].log.open(scratch.path() / (std::to_string(i) + ".csv"));
    if (!lanes[i].log) return absl::ErrnoToStatus(errno, "cannot open a file for each thread");
    lanes[i].samples.resize(workload.trips.size());
  }

  std::atomic<bool> stop = false;
  // Threads that wake from sleep share a core for longer than a short pass lasts. Ones that spin
  // until a common start are spread by then.
  const auto start = PassClock::now() + std::chrono::milliseconds(threads > 1 ? 100 : 0);
  const auto run = [&](int i) {
    while (PassClock::now() < start) continue;
    const auto go_on = [&](double done) { return !stop && (i != 0 || progress(done)); };
    lanes[i].status = RunLane(workload, go_on, lanes[i]);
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
  return JudgeLanes(lanes, options);
}

}  // namespace jerboa
