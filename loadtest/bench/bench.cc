#include "loadtest/bench/bench.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "loadtest/bench/peer.h"
#include "loadtest/bench/workloads.h"
#include "maps/formats/table.h"

namespace jerboa {
namespace {

struct PreparedWorld {
  std::shared_ptr<const World> world;
  double milliseconds = 0;
  absl::Status index;  // Why there is none.
};

absl::StatusOr<PreparedWorld> PrepareWorld(const Subject& subject, bool indexed,
                                           const StepProgress& progress) {
  PreparedWorld prepared;
  double nanoseconds = 0;
  JERBOA_RETURN_IF_ERROR(Timed(nanoseconds, [&] {
    JERBOA_ASSIGN_OR_RETURN(prepared.world, subject.Load());
    if (!indexed) return absl::OkStatus();
    prepared.index = prepared.world->BuildIndex({.should_stop = [&] { return !progress(0); }});
    return absl::IsCancelled(prepared.index) ? prepared.index : absl::OkStatus();
  }));
  prepared.milliseconds = nanoseconds / 1e6;
  return prepared;
}

// All the contenders on one map, a workload at a time.
class Contest {
 public:
  explicit Contest(const Subject& subject) : options_(subject.options()), subject_(subject) {}

  // The workload, like a peer below, must outlive the next Run. So must `plain`, the contest on
  // whose `paths` each solver is timed too, if there is one and the workload has no yardstick.
  void Enter(const Workload& workload, Contest* plain, const Workload* paths) {
    if (workload.plain != nullptr) {
      plain = this;
      paths = workload.plain.get();
    }
    for (const Solver solver :
         workload.takes_solver ? options_.solvers : std::vector{Solver::kAuto}) {
      for (const int threads : std::set{1, options_.threads}) {
        entrants_.push_back({{.solver = NameOf(solver), .threads = threads},
                             std::bind_front(&Contest::RunOurs, this, &workload, solver, threads)});
      }
      if (plain == nullptr || !workload.takes_solver) continue;
      entrants_.push_back({{.solver = NameOf(solver)},
                           std::bind_front(&Contest::RunOurs, plain, paths, solver, 1),
                           /*yardstick=*/true});
    }
    if (workload.rival == nullptr) return;
    entrants_.push_back({{.solver = workload.rival_name, .peer = true}, [&](const auto& progress) {
                           return TimePass(*subject_.world(), *workload.rival,
                                           PassFor(workload, Solver::kAuto, 1), progress);
                         }});
  }

  void Enter(const PeerProgram& peer, const Workload& paths) {
    const auto session = std::make_shared<std::optional<PeerSession>>();
    const auto run = [&, session](const auto& progress) -> absl::StatusOr<BenchRow> {
      if (!*session) {
        JERBOA_ASSIGN_OR_RETURN(
            *session, PeerSession::Prepare(peer, static_cast<const GridSubject&>(subject_),
                                           paths.trips, progress));
      }
      return (*session)->Run(progress);
    };
    entrants_.push_back({{.solver = peer.name, .peer = true}, run});
  }

  // The contenders take turns, so that a slow spell of the machine does not fall on one alone.
  absl::StatusOr<std::vector<BenchRow>> Run(const BenchRow& title, double done, double share) {
    std::vector<BenchRow> rows(entrants_.size());
    const double step = share / static_cast<double>(rows.size() * options_.repeat);
    for (size_t turn = 0; turn < rows.size() * options_.repeat; ++turn) {
      const Entrant& entrant = entrants_[turn % rows.size()];
      BenchRow& row = rows[turn % rows.size()];
      if (!row.error.empty()) continue;
      const std::string label = absl::StrCat(title.map, " ", entrant.name.solver);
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
      row.map = title.map;
      row.variant = title.variant;
      row.workload = title.workload;
      row.solver = entrant.name.solver;
      row.peer = entrant.name.peer;
      if (row.peer) row.ran.clear();
      row.threads = entrant.name.threads;
    }
    rows = FoldYardsticks(std::move(rows));
    entrants_.clear();
    CompareRows(rows);
    return rows;
  }

