#include "loadtest/swarm/swarm.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "base/status_macros.h"
#include "loadtest/swarm/local_server.h"
#include "loadtest/swarm/trails.h"
#include "loadtest/swarm/zone.h"

namespace jerboa::swarm {
namespace {

using TickClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTickPeriod{1000 / kTicksPerSecond};

// Starts `upset` beside the game loop, once the one before it is done.
void Begin(std::future<absl::Status>& last, LocalServer& server,
           absl::Status (LocalServer::*upset)()) {
  last = std::async(std::launch::async, [before = std::move(last), &server, upset]() mutable {
    if (before.valid()) JERBOA_RETURN_IF_ERROR(before.get());
    return (server.*upset)();
  });
}

}  // namespace

absl::StatusOr<Report> RunSwarm(SwarmOptions options) {
  if (std::max(options.reload_at, options.restart_at) >= options.ticks) {
    return absl::InvalidArgumentError("the run ends before the time of its reload or restart");
  }
  std::unique_ptr<LocalServer> server;
  if (options.client.address.empty()) {
    JERBOA_ASSIGN_OR_RETURN(server,
                            LocalServer::Start(options.map, options.seed, options.lockstep));
    options.client.address = server->address();
    options.map = server->map();
  } else if (options.reload_at || options.restart_at) {
    return absl::InvalidArgumentError("the swarm can reload or restart only a server of its own");
  }
  options.client.max_pending = std::max(options.client.max_pending, 2 * options.npcs);
  JERBOA_ASSIGN_OR_RETURN(const auto client, Client::Connect(options.client));
  JERBOA_ASSIGN_OR_RETURN(const auto zone,
                          Zone::Open(*client, options.map, options.npcs, options.seed));

  Trails trails;
  std::future<absl::Status> upsets;
  TickClock::time_point due = TickClock::now();
  for (int64_t tick = 0; tick < options.ticks; ++tick) {
    if (tick == options.reload_at) Begin(upsets, *server, &LocalServer::Reload);
    if (tick == options.restart_at) Begin(upsets, *server, &LocalServer::Restart);
    const TickClock::time_point start = TickClock::now();
    JERBOA_RETURN_IF_ERROR(zone->Step());
    zone->report().tick_times.Add(
        std::chrono::duration_cast<std::chrono::microseconds>(TickClock::now() - start));
    if (!options.png.empty()) trails.Record(*zone);
    const bool go_on = options.on_tick(zone->report());
    if (options.lockstep) {
      client->Wait(2 * options.client.deadline);
    } else {
      // A late tick is not made up for, or those after it would leave no time for their answers.
      due = std::max(due + kTickPeriod, TickClock::now());
      std::this_thread::sleep_until(due);
    }
    if (!go_on) break;
  }
  zone->Close();
  if (upsets.valid()) JERBOA_RETURN_IF_ERROR(upsets.get());
  if (!options.png.empty()) zone->report().picture = trails.WritePng(*zone, options.png);
  return zone->report();
}

}  // namespace jerboa::swarm
