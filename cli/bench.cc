#include "loadtest/bench/bench.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "cli/command.h"
#include "cli/local_map.h"
#include "cli/query_flags.h"
#include "loadtest/bench/generated.h"
#include "loadtest/bench/report.h"
#include "loadtest/bench/scratch.h"
#include "loadtest/bench/workloads.h"
#include "service/telemetry/allocator.h"
#include "solvers/world.h"

namespace jerboa {
namespace {

struct BenchFlags {
  BenchOptions options;
  std::vector<std::string> solvers = {"auto"};
  std::string settings_file;
  std::vector<std::string> targets;
  std::string chart;
  bool routes = false;
  std::string from;
  bool json = false;
};

// A run that is interrupted must still stop its peers and remove their files.
std::atomic<bool> bench_interrupted = false;

// A line on standard error, if that is a terminal, which is wiped at the end.
class BenchProgressBar {
 public:
  ~BenchProgressBar() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  void Show(const std::string& step, double done) {
    if (!shown_ || std::chrono::steady_clock::now() < next_) return;
    next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
    const std::string bar(static_cast<size_t>(std::clamp(done, 0.0, 1.0) * 30), '#');
    std::fprintf(stderr, "\r[%-30s] %3.0f%% %.40s\033[K", bar.c_str(), done * 100, step.c_str());
  }

