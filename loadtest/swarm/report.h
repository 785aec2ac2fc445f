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
std::string ToJson(const Report& report);

}  // namespace jerboa::swarm
