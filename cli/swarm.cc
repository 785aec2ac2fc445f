// `swarm`: a simulated world that loads the service as a game does.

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
#include "loadtest/swarm/crossings.h"
#include "service/telemetry/log.h"

namespace jerboa {
namespace {

struct SwarmFlags {
  ServerConnection connection{.server = "", .timeout = 5};
  swarm::SwarmOptions options;
  int npcs = swarm::kUsualNpcs;
  bool npcs_given = false;
  std::string crossing;
  double seconds = 10;
  double reload_at = -1;
  double restart_at = -1;
  bool json = false;
};

volatile std::sig_atomic_t swarm_interrupted = 0;

int64_t ToTicks(double seconds) { return std::llround(seconds * swarm::kTicksPerSecond); }

// A `map` that is empty stands for the only grid, and one that ends in a slash for all below it.
absl::Status ChooseMaps(const ServerConnection& connection, swarm::SwarmOptions& options) {
  options.maps = {options.map};
  if (!options.map.empty() && !options.map.ends_with('/')) return absl::OkStatus();
  const absl::StatusOr<v1::ListMapsResponse> listing = connection.ListMaps();
  if (!listing.ok()) {
    return absl::Status(listing.status().code(),
                        absl::StrFormat("no one --map was given, and the maps cannot be listed: %s",
                                        listing.status().message()));
  }
  options.maps.clear();
  for (const v1::MapInfo& map : listing->maps()) {
    if (map.kind() == v1::MAP_KIND_GRID &&
        (options.map == "/" || map.name().starts_with(options.map)))
      options.maps.push_back(map.name());
  }
  if (options.maps.empty()) return absl::NotFoundError("the server has no such grid");
  if (!options.map.empty()) return absl::OkStatus();
  options.map = options.maps[0];
  if (options.maps.size() == 1) return absl::OkStatus();
  return absl::InvalidArgumentError("choose a grid with --map, or all with --map /: " +
                                    absl::StrJoin(options.maps, ", "));
}

absl::Status Cross(const SwarmFlags& flags) {
  using enum swarm::CrossingOptions::Scene;
  const bool circle = flags.crossing == "circle";
  const size_t movers = flags.npcs_given || circle ? flags.npcs : 200;
  const swarm::CrossingReport report =
      swarm::RunCrossing({circle ? kCircle : kDoorway, movers, flags.options.seed});
  const auto print = [&](const auto& format) {
    std::cout << absl::StrFormat(format, movers, report.ticks, report.stuck, report.worst_overlap,
                                 report.mover_tick_us);
  };
  using Format = absl::ParsedFormat<'d', 'd', 'd', 'f', 'f'>;
  print(
      flags.json
          ? Format(
                R"({"npcs": %d, "ticks": %d, "stuck": %d, "worst_overlap": %.4f, "mover_tick_us": %.2f})"
                "\n")
          : Format("%d movers took %d ticks; %d are stuck; the worst overlap was %.4f of a radius; "
                   "%.2f us a mover a tick\n"));
  if (report.stuck == 0 && report.worst_overlap < 0.1) return absl::OkStatus();
  return absl::InternalError("movers overlapped, or were left stuck");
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
  if (!flags.crossing.empty()) return Cross(flags);
  swarm::SwarmOptions options = flags.options;
  if (flags.npcs_given) options.npcs = flags.npcs;
  options.ticks = ToTicks(flags.seconds);
  if (flags.reload_at >= 0) options.reload_at = ToTicks(flags.reload_at);
  if (flags.restart_at >= 0) options.restart_at = ToTicks(flags.restart_at);
  if (!flags.connection.server.empty()) {
    JERBOA_ASSIGN_OR_RETURN(options.client, flags.connection.Read());
    if (options.spawns.empty()) JERBOA_RETURN_IF_ERROR(ChooseMaps(flags.connection, options));
    if (options.map.empty()) options.map = options.spawns;
  } else if (!options.spawns.empty() && options.map.empty()) {
    return UsageError("--spawns needs the imported maps: a folder as --map, or a --server");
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
           "On --server, a grid's name, or FOLDER/ for all below. Without, a grid's file or a "
           "folder; "
           "by default a generated world")
      .Label("NAME");
  command
      .Add("--spawns", flags.options.spawns,
           "Take the monsters from this Ragnarok server's scripts")
      .Label("DIR");
  const Option npcs =
      command.Add("--npcs", flags.npcs, "How many NPCs; with --spawns, theirs by default")
          .Range(1, swarm::kMostNpcs);
  command.Add("--threads", flags.options.threads, "Game loops, each with a share of the maps")
      .Range(1, 256);
  command.Add("--crossing", flags.crossing, "Try the NPC kit's avoidance instead, with no server")
      .OneOf({"circle", "doorway"})
      .Excludes(server);
  command.Add("--seconds", flags.seconds, "Game time, at 10 ticks a second").Range(0.1, 86'400);
  command.Add("--seed", flags.options.seed, "Decides the NPCs, the doors and a generated world");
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
      "  jerboa swarm --server 127.0.0.1:50051 --map vale --json\n"
      "  jerboa swarm --map maps --spawns Hercules --threads 2");
  command.OnRun([&flags, npcs] {
    flags.npcs_given = npcs.given();
    return Swarm(flags);
  });
}

const Subcommand kSwarm("swarm", "Load a server with a simulated world of NPCs", DefineSwarm);

}  // namespace
}  // namespace jerboa
