#include "loadtest/bench/bench.h"

#include <algorithm>
#include <chrono>
#include <optional>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/bench/peer.h"
#include "loadtest/bench/timed_pass.h"
#include "solvers/load/load_world.h"

namespace jerboa {
namespace {

struct PreparedWorld {
  std::shared_ptr<const World> world;
  double milliseconds = 0;
  absl::Status index;  // Why there is none.
};

absl::StatusOr<PreparedWorld> PrepareWorld(const MapSource& source, bool indexed,
                                           const StepProgress& progress) {
  using std::chrono::steady_clock;
  const auto began = steady_clock::now();
  PreparedWorld prepared;
  JERBOA_ASSIGN_OR_RETURN(prepared.world, ReadWorld(source));
  if (indexed) {
    prepared.index = prepared.world->BuildIndex({.should_stop = [&] { return !progress(0); }});
    if (absl::IsCancelled(prepared.index)) return prepared.index;
  }
  prepared.milliseconds =
      std::chrono::duration<double, std::milli>(steady_clock::now() - began).count();
  return prepared;
}

// All the contenders on one map.
class Contest {
 public:
  Contest(const BenchOptions& options, const Workload& workload)
      : options_(options), workload_(workload) {}

  void Enter(Solver solver, int threads) {
    entrants_.push_back({{.solver = NameOf(solver), .threads = threads},
                         [this, solver, threads](const StepProgress& progress) {
                           return RunOurs(solver, threads, progress);
                         }});
  }

  void Enter(const PeerProgram& peer) {
    const auto session = std::make_shared<std::optional<PeerSession>>();
    const auto run = [this, &peer, session](const auto& progress) -> absl::StatusOr<BenchRow> {
      if (!*session) {
        JERBOA_ASSIGN_OR_RETURN(
            *session,
            PeerSession::Prepare(peer, workload_, options_.peer_timeout_seconds, progress));
      }
      return (*session)->Run(progress);
    };
    entrants_.push_back({{.solver = peer.name, .peer = true}, run});
  }

  // The contenders take turns, so that a slow spell of the machine does not fall on one alone.
  absl::StatusOr<std::vector<BenchRow>> Run(const std::string& map, double done, double share) {
    std::vector<BenchRow> rows(entrants_.size());
    const double step = share / static_cast<double>(rows.size() * options_.repeat);
    for (size_t turn = 0; turn < rows.size() * options_.repeat; ++turn) {
      const Entrant& entrant = entrants_[turn % rows.size()];
      BenchRow& row = rows[turn % rows.size()];
      if (!row.error.empty()) continue;
      const std::string label = absl::StrCat(map, " ", entrant.name.solver);
      auto pass = entrant.run(
          [&](double part) { return options_.progress(label, done + step * (turn + part)); });
      if (absl::IsCancelled(pass.status())) return pass.status();
      if (pass.ok()) {
        KeepBest(*std::move(pass), row);
      } else {
        row.error = std::string(pass.status().message());
        row.fatal =
            entrant.name.peer ? !absl::IsDeadlineExceeded(pass.status()) : !options_.skip_refusals;
      }
      row.map = map;
      row.solver = entrant.name.solver;
      row.peer = entrant.name.peer;
      row.threads = entrant.name.threads;
    }
    CompareRows(rows);
    return rows;
  }

 private:
  struct Entrant {
    BenchRow name;
    std::function<absl::StatusOr<BenchRow>(const StepProgress&)> run;
  };

  absl::StatusOr<BenchRow> RunOurs(Solver solver, int threads, const StepProgress& progress) {
    // The other solvers get a world of their own, which an index can neither help nor burden.
    const bool indexed =
        solver == Solver::kIndex || solver == Solver::kHpa || solver == Solver::kAuto;
    PreparedWorld& prepared = indexed ? indexed_ : plain_;
    // Loading is as noisy as searching, but an index takes too long to build again.
    for (int left = prepared.world != nullptr ? 0
                    : indexed                 ? 1
                                              : options_.repeat;
         left > 0; --left) {
      JERBOA_ASSIGN_OR_RETURN(auto fresh, PrepareWorld(workload_.source, indexed, progress));
      if (!prepared.world || fresh.milliseconds < prepared.milliseconds)
        prepared = std::move(fresh);
    }
    if (solver == Solver::kIndex) JERBOA_RETURN_IF_ERROR(prepared.index);
    const World& world = *prepared.world;
    JERBOA_ASSIGN_OR_RETURN(BenchRow row, TimeSolver(world, solver, workload_, threads, progress));
    row.preprocess_ms = prepared.milliseconds;
    row.map_bytes = static_cast<int64_t>(world.Bytes() + world.IndexBytes());
    return row;
  }

  const BenchOptions& options_;
  const Workload& workload_;
  std::vector<Entrant> entrants_;
  PreparedWorld plain_;
  PreparedWorld indexed_;
};

absl::StatusOr<std::vector<PeerProgram>> FindPeers(const std::vector<std::string>& paths) {
  std::vector<PeerProgram> peers;
  for (const std::string& path : paths) {
    JERBOA_ASSIGN_OR_RETURN(PeerProgram peer, FindPeer(path));
    if (std::ranges::count(peers, peer.name, &PeerProgram::name) > 0) peer.name = peer.program;
    peers.push_back(std::move(peer));
  }
  return peers;
}

}  // namespace

absl::StatusOr<std::vector<BenchRow>> RunBench(const BenchOptions& options) {
  JERBOA_ASSIGN_OR_RETURN(const auto peers, FindPeers(options.peers));
  JERBOA_ASSIGN_OR_RETURN(const auto found, FindWorkloads(options.maps, options.scenarios));
  std::vector<WorkloadFiles> chosen;
  for (const WorkloadFiles& files : found) {
    if (!options.progress(files.name, 0)) return absl::CancelledError("interrupted");
    JERBOA_ASSIGN_OR_RETURN(const Workload workload, ReadWorkload(files, options.selection));
    if (!workload.queries.empty()) chosen.push_back(files);
  }
  if (chosen.empty()) return absl::InvalidArgumentError("no query has a length in that range");

  std::vector<BenchRow> rows;
  const double share = 1.0 / static_cast<double>(chosen.size());
  for (size_t i = 0; i < chosen.size(); ++i) {
    JERBOA_ASSIGN_OR_RETURN(const Workload workload, ReadWorkload(chosen[i], options.selection));
    Contest contest(options, workload);
    for (const Solver solver : options.solvers) {
      contest.Enter(solver, 1);
      if (options.threads > 1) contest.Enter(solver, options.threads);
    }
    for (const PeerProgram& peer : peers) contest.Enter(peer);
    JERBOA_ASSIGN_OR_RETURN(const auto results, contest.Run(chosen[i].name, share * i, share));
    rows.insert(rows.end(), results.begin(), results.end());
  }
  if (chosen.size() > 1) {
    const std::vector<BenchRow> summaries = SummariseRows(rows);
    rows.insert(rows.end(), summaries.begin(), summaries.end());
  }
  return rows;
}

absl::Status BenchVerdict(const std::vector<BenchRow>& rows) {
  for (const BenchRow& row : rows) {
    const std::string who = absl::StrCat(row.solver, " on ", row.map, ": ");
    if (row.fatal) return absl::FailedPreconditionError(who + row.error);
    if (row.peer || row.wrong == 0) continue;
    return absl::InternalError(absl::StrCat(who, row.wrong, " of ", row.queries,
                                            " answers are wrong; first ", row.first_wrong));
  }
  return absl::OkStatus();
}

}  // namespace jerboa
