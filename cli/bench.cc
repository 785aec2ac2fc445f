#include "loadtest/bench/bench.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "base/status_macros.h"
#include "cli/command.h"
#include "loadtest/bench/report.h"
#include "loadtest/bench/scratch.h"
#include "solvers/world.h"

namespace jerboa {
namespace {

struct BenchFlags {
  BenchOptions options;
  std::vector<std::string> solvers = {"auto"};
  std::string chart;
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
  for (int i = 0; i <= static_cast<int>(Solver::kHpa); ++i) {
    names.emplace_back(NameOf(static_cast<Solver>(i)));
  }
  names.emplace_back("all");
  return names;
}

absl::StatusOr<std::vector<BenchRow>> MeasureWithProgress(const BenchFlags& flags) {
  BenchOptions options = flags.options;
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
  return RunBench(options);
}

absl::Status Bench(const BenchFlags& flags) {
  JERBOA_ASSIGN_OR_RETURN(const std::vector<BenchRow> rows, MeasureWithProgress(flags));
  std::fputs((flags.json ? BenchJson(rows) : BenchTable(rows)).c_str(), stdout);
  std::fflush(stdout);
  if (!flags.chart.empty()) JERBOA_RETURN_IF_ERROR(WriteBenchFile(flags.chart, BenchChart(rows)));
  return BenchVerdict(rows);
}

void DefineBench(Command& command) {
  auto& flags = command.Make<BenchFlags>();
  BenchOptions& options = flags.options;
  command.Add("map", options.maps, "A grid map, or a folder of them").Required();
  command.Add("scenario", options.scenarios,
              "A Moving AI .scen file, or a folder of them; by default NAME.map.scen by each map");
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
      .Range(0, 1e9);
  command.Add("--min-length", options.selection.min_length, "Leave out shorter paths");
  command.Add("--max-length", options.selection.max_length, "Leave out longer paths");
  command.Add("--repeat", options.repeat, "Passes to make; the fastest counts").Range(1, 1000);
  command.Add("--threads", options.threads, "Also run our solvers on this many threads at once")
      .Range(1, 256);
  command.Add("--json", flags.json, "Print an array of rows instead of a table");
  command.Add("--chart", flags.chart, "Draw the mean times into this SVG file").Label("FILE");
  command.Footer(
      "Every path is walked again and held to the scenario's length. The exit code is 1 if one of\n"
      "our answers is wrong, or if a solver or peer cannot be run.\n\n"
      "Examples:\n"
      "  jerboa bench den520d.map den520d.map.scen --solver astar,jps-bit-prune-pre,index\n"
      "  jerboa bench grids/ --limit 800 --repeat 3 --peer ../entry/run --chart times.svg");
  command.OnRun([&flags] { return Bench(flags); });
}

const Subcommand kBenchCommand("bench", "Time and check solvers on Moving AI scenarios",
                               DefineBench);

}  // namespace
}  // namespace jerboa
