#include "solvers/world/planner.h"

#include <numbers>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/queries/find_path.h"
#include "solvers/search/grid/goal_set.h"
#include "solvers/world.h"
#include "solvers/world/grid/grid_aids.h"

namespace jerboa {
namespace {

// A look-up in a cache costs about as much as a search by any other.
bool IsSlow(Solver named) {
  return (named != Solver::kAuto && named <= Solver::kJps) || named == Solver::kHpa;
}

absl::Status CheckAdmissible(const Profile& profile, Heuristic heuristic) {
  if (profile.moves == 4) return absl::OkStatus();
  if (heuristic == Heuristic::kManhattan && profile.diagonal_cost < 2) {
    return absl::InvalidArgumentError(
        "the Manhattan heuristic would overestimate: this mover takes diagonal steps for under 2");
  }
  if (heuristic == Heuristic::kEuclidean && profile.diagonal_cost < std::numbers::sqrt2) {
    return absl::InvalidArgumentError(
        "the Euclidean heuristic would overestimate: this mover takes diagonal steps for under "
        "the square root of 2");
  }
  return absl::OkStatus();
}

class GridPlanner {
 public:
  GridPlanner(const PathQuery& query, const GridLayer& layer, const LayerAids& aids, PathPlan& plan)
      : query_(query), layer_(layer), aids_(aids), plan_(plan), bar_(WhatBarsJumps(layer)) {}

  absl::Status Plan() {
    plan_.edition = (aids_.index.get() != nullptr) + 2 * (aids_.landmarks.get() != nullptr) +
                    4 * (aids_.clusters.get() != nullptr);
    if (query_.solver != Solver::kAuto) return PlanNamed();
    JERBOA_RETURN_IF_ERROR(CheckAdmissible(layer_.profile(), query_.heuristic));
    plan_.cacheable = aids_.tables == nullptr && WhatBarsJumps(layer_.base()) != nullptr;
    plan_.by_rim = HasRange(query_) && IsRimQuicker();
    if (query_.heuristic != Heuristic::kAuto) {
      plan_.hindrance = "a named heuristic";
      plan_.Add({Solver::kAStar});
    } else if (HasRange(query_) && !plan_.by_rim) {
      plan_.hindrance = bar_ != nullptr ? bar_ : "a range";
      plan_.Add(GuidedSearch());
    } else {
      PlanFastest();
    }
    plan_.solver = plan_.attempts().back().solver;
    return absl::OkStatus();
  }

 private:
  // About how far the goal is, by the longer axis, less so many cells.
  double Beyond(double cells) const {
    const Point way = query_.goal - query_.start;
    return std::max(std::abs(way.x), std::abs(way.y)) - cells * layer_.units().cell_size();
  }

  // Only A* can search for a range. But from afar, jumping to the few cells on its rim is many
  // times quicker, even after finding them.
  bool IsRimQuicker() const {
    const double range = query_.range->max;
    return bar_ == nullptr && query_.heuristic == Heuristic::kAuto && query_.other_goals.empty() &&
           range <= GoalSet::kLongestRim * layer_.units().cell_size() &&
           Beyond(16) > 3 * range + query_.snap_radius;
  }

  // A* with the strongest estimate that holds.
  Attempt GuidedSearch() const {
    const bool hold = aids_.landmarks.get() != nullptr && layer_.only_harder_than_base();
    return {Solver::kAStar, hold ? Guidance::kLandmarks : Guidance::kOpenGround};
  }

  // The quickest that sees an instance's patches.
  Attempt DirectSearch() const {
    return bar_ == nullptr ? Attempt{Solver::kJpsBitPrune} : GuidedSearch();
  }

  const char* WhatBarsTables() const {
    if (bar_ != nullptr) return bar_;
    if (layer_.rows().repainted()) return "an instance's patches";
    return aids_.tables == nullptr ? "a profile that has no jump table" : nullptr;
  }

  void PlanFastest() {
    // A look-up costs the same at any distance: about as much as this many expansions.
    constexpr uint64_t kExpansionsOfALookup = 12;
    constexpr int32_t kNearSteps = 32;
    // Expansions are neither limited nor shown by an index, and its arrival must change no outcome.
    const bool counted = query_.max_expansions > 0 || query_.trace;
    plan_.hindrance = WhatBarsTables();
    // Where patches only make things harder, the base's best way is still best if they leave it.
    const bool on_base = plan_.hindrance != nullptr;
    if (!on_base || (aids_.tables != nullptr && !counted && layer_.only_harder_than_base())) {
      if (aids_.index.get() == nullptr || counted) {
        if (!on_base) plan_.hindrance = counted ? "max_expansions or a trace" : "no index yet";
        plan_.Add({Solver::kJpsBitPrunePre, Guidance::kLandmarks, on_base});
      } else {
        if (Beyond(kNearSteps) <= 0) {
          plan_.Add(
              {Solver::kJpsBitPrunePre, Guidance::kOpenGround, on_base, kExpansionsOfALookup});
        }
        plan_.Add({Solver::kIndex, Guidance::kNone, on_base});
      }
    }
    if (on_base) plan_.Add(DirectSearch());
  }

