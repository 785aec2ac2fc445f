#include "solvers/world/grid/solver_choice.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/index/cluster_search.h"
#include "solvers/index/index_search.h"
#include "solvers/index/landmark_guide.h"
#include "solvers/jps/jump_search.h"
#include "solvers/search/grid/cell_search.h"
#include "solvers/world.h"

namespace jerboa {
namespace {

absl::Status CannotHonour(Solver solver, const char* what) {
  return absl::InvalidArgumentError(
      absl::StrCat("the solver ", NameOf(solver), " cannot honour ", what, "; use auto or astar"));
}

absl::Status NotBuilt() {
  return absl::FailedPreconditionError(
      "the map has no index: it is not built yet, passed its budget, or is turned off");
}

absl::Status CheckCanUseClusters(const PathQuery& query, const GridLayer& layer,
                                 const LayerAids& aids) {
  if (HasRange(query)) return CannotHonour(query.solver, "a range");
  if (query.max_expansions > 0) return CannotHonour(query.solver, "max_expansions");
  if (query.heuristic != Heuristic::kAuto) return CannotHonour(query.solver, "a named heuristic");
  if (!layer.only_harder_than_base()) {
    return CannotHonour(query.solver, "patches that open cells or make them cheaper");
  }
  return aids.clusters.get() != nullptr ? absl::OkStatus() : NotBuilt();
}

absl::Status CheckCanJump(const PathQuery& query, const GridLayer& layer) {
  if (!layer.uniform()) return CannotHonour(query.solver, "terrain costs");
  if (!layer.links().empty()) return CannotHonour(query.solver, "links");
  if (!layer.jumpable()) return CannotHonour(query.solver, "this profile's way of moving");
  if (HasRange(query)) return CannotHonour(query.solver, "a range");
  if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kOctile) {
    return CannotHonour(query.solver, "a heuristic other than octile");
  }
  return absl::OkStatus();
}

absl::Status CheckHasTables(const PathQuery& query, const GridLayer& layer, const LayerAids& aids) {
  JERBOA_RETURN_IF_ERROR(CheckCanJump(query, layer));
  if (layer.rows().repainted()) return CannotHonour(query.solver, "an instance's patches");
  if (aids.tables == nullptr) return CannotHonour(query.solver, "a profile that has no jump table");
  return absl::OkStatus();
}

absl::Status CheckNamedSolver(const PathQuery& query, const GridLayer& layer,
                              const LayerAids& aids) {
  switch (query.solver) {
    case Solver::kDijkstra:
    case Solver::kBfs:
      if (query.heuristic == Heuristic::kAuto || query.heuristic == Heuristic::kZero) break;
      return CannotHonour(query.solver, "a heuristic");
    case Solver::kAuto:
    case Solver::kGreedy:
      break;
    case Solver::kAStar:
      return CheckAdmissible(layer.profile(), query.heuristic);
    case Solver::kJps:
    case Solver::kJpsBit:
    case Solver::kJpsBitPrune:
      return CheckCanJump(query, layer);
    case Solver::kJpsBitPre:
    case Solver::kJpsBitPrunePre:
      return CheckHasTables(query, layer, aids);
    case Solver::kIndex:
      JERBOA_RETURN_IF_ERROR(CheckHasTables(query, layer, aids));
      if (aids.index.get() != nullptr) break;
      return NotBuilt();
    case Solver::kHpa:
      return CheckCanUseClusters(query, layer, aids);
  }
  return absl::OkStatus();
}

SearchResult RunExactly(const PathQuery& query, const GridSearch& search, const LayerAids& aids,
                        Solver solver) {
  switch (solver) {
    case Solver::kJps:
    case Solver::kJpsBit:
    case Solver::kJpsBitPrune:
      return SearchByScans(search, solver);
    case Solver::kJpsBitPre:
    case Solver::kJpsBitPrunePre:
      return SearchByTable(search, solver, *aids.tables, query.heuristic == Heuristic::kAuto);
    case Solver::kIndex:
      return SearchIndex(search, *aids.tables, *aids.index.get());
    default:
      return SearchCells(search, solver, query.heuristic);
  }
}

// A* with the strongest estimate that holds. A named `astar` or heuristic gets what it names.
SearchResult RunGuided(const GridSearch& search, const LayerAids& aids) {
  const Landmarks* const landmarks = aids.landmarks.get();
  if (landmarks == nullptr || !search.layer.only_harder_than_base()) {
    return SearchCells(search, Solver::kAStar, Heuristic::kAuto);
  }
  return SearchWithLandmarks(search, *landmarks);
}

// HPA, or an exact search where patches have spoilt its route.
SearchResult RunClusters(const GridSearch& search, const LayerAids& aids, Solver& solver) {
  const SearchResult result = SearchClusters(search, *aids.clusters.get(), aids.landmarks.get());
  if (result.end != SearchEnd::kExhausted) return result;
  solver = search.layer.jumpable() ? Solver::kJpsBitPrune : Solver::kAStar;
  return solver == Solver::kAStar ? RunGuided(search, aids) : SearchByScans(search, solver);
}

// The quicker of JPS+ and the index, on a layer that the tables hold for.
SearchResult RunPrecomputed(const PathQuery& query, const GridSearch& search, const LayerAids& aids,
                            Solver& solver) {
  // A lookup costs the same at any distance: about as much as this many expansions.
  constexpr uint64_t kExpansionsOfALookup = 12;
  constexpr int32_t kNearSteps = 32;
  solver = Solver::kJpsBitPrunePre;
  // Expansions are neither limited nor shown by an index, and its arrival must change no outcome.
  if (aids.index.get() == nullptr || query.max_expansions > 0 || query.trace) {
    return RunExactly(query, search, aids, solver);
  }
  if (StepsBetween(search.start, search.goals.goals()[0].cell) <= kNearSteps) {
    GridSearch brief = search;
    brief.max_expansions = kExpansionsOfALookup;
    brief.keep_best = false;
    const SearchResult result = SearchByTable(brief, solver, *aids.tables, false);
    if (result.end == SearchEnd::kGoal) return result;
  }
  solver = Solver::kIndex;
  return RunExactly(query, search, aids, solver);
}

// Where patches only make things harder, the base's best way is still best if they leave it alone.
std::optional<SearchResult> BorrowFromBase(const PathQuery& query, const GridSearch& search,
                                           const LayerAids& aids, Solver& solver) {
  const GridLayer& layer = search.layer;
  if (query.max_expansions > 0 || query.trace || !layer.only_harder_than_base())
    return std::nullopt;
  Solver used = solver;
  const SearchResult result = RunPrecomputed(
      query, {layer.base(), search.start, search.goals, search.workspace, search.way}, aids, used);
  const auto costs_the_same = [&] {
    return CostOf(layer, search.way) <= CostOf(layer.base(), search.way) * (1 + 1e-12);
  };
  if (result.end == SearchEnd::kStopped ||
      (result.end == SearchEnd::kGoal && IsWalkable(layer, search.way) && costs_the_same())) {
    solver = used;
    return result;
  }
  search.way.clear();
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Solver> ChooseSolver(const PathQuery& query, const GridLayer& layer,
                                    const LayerAids& aids) {
  if (query.solver != Solver::kAuto) {
    JERBOA_RETURN_IF_ERROR(CheckNamedSolver(query, layer, aids));
    return query.solver;
  }
  if (!layer.jumpable() || HasRange(query) || query.heuristic != Heuristic::kAuto) {
    JERBOA_RETURN_IF_ERROR(CheckAdmissible(layer.profile(), query.heuristic));
    return Solver::kAStar;
  }
  if (aids.tables == nullptr || layer.rows().repainted()) return Solver::kJpsBitPrune;
  return Solver::kJpsBitPrunePre;
}

SearchResult RunSolver(const PathQuery& query, const GridSearch& search, const LayerAids& aids,
                       Solver& solver) {
  if (query.solver == Solver::kAuto && query.heuristic == Heuristic::kAuto &&
      aids.tables != nullptr && !search.goals.range()) {
    if (search.layer.jumpable() && !search.layer.rows().repainted()) {
      return RunPrecomputed(query, search, aids, solver);
    }
    if (const auto result = BorrowFromBase(query, search, aids, solver)) return *result;
  }
  if (solver == Solver::kHpa) return RunClusters(search, aids, solver);
  if (solver == Solver::kAStar && query.solver == Solver::kAuto &&
      query.heuristic == Heuristic::kAuto) {
    return RunGuided(search, aids);
  }
  return RunExactly(query, search, aids, solver);
}

}  // namespace jerboa
