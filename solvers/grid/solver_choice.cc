#include "solvers/grid/solver_choice.h"

#include "absl/strings/str_cat.h"
#include "maps/status_macros.h"
#include "solvers/grid/cell_search.h"
#include "solvers/grid/jump_search.h"
#include "solvers/world.h"

namespace jerboa {
namespace {

bool HasRange(const PathQuery& query) { return query.range && query.range->max > 0; }

absl::Status CannotHonour(Solver solver, const char* what) {
  return absl::InvalidArgumentError(
      absl::StrCat("the solver ", NameOf(solver), " cannot honour ", what, "; use auto or astar"));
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
      return absl::FailedPreconditionError("the map has no index");
    case Solver::kHpa:
      return absl::FailedPreconditionError("the map has no index");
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
    default:
      return SearchCells(search, solver, query.heuristic);
  }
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
  return RunExactly(query, search, aids, solver);
}

}  // namespace jerboa
