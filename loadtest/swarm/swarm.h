#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/client_options.h"
#include "loadtest/swarm/pace.h"
#include "loadtest/swarm/report.h"

namespace jerboa::swarm {

struct SwarmOptions {
  // With no address, the swarm starts a server of its own.
  ClientOptions client;
  // A map's name on the server; or, for the swarm's own, a file, or "" for a generated map.
  std::string map;
  size_t npcs = 1000;
  int64_t ticks = 100;
  uint64_t seed = 1;
  // Each tick waits for its answers and not for the clock, so one seed gives one set of trails.
  bool lockstep = false;
  // Ticks on which to upset the swarm's own server.
  std::optional<int64_t> reload_at;
  std::optional<int64_t> restart_at;
  std::string png;  // Where to draw the trails, if anywhere.
  // Told of the run so far after each tick; false ends it early.
  std::function<bool(const Report&)> on_tick = [](const Report&) { return true; };
};

// Runs a zone at a fixed tick. Queries that fail are counted in the report; the error is for a run
// that cannot start or go on.
absl::StatusOr<Report> RunSwarm(SwarmOptions options);

}  // namespace jerboa::swarm