  // What the solver that the query names cannot honour; null if nothing.
  const char* WhatBarsNamed() const {
    const Solver solver = query_.solver;
    const bool any_heuristic = query_.heuristic == Heuristic::kAuto;
    if (solver == Solver::kDijkstra || solver == Solver::kBfs) {
      return any_heuristic || query_.heuristic == Heuristic::kZero ? nullptr : "a heuristic";
    }
    if (solver == Solver::kGreedy || solver == Solver::kAStar) return nullptr;
    if (solver != Solver::kHpa && bar_ != nullptr) return bar_;
    if (HasRange(query_)) return "a range";
    if (solver == Solver::kHpa) {
      if (layer_.has_walls()) return "walls between cells";
      if (query_.max_expansions > 0) return "max_expansions";
      if (!any_heuristic) return "a named heuristic";
      return layer_.only_harder_than_base() ? nullptr
                                            : "patches that open cells or make them cheaper";
    }
    if (!any_heuristic && query_.heuristic != Heuristic::kOctile)
      return "a heuristic other than octile";
    return solver >= Solver::kJpsBitPre ? WhatBarsTables() : nullptr;
  }

  absl::Status PlanNamed() {
    const Solver solver = plan_.solver = query_.solver;
    if (const char* bar = WhatBarsNamed()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the solver ", NameOf(solver), " cannot honour ", bar, "; use auto or astar"));
    }
    if ((solver == Solver::kIndex && aids_.index.get() == nullptr) ||
        (solver == Solver::kHpa && aids_.clusters.get() == nullptr)) {
      return absl::FailedPreconditionError(
          "the map has no index: it is not built yet, passed its budget, or is turned off");
    }
    plan_.cacheable = IsSlow(solver);
    const bool by_landmarks =
        solver == Solver::kJpsBitPrunePre && query_.heuristic == Heuristic::kAuto;
    plan_.Add({solver, by_landmarks ? Guidance::kLandmarks : Guidance::kOpenGround});
    if (solver == Solver::kHpa) plan_.Add(DirectSearch());  // In case patches spoil its route.
    return solver == Solver::kAStar ? CheckAdmissible(layer_.profile(), query_.heuristic)
                                    : absl::OkStatus();
  }

  const PathQuery& query_;
  const GridLayer& layer_;
  const LayerAids& aids_;
  PathPlan& plan_;
  const char* const bar_;
};

}  // namespace

absl::Status PlanOnGrid(const PathQuery& query, const GridLayer& layer, const LayerAids& aids,
                        PathPlan& plan) {
  return GridPlanner(query, layer, aids, plan).Plan();
}

absl::Status PlanOnMesh(const PathQuery& query, PathPlan& plan) {
  const auto refuse = [](const auto&... option) {
    return absl::InvalidArgumentError(absl::StrCat("a navmesh does not take ", option...));
  };
  if (query.solver != Solver::kAuto && query.solver != Solver::kAStar) {
    return refuse("the solver ", NameOf(query.solver), "; it has astar alone");
  }
  if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kEuclidean) {
    return refuse("any heuristic but euclidean");
  }
  if (query.shape == Shape::kCells) return refuse("the shape cells, as it has none");
  if (query.range && query.range->min > 0) return refuse("range.min");
  if (HasRange(query) && query.range->needs_sight) {
    return refuse("range.needs_sight, as it holds only the ground");
  }
  plan.cacheable = IsSlow(query.solver);
  plan.Add({Solver::kAStar});
  return absl::OkStatus();
}

absl::Status PlanOnGraph(const PathQuery& query, PathPlan& plan) {
  const auto refuse = [](const auto&... what) {
    return absl::InvalidArgumentError(absl::StrCat("a graph cannot honour ", what...));
  };
  if (query.shape == Shape::kSmooth) return refuse("smoothing, as it knows of no walls");
  if (HasRange(query) && query.range->needs_sight)
    return refuse("needs_sight, as it knows of no walls");
  Guidance guidance = Guidance::kNone;
  if (query.solver == Solver::kDijkstra) {
    plan.solver = Solver::kDijkstra;
  } else if (query.solver != Solver::kAuto && query.solver != Solver::kAStar) {
    return refuse("the solver ", NameOf(query.solver), ": use astar or dijkstra");
  } else if (query.heuristic == Heuristic::kAuto) {
    guidance = Guidance::kLandmarks;
  } else if (query.heuristic == Heuristic::kEuclidean) {
    guidance = Guidance::kOpenGround;
  } else if (query.heuristic != Heuristic::kZero) {
    return refuse("a grid's heuristic: use euclidean or zero");
  }
  plan.cacheable = IsSlow(query.solver);
  plan.Add({plan.solver, guidance});
  return absl::OkStatus();
}

}  // namespace jerboa
