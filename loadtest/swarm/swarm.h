#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client_options.h"
#include "loadtest/swarm/pace.h"
#include "loadtest/swarm/report.h"

namespace jerboa::swarm {

inline constexpr size_t kUsualNpcs = 1000;
inline constexpr size_t kMostNpcs = 1'000'000;

struct SwarmOptions {
  // With no address, the swarm starts a server of its own.
  ClientOptions client;
  // For its own server: a grid's file, a folder of maps, or "" for a generated world. For another,
  // what the report calls `maps`.
  std::string map;
  std::vector<std::string> maps;  // To play on another's server.
  std::string spawns;  // A Ragnarok server's checkout, which then says what maps are played.
  std::optional<size_t> npcs;  // As many as `spawns` has, or kUsualNpcs.
  size_t threads = 1;
  int64_t ticks = 100;
  uint64_t seed = 1;
  // Each tick waits for its answers and not for the clock, so one seed gives one set of trails.
  bool lockstep = false;
  // Ticks on which to upset the swarm's own server.
  std::optional<int64_t> reload_at;
  std::optional<int64_t> restart_at;
  std::string png;  // Where to draw the first zone's trails, if anywhere.
  // Told of the run so far after each tick; false ends it early.
  std::function<bool(const Report&)> on_tick = [](const Report&) { return true; };
};

// Runs a world at a fixed tick. Queries that fail are counted in the report; the error is for a run
// that cannot start or go on.
absl::StatusOr<Report> RunSwarm(SwarmOptions options);

}  // namespace jerboa::swarm