 private:
  const bool shown_ = isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point next_;
};

// Indexed by Solver, and then "all".
std::vector<std::string> BenchSolverNames() {
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(Solver::kAnyAngle); ++i) {
    names.emplace_back(NameOf(static_cast<Solver>(i)));
  }
  names.emplace_back("all");
  return names;
}

absl::StatusOr<std::vector<BenchRow>> MeasureWithProgress(const BenchFlags& flags) {
  BenchOptions options = flags.options;
  if (!flags.settings_file.empty()) {
    JERBOA_ASSIGN_OR_RETURN(options.settings, ReadArgumentFile(flags.settings_file));
  }
  options.allocated_bytes = [] {
    FlushThreadCache();
    return ReadAllocatorStats().allocated_bytes;
  };
  options.solvers.clear();
  const std::vector<std::string> names = BenchSolverNames();
  for (const std::string& name : flags.solvers) {
    options.skip_refusals |= name == "all";
    for (size_t i = 0; i + 1 < names.size(); ++i) {
      const auto solver = static_cast<Solver>(i);
      const bool meant = name == "all" ? solver != Solver::kAuto : name == names[i];
      if (meant && std::ranges::count(options.solvers, solver) == 0) {
        options.solvers.push_back(solver);
      }
    }
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, [](int) { bench_interrupted = true; }) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
  BenchProgressBar bar;
  options.progress = [&](const std::string& step, double done) {
    bar.Show(step, done);
    return !bench_interrupted;
  };
  if (!flags.from.empty()) {
    const size_t colon = flags.from.rfind(':');
    v1::Point at;
    if (colon == std::string::npos) return UsageError("--from is MAP:X,Y[,Z]");
    JERBOA_RETURN_IF_ERROR(ParsePoint(flags.from.substr(colon + 1), at));
    options.from = {.x = at.x(), .y = at.y(), .z = at.z(), .map = flags.from.substr(0, colon)};
  }
  return flags.routes ? RunRouteBench(options) : RunBench(options);
}

absl::Status Bench(const BenchFlags& flags) {
  for (const std::string& target : flags.targets) {
    if (absl::Status form = CheckTarget({}, target); absl::IsInvalidArgument(form)) return form;
  }
  JERBOA_ASSIGN_OR_RETURN(const std::vector<BenchRow> rows, MeasureWithProgress(flags));
  std::fputs((flags.json ? BenchJson(rows) : BenchTable(rows)).c_str(), stdout);
  std::fflush(stdout);
  if (!flags.chart.empty()) JERBOA_RETURN_IF_ERROR(WriteBenchFile(flags.chart, BenchChart(rows)));
  JERBOA_RETURN_IF_ERROR(BenchVerdict(rows));
  std::string missed;
  for (const std::string& target : flags.targets) {
    const absl::Status status = CheckTarget(rows, target);
    if (!status.ok())
      missed.append(missed.empty() ? "" : "; ").append(std::string(status.message()));
  }
  return missed.empty() ? absl::OkStatus() : absl::OutOfRangeError(missed);
}

void DefineBench(Command& command) {
  auto& flags = command.Make<BenchFlags>();
  BenchOptions& options = flags.options;
  command.Add("map", options.maps, "A map of any kind, a folder of them, open:SIDE or town:SIDE")
      .Required();
  const Option scenario = command.Add(
      "scenario", options.scenarios,
      "A Moving AI .scen file, or a folder of them; by default NAME.map.scen by each map");
  const Option random = command
                            .Add("--random", options.selection.random,
                                 "Draw this many queries on each map, in place of a scenario's")
                            .Range(1, 1e7)
                            .Excludes(scenario);
  command.Add("--seed", options.selection.seed, "The same seed gives the same queries and doors");
  command.Add("--workload", options.workloads, "What to time; paths by default")
      .Commas()
      .OneOf(WorkloadNames());
  const Option routes =
      command.Add("--routes", flags.routes, "Time routes across all the maps of a folder instead")
          .Needs(random);
  command.Add("--from", flags.from, "Where each of those starts")
      .Label("MAP:X,Y[,Z]")
      .Needs(routes);
  command
      .Add("--has-every-word", options.has_every_word, "They may take every link that needs words")
      .Needs(routes);
  command.Add("--profile", options.profile, "The mover, by its name in the settings").Label("NAME");
  command.Add("--settings", flags.settings_file, "Use these instead of NAME.settings.json")
      .Label("FILE");
  command
      .Add("--variant", options.variants,
           "Change each grid by one of these, or by several joined with +: " +
               absl::StrJoin(VariantNames(), ", "))
      .Commas()
      .Label("NAME");
  command.Add("--vs-plain", options.vs_plain,
              "Give each time as a multiple of that of paths on the map with no variant");
  command.Add("--no-index", options.no_index, "Build no index for auto");
  command.Add("--solver", flags.solvers, "Our solvers to time; auto by default")
      .Commas()
      .OneOf(BenchSolverNames());
  command.Add("--peer", options.peers, "A built GPPC entry to run beside them; may be repeated")
      .Label("PROGRAM");
  command
      .Add("--peer-timeout", options.peer_timeout_seconds,
           "Seconds that a peer may take to preprocess a map, or to answer a query")
      .Range(0.001, 1e6);
  command.Add("--limit", options.selection.limit, "Queries per map, spread evenly; 0 for all")
      .Range(0, 1e9)
      .Excludes(random);
  command.Add("--min-length", options.selection.min_length, "Leave out shorter paths");
  command.Add("--max-length", options.selection.max_length, "Leave out longer paths");
  command.Add("--repeat", options.repeat, "Passes to make; the fastest counts").Range(1, 1000);
  command.Add("--threads", options.threads, "Also run our solvers on this many threads at once")
      .Range(1, 256);
  command
      .Add("--target", flags.targets,
           "Fail unless our rows meet this, such as 'mean_us<100'; may be repeated")
      .Label("[NAME:]FIELD<N");
  command.Add("--json", flags.json, "Print an array of rows instead of a table");
  command.Add("--chart", flags.chart, "Draw the mean times into this SVG file").Label("FILE");
  command.Footer(
      "Every answer is checked. The exit code is 1 if one of ours is wrong, if a solver or peer\n"
      "cannot be run, or if a target is missed.\n\n"
      "Examples:\n"
      "  jerboa bench demo --random 200\n"
      "  jerboa bench den520d.map den520d.map.scen --solver astar,jps-bit-prune-pre,index\n"
      "  jerboa bench grids/ --limit 800 --repeat 3 --peer ../entry/run --chart times.svg");
  command.OnRun([&flags] { return Bench(flags); });
}

const Subcommand kBenchCommand("bench", "Time and check solvers on any map", DefineBench);

}  // namespace
}  // namespace jerboa