 private:
  struct Entrant {
    BenchRow name;
    std::function<absl::StatusOr<BenchRow>(const StepProgress&)> run;
    bool yardstick = false;  // For the entrants of the same solver. It gets no row.
  };

  std::vector<BenchRow> FoldYardsticks(std::vector<BenchRow> all) const {
    std::vector<BenchRow> rows;
    for (size_t i = 0; i < all.size(); ++i) {
      if (!entrants_[i].yardstick) {
        rows.push_back(std::move(all[i]));
        continue;
      }
      const BenchRow& plain = all[i];
      BenchRow& row = *std::ranges::find(rows, plain.solver, &BenchRow::solver);
      if (row.error.empty() && plain.error.empty()) row.times_plain = row.mean_us / plain.mean_us;
      if (row.wrong > 0 || plain.wrong == 0) continue;
      row.wrong = plain.wrong;
      row.first_wrong = "in the plain case, " + plain.first_wrong;
    }
    return rows;
  }

  PassOptions PassFor(const Workload& workload, Solver solver, int threads) const {
    const bool as_a_peer = options_.selection.random == 0 || !options_.peers.empty();
    return {solver, threads, as_a_peer && workload.takes_solver, options_.allocated_bytes};
  }

  absl::StatusOr<BenchRow> RunOurs(const Workload* workload, Solver solver, int threads,
                                   const StepProgress& progress) {
    // The other solvers get a world of their own, which an index can neither help nor burden.
    const bool indexed = solver == Solver::kIndex || solver == Solver::kHpa ||
                         (solver == Solver::kAuto && workload->takes_solver && !options_.no_index);
    PreparedWorld& prepared = indexed ? indexed_ : plain_;
    // Loading is as noisy as searching, but an index takes too long to build again.
    for (int left = prepared.world != nullptr ? 0
                    : indexed                 ? 1
                                              : options_.repeat;
         left > 0; --left) {
      JERBOA_ASSIGN_OR_RETURN(auto fresh, PrepareWorld(subject_, indexed, progress));
      if (!prepared.world || fresh.milliseconds < prepared.milliseconds)
        prepared = std::move(fresh);
    }
    if (solver == Solver::kIndex) JERBOA_RETURN_IF_ERROR(prepared.index);
    const World& world = *prepared.world;
    JERBOA_ASSIGN_OR_RETURN(
        BenchRow row, TimePass(world, *workload, PassFor(*workload, solver, threads), progress));
    row.bake_ms = subject_.bake_ms();
    row.preprocess_ms = prepared.milliseconds;
    row.map_bytes = static_cast<int64_t>(world.Bytes() + world.IndexBytes());
    if (const size_t cells = subject_.free_cells(); cells > 0) {
      row.bytes_per_free_cell = static_cast<double>(row.map_bytes) / static_cast<double>(cells);
    }
    return row;
  }

  const BenchOptions& options_;
  const Subject& subject_;
  std::vector<Entrant> entrants_;
  PreparedWorld plain_;
  PreparedWorld indexed_;
};

// A map with no variant and its paths, kept while its variants are measured against them.
struct PlainCase {
  // Leaves no contest if the map has no such paths.
  absl::Status TurnTo(const ListedMap& map, const BenchOptions& options) {
    if (std::exchange(file, map.source.file) == map.source.file) return absl::OkStatus();
    contest.reset();
    subject = Subject::Open(map.Plain(), options);
    auto made = subject.ok() ? MakeWorkload("paths", **subject) : subject.status();
    if (absl::IsNotFound(made.status())) return absl::OkStatus();
    JERBOA_ASSIGN_OR_RETURN(paths, std::move(made));
    contest = std::make_unique<Contest>(**subject);
    return absl::OkStatus();
  }

