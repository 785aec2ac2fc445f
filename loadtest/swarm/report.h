#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#include "client/client.h"

namespace jerboa::swarm {

// Times, kept to three figures, so that a long run takes no more memory than a short one.
class Timings {
 public:
  void Add(std::chrono::microseconds time);
  void Add(const Timings& other);

  // The least time, in milliseconds, that `share` of them do not pass; 0 if there are none.
  double Quantile(double share) const;

 private:
  std::map<int64_t, uint64_t> counts_;  // By microseconds, rounded up.
  uint64_t total_ = 0;
};

// What one game loop counts.
struct Counts {
  Counts& operator+=(const Counts& other);

  ClientStats client;
  Timings latencies;
  uint64_t on_time = 0;  // Answers that were collected on the tick after their query's.
  uint64_t errors = 0;
  std::string first_error;
  std::array<uint64_t, v1::Outcome_ARRAYSIZE> outcomes{};  // Of paths.
  uint64_t long_paths = 0;
  uint64_t flow_fields = 0;
  uint64_t flights = 0;
  uint64_t surrounds = 0;
  uint64_t routes = 0;
  uint64_t warps = 0;  // Travellers who went from one zone to another.

  uint64_t wall_violations = 0;  // One for each NPC in a wall on each tick.
  uint64_t paths_checked = 0;
  uint64_t bad_paths = 0;  // Through a wall, or a door that was shut.
  uint64_t stuck = 0;

  uint64_t doors = 0;
  uint64_t door_moves = 0;
  uint64_t map_reloads = 0;
};

struct Report : Counts {
  std::string map;
  uint64_t maps = 0;
  uint64_t npcs = 0;
  uint64_t monsters = 0;  // Those who are no travellers.
  uint64_t threads = 0;
  uint64_t ticks = 0;
  Timings tick_times;  // From the first thread's Collect until the last has flushed.

  bool doors_intact = false;  // At the end, the server's instances had exactly the zones' walls.
  uint64_t trail_hash = 0;    // Of every position on every tick.

  absl::Status picture;  // Failing to write it does not cost the run its figures.
};

// A path that costs more than this many cells is long.
inline constexpr int kLongPath = 64;

std::string ToText(const Report& report);
// Among its keys:
//
//   map, npcs, ticks: what was run.
//   tick_p50_ms, tick_p99_ms, tick_max_ms: wall time of a tick: collecting, thinking, steering,
//       flushing and the checks below.
//   queries, batches, retries, superseded: the client's counts.
//   latency_p50_ms, latency_p99_ms, latency_max_ms: from `Flush` until the reply was ready.
//   next_tick_percent: of all queries, those answered by the start of the next tick.
//   outcomes, long_paths, flow_fields: paths by outcome; those that cost over 64 cells; fields
//       received.
//   errors, first_error: queries that failed, retries notwithstanding.
//   wall_violations: one for each NPC in a wall or a shut door on each tick, checked against the
//       server's bare map by code that does not move them.
//   paths_checked, bad_paths: paths walked cell by cell; those through a wall, or a door that was
//       shut at their revision. Paths that come between a reload and the zone's fetching of the new
//       map are not checked.
//   stuck, stuck_percent: NPCs that at any time spent 5 seconds trying to go somewhere without
//       getting 2 cells away. Waiting for a path counts, and so do several very short walks in a
//       row.
//   doors, door_moves, doors_intact: the last is true if, at the end, the server's instance has
//       exactly the zone's walls.
//   map_reloads, instance_resends: new versions of the map; times that all the doors were sent
//       again.
//   trail_hash: a hash of every position on every tick.
std::string ToJson(const Report& report);

}  // namespace jerboa::swarm
