// `swarm`: a simulated zone that loads the service as a game does.

#include "loadtest/swarm/swarm.h"

#include <unistd.h>

#include <cmath>
#include <csignal>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/connection.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

struct SwarmFlags {
  ServerConnection connection{.server = "", .timeout = 5};
  swarm::SwarmOptions options;
  int npcs = 1000;
  double seconds = 10;
  double reload_at = -1;
  double restart_at = -1;
  bool json = false;
};

volatile std::sig_atomic_t swarm_interrupted = 0;

int64_t ToTicks(double seconds) { return std::llround(seconds * swarm::kTicksPerSecond); }

absl::StatusOr<std::string> OnlyGrid(const ServerConnection& connection) {
  const absl::StatusOr<v1::ListMapsResponse> listing = connection.ListMaps();
  if (!listing.ok()) {
    return absl::Status(listing.status().code(),
                        absl::StrFormat("no --map was given, and the maps cannot be listed: %s",
                                        listing.status().message()));
  }
  std::vector<std::string> grids;
  for (const v1::MapInfo& map : listing->maps()) {
    if (map.kind() == v1::MAP_KIND_GRID) grids.push_back(map.name());
  }
  if (grids.empty()) return absl::NotFoundError("the server has no grid");
  if (grids.size() == 1) return grids[0];
  return absl::InvalidArgumentError("choose a grid with --map: " + absl::StrJoin(grids, ", "));
}

// A terminal gets one line that is rewritten each second, and a log a line every five.
bool ShowProgress(const swarm::Report& report, int64_t ticks) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const bool last = swarm_interrupted != 0 || report.ticks == static_cast<uint64_t>(ticks);
  if (last || report.ticks % (swarm::kTicksPerSecond * (terminal ? 1 : 5)) == 0) {
    std::cerr << absl::StrFormat("%stick %d of %d: p99 %.1f ms, %d queries, %d errors, %d stuck%s",
                                 terminal ? "\r\033[K" : "", report.ticks, ticks,
                                 report.tick_times.Quantile(0.99), report.client.queries,
                                 report.errors, report.stuck, terminal && !last ? "" : "\n");
  }
  return !last;
}

absl::Status Swarm(const SwarmFlags& flags) {
  swarm::SwarmOptions options = flags.options;
  options.npcs = flags.npcs;
  options.ticks = ToTicks(flags.seconds);
  if (flags.reload_at >= 0) options.reload_at = ToTicks(flags.reload_at);
  if (flags.restart_at >= 0) options.restart_at = ToTicks(flags.restart_at);
  if (!flags.connection.server.empty()) {
    JERBOA_ASSIGN_OR_RETURN(options.client, flags.connection.Read());
    if (options.map.empty()) {
      JERBOA_ASSIGN_OR_RETURN(options.map, OnlyGrid(flags.connection));
    }
  }
  options.client.deadline = std::chrono::milliseconds(std::llround(flags.connection.timeout * 1e3));
  options.on_tick = [ticks = options.ticks](const swarm::Report& report) {
    return ShowProgress(report, ticks);
  };
  SetLogLevel(LogLevel::kError);  // Its own server's log would break up the progress line.
  // The first signal ends the run with its report, and a second ends the program.
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int received) {
      swarm_interrupted = 1;
      std::signal(received, SIG_DFL);
    });
  }

  JERBOA_ASSIGN_OR_RETURN(const swarm::Report report, swarm::RunSwarm(options));
  std::cout << (flags.json ? ToJson(report) : ToText(report)) << std::flush;
  JERBOA_RETURN_IF_ERROR(report.picture);
  if (report.wall_violations > 0 || report.bad_paths > 0) {
    return absl::InternalError("an NPC or a path went through a wall");
  }
  if (!report.doors_intact)
    return absl::UnknownError("the server did not confirm the zone's doors");
  return absl::OkStatus();
}

void DefineSwarm(Command& command) {
  auto& flags = command.Make<SwarmFlags>();
  const Option server = command
                            .Add("--server", flags.connection.server,
                                 "The server to load; without it, one of the swarm's own")
                            .Label("HOST:PORT");
  command
      .Add("--map", flags.options.map,
           "A grid's name on --server. Without --server, a grid's file; by default a generated one")
      .Label("NAME");
  command.Add("--npcs", flags.npcs, "How many NPCs").Range(1, 1'000'000);
  command.Add("--seconds", flags.seconds, "Game time, at 10 ticks a second").Range(0.1, 86'400);
  command.Add("--seed", flags.options.seed, "Decides the NPCs, the doors and a generated map");
  command.Add("--json", flags.json, "Print the report as JSON");
  command.Add("--png", flags.options.png, "Draw the last minute's trails").Label("FILE");
  command.Add("--lockstep", flags.options.lockstep,
              "Wait for each tick's answers instead of the clock, so that a run repeats exactly");
  command
      .Add("--reload-at", flags.reload_at,
           "Reload its own server's map at this second; -1 for never")
      .Range(-1, 86'400)
      .Excludes(server);
  command
      .Add("--restart-at", flags.restart_at, "Restart its own server at this second; -1 for never")
      .Range(-1, 86'400)
      .Excludes(server);
  command
      .Add("--timeout", flags.connection.timeout, "Seconds until a query fails, with its retries")
      .Range(0.001, 3600);
  flags.connection.AddFlags(command);
  command.Footer(
      "Examples:\n"
      "  jerboa swarm --npcs 10000 --seconds 30 --png trails.png\n"
      "  jerboa swarm --map demo/vale.map --reload-at 3 --restart-at 6\n"
      "  jerboa swarm --server 127.0.0.1:50051 --map vale --json");
  command.OnRun([&flags] { return Swarm(flags); });
}

const Subcommand kSwarm("swarm", "Load a server with a simulated zone of NPCs", DefineSwarm);

}  // namespace
}  // namespace jerboa
