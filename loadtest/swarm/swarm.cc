#include "loadtest/swarm/swarm.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "base/status_macros.h"
#include "loadtest/swarm/local_server.h"
#include "loadtest/swarm/realm.h"
#include "loadtest/swarm/trails.h"

namespace jerboa::swarm {
namespace {

using TickClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTickPeriod{1000 / kTicksPerSecond};

// Starts `upset` beside the game loop, once the one before it is done.
void Begin(std::future<absl::Status>& last, const auto& upset) {
  last = std::async(std::launch::async, [before = std::move(last), upset]() mutable {
    if (before.valid()) JERBOA_RETURN_IF_ERROR(before.get());
    return upset();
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
    options.map = server->name();
    options.maps = server->maps();
  } else if (options.reload_at || options.restart_at) {
    return absl::InvalidArgumentError("the swarm can reload or restart only a server of its own");
  }
  JERBOA_ASSIGN_OR_RETURN(const auto realm, Realm::Open(options));

  Report report;
  report.map = options.map;
  Trails trails;
  std::future<absl::Status> upsets;
  TickClock::time_point due = TickClock::now();
  for (int64_t tick = 0; tick < options.ticks; ++tick) {
    if (tick == options.reload_at)
      Begin(upsets,
            [&server, map = realm->first_zone().instance().map] { return server->Reload(map); });
    if (tick == options.restart_at) Begin(upsets, [&server] { return server->Restart(); });
    const TickClock::time_point start = TickClock::now();
    JERBOA_RETURN_IF_ERROR(realm->Step());
    report.tick_times.Add(
        std::chrono::duration_cast<std::chrono::microseconds>(TickClock::now() - start));
    if (!options.png.empty()) trails.Record(realm->first_zone());
    ++report.ticks;
    realm->Describe(report);
    const bool go_on = options.on_tick(report);
    if (options.lockstep) {
      realm->Wait(2 * options.client.deadline);
    } else {
      // A late tick is not made up for, or those after it would leave no time for their answers.
      due = std::max(due + kTickPeriod, TickClock::now());
      std::this_thread::sleep_until(due);
    }
    if (!go_on) break;
  }
  report.doors_intact = realm->Close();
  realm->Describe(report);
  if (upsets.valid()) JERBOA_RETURN_IF_ERROR(upsets.get());
  if (!options.png.empty()) report.picture = trails.WritePng(realm->first_zone(), options.png);
  return report;
}

}  // namespace jerboa::swarm