  std::string file;
  absl::StatusOr<std::unique_ptr<Subject>> subject;
  Workload paths;
  std::unique_ptr<Contest> contest;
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

// Reads every scenario before anything is timed, and passes over those with no query to run.
absl::StatusOr<std::vector<ListedMap>> ChooseMaps(const BenchOptions& options) {
  JERBOA_ASSIGN_OR_RETURN(std::vector<ListedMap> found, ListMaps(options));
  if (options.selection.random > 0) return found;
  std::vector<ListedMap> chosen;
  for (const ListedMap& map : found) {
    if (!options.progress(map.name, 0)) return absl::CancelledError("interrupted");
    JERBOA_ASSIGN_OR_RETURN(const GridData grid, ReadMap<GridData>(map.source));
    JERBOA_ASSIGN_OR_RETURN(const auto queries, ReadScenarioOf(map, grid, options.selection));
    if (!queries.empty()) chosen.push_back(map);
  }
  if (chosen.empty()) return absl::InvalidArgumentError("no query has a length in that range");
  return chosen;
}

}  // namespace

absl::StatusOr<std::vector<BenchRow>> RunBench(const BenchOptions& options) {
  JERBOA_ASSIGN_OR_RETURN(const auto peers, FindPeers(options.peers));
  JERBOA_ASSIGN_OR_RETURN(const std::vector<ListedMap> chosen, ChooseMaps(options));
  const auto is_grid = [](const ListedMap& map) {
    return FormatOf(map.source.file).kind == MapKind::kGrid;
  };
  if (!peers.empty() && (std::ranges::none_of(chosen, is_grid) ||
                         std::ranges::count(options.workloads, "paths") == 0)) {
    return absl::InvalidArgumentError("a peer runs only the workload paths, on grids");
  }

  std::vector<BenchRow> rows;
  const double share = 1.0 / static_cast<double>(chosen.size() * options.workloads.size());
  int turn = 0;
  PlainCase plain;
  for (const ListedMap& map : chosen) {
    if (options.vs_plain) JERBOA_RETURN_IF_ERROR(plain.TurnTo(map, options));
    const auto subject = Subject::Open(map, options);
    std::optional<Contest> contest;
    if (subject.ok()) contest.emplace(**subject);
    for (const std::string& name : options.workloads) {
      const double done = share * turn++;
      BenchRow title{.map = map.name, .variant = map.variant, .workload = name};
      const auto workload = subject.ok() ? MakeWorkload(name, **subject) : subject.status();
      if (absl::IsNotFound(workload.status())) {
        title.error = std::string(workload.status().message());
        rows.push_back(title);
        continue;
      }
      JERBOA_RETURN_IF_ERROR(workload.status());
      contest->Enter(*workload, plain.contest.get(), &plain.paths);
      for (const PeerProgram& peer : peers) {
        if (is_grid(map) && name == "paths") contest->Enter(peer, *workload);
      }
      JERBOA_ASSIGN_OR_RETURN(const auto results, contest->Run(title, done, share));
      rows.insert(rows.end(), results.begin(), results.end());
    }
  }
  if (!rows.empty() && std::ranges::all_of(rows, &std::string::empty, &BenchRow::solver)) {
    return absl::NotFoundError(absl::StrCat(rows[0].map, ": ", rows[0].error));
  }
  if (chosen.size() > 1) {
    const std::vector<BenchRow> summaries = SummariseRows(rows);
    rows.insert(rows.end(), summaries.begin(), summaries.end());
  }
  return rows;
}

absl::Status BenchVerdict(const std::vector<BenchRow>& rows) {
  for (const BenchRow& row : rows) {
    const std::string who = absl::StrCat(row.Contender(), " on ", row.map, ": ");
    if (row.fatal) return absl::FailedPreconditionError(who + row.error);
    if (row.peer || row.wrong == 0) continue;
    return absl::InternalError(absl::StrCat(who, row.wrong, " of ", row.queries,
                                            " answers are wrong; first ", row.first_wrong));
  }
  return absl::OkStatus();
}

}  // namespace jerboa
