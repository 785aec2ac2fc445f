#include "solvers/world/planner.h"

#include <numbers>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/queries/find_path.h"
#include "solvers/search/crowd.h"
#include "solvers/search/grid/goal_set.h"
#include "solvers/search/grid/range_area.h"
#include "solvers/world.h"
#include "solvers/world/grid/grid_aids.h"

namespace jerboa {
namespace {

// A look-up in a cache costs about as much as a search by any other.
bool IsSlow(Solver named) { return named != Solver::kAuto && named <= Solver::kJps; }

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

constexpr char kPatches[] = "an instance's patches";

// Expansions are neither limited nor shown by an index, so such a query is always searched.
bool IsCounted(const PathQuery& query) { return query.max_expansions > 0 || query.trace; }
constexpr char kCounted[] = "max_expansions or a trace";

absl::Status NoIndex() {
  return absl::FailedPreconditionError(
      "the map has no index: it is not built yet, passed its budget, or is turned off");
}

class GridPlanner {
 public:
  GridPlanner(const PathQuery& query, const GridLayer& layer, const LayerAids& aids, PathPlan& plan)
      : query_(query),
        layer_(layer),
        plan_(plan),
        has_labels_(aids.index.get() != nullptr),
        has_hierarchy_(aids.hierarchy.get() != nullptr),
        has_landmarks_(aids.landmarks.get() != nullptr),
        has_locked_links_(aids.locked.get() != nullptr),
        tables_(has_hierarchy_ || layer.has_keys() ? nullptr : aids.tables.get()),
        bar_(WhatBarsJumps(layer)),
        scans_(MayScan(layer)),
        as_base_(IsAsItsBase(layer)) {}

  absl::Status Plan() {
    plan_.edition = (has_labels_ || has_hierarchy_ || has_landmarks_) + has_locked_links_;
    if (IsHindered(query_)) PlanHindrance();
    if (query_.solver != Solver::kAuto && query_.solver != Solver::kHpa) return PlanNamed();
    JERBOA_RETURN_IF_ERROR(CheckAdmissible(layer_.profile(), query_.heuristic));
    plan_.cacheable =
        !(has_labels_ && as_base_ && !IsCounted(query_)) && !ScansSuffice(layer_.base());
    if (query_.heuristic != Heuristic::kAuto) {
      plan_.Add({.note = "a named heuristic"});
    } else if ((has_labels_ || has_hierarchy_) && !IsCounted(query_)) {
      if (query_.solver == Solver::kAuto) TryNearby();
      LookUp();
    } else {
      Search(has_labels_ || has_hierarchy_ ? kCounted : WhyNoIndex());
    }
    // HPA is another name for the index, by which its callers expect to be answered.
    plan_.solver = query_.solver == Solver::kHpa ? Solver::kHpa : plan_.attempts().back().solver;
    return absl::OkStatus();
  }

 private:
  // A query pays for the areas and bodies on its way, and for no others.
  void PlanHindrance() {
    const bool named = query_.solver != Solver::kAuto && query_.solver < Solver::kIndex;
    // With them, a goal that loses may snap elsewhere and win.
    const bool rivals_snap = query_.snap_radius > 0 && !query_.other_goals.empty();
    plan_.hopes_for_clear_way = !named && !IsCounted(query_) && !rivals_snap;
    if (!plan_.hopes_for_clear_way || query_.shape == Shape::kSmooth) return;
    const double range = HasRange(query_) ? query_.range->max : 0;
    // What comes after is jumps among walls, but a much slower search among tolls.
    const bool tolled = query_.crowd != nullptr && query_.crowd->cost() > 0;
    if (Beyond(32) <= range + query_.snap_radius) plan_.near_expansions = tolled ? 4096 : 768;
    plan_.weaves = query_.crowd != nullptr && scans_ && range == 0 && query_.other_goals.empty() &&
                   Beyond(24) <= 0;
  }

  const char* WhyNoIndex() const {
    if (has_landmarks_) return "too large for an index";
    return IsCounted(query_) ? kCounted : "no index yet";
  }

  // About how far the goal is, by the longer axis, less so many cells.
  double Beyond(double cells) const {
    const Point way = query_.goal - query_.start;
    if (layer_.units().has_floors() && std::abs(way.z) >= 1) return kNowhere;
    return std::max(std::abs(way.x), std::abs(way.y)) - cells * layer_.units().cell_size();
  }

  // Jumps cannot look for a range. But from afar, jumping to the few cells on its rim is many times
  // quicker than A*, even after finding them.
  bool SuitsJumps() const {
    constexpr double kLongestRim = 16;
    if (!HasRange(query_)) return true;
    const double range = query_.range->max;
    return bar_ == nullptr && query_.other_goals.empty() &&
           range <= kLongestRim * layer_.units().cell_size() &&
           Beyond(16) > 3 * range + query_.snap_radius;
  }

  // A look-up costs much the same at any distance, so a short search may be the quicker.
  void TryNearby() {
    if (!query_.other_goals.empty() || !layer_.links().empty()) return;
    if (NeedsSight()) {
      // The index casts a ray from each cell in range, which takes as long as a few expansions.
      const double cells =
          std::min(query_.range->max / layer_.units().cell_size(), RangeArea::kLongestSight);
      if (Beyond(4) <= 2 * query_.range->max)
        plan_.Add({.max_expansions = static_cast<uint64_t>(16 + cells * cells / 2)});
    } else if (HasRange(query_)) {
      if (has_labels_ && Beyond(4) <= query_.range->max) plan_.Add({.max_expansions = 16});
    } else if (scans_ && as_base_) {
      // Scans miss the cache less than the table does, unless lines are long. Pruning would look
      // far down diagonals that lead nowhere.
      const bool narrow = std::max(layer_.width(), layer_.height()) <= 1024;
      if (Beyond(15) <= 0 && (tables_ != nullptr || has_hierarchy_))
        plan_.Add({narrow || has_hierarchy_ ? Solver::kJpsBit : Solver::kJpsBitPre,
                   Guidance::kOpenGround, false, 32});
    } else if (scans_ && Beyond(32) <= 0) {
      plan_.Add({Solver::kJpsBitPrune, Guidance::kOpenGround, false, 128});
    }
  }

  bool NeedsSight() const { return HasRange(query_) && query_.range->needs_sight; }

  // Why finding the cells at which a range can be entered would take longer than a search.
  const char* WhatMakesRangesDear() const {
    constexpr double kLongestRims = 4096;  // For the hierarchy, which cannot rule goals out.
    const double cells = HasRange(query_) ? query_.range->max / layer_.units().cell_size() : 0;
    if (NeedsSight() && cells > RangeArea::kLongestSight) return "sight over a long range";
    const double goals = 1.0 + query_.other_goals.size();
    const bool too_many = goals > 1 && (has_hierarchy_ || NeedsSight()) &&
                          goals * cells * (NeedsSight() ? cells / 16 : 1) > kLongestRims;
    return too_many ? "many wide ranges" : nullptr;
  }

  // A patch that only hinders walking may still open sight.
  bool MayBorrowFromBase() const { return layer_.only_harder_than_base() && !NeedsSight(); }

  void LookUp() {
    if (const char* why = WhatMakesRangesDear()) return SearchDirectly(why);
    if (layer_.has_keys()) {
      if (has_locked_links_ && (MayBorrowFromBase() || !layer_.MayDifferIn(layer_.bounds())))
        plan_.Add({Solver::kIndex, Guidance::kNone, true});
      return SearchDirectly("links that need words");
    }
    // Bodies that turn a short way aside stand too thick for the index to be of use.
    if (query_.crowd != nullptr && !as_base_ && scans_ && !HasRange(query_) && Beyond(32) <= 0 &&
        query_.other_goals.empty()) {
      return SearchDirectly(kHindranceNote);
    }
    if (has_labels_ || as_base_) {
      plan_.Add({Solver::kIndex, as_base_ ? Guidance::kNone : Guidance::kIndex});
    } else if (MayBorrowFromBase()) {
      plan_.Add({Solver::kIndex, Guidance::kNone, true});
    }
    if (!as_base_) SearchDirectly(kPatches);
  }

  void Search(const char* why) {
    if (tables_ != nullptr && SuitsJumps()) {
      if (as_base_)
        return plan_.Add({Solver::kJpsBitPrunePre, Guidance::kLandmarks, false, 0, why});
      // Where patches only make things harder, the base's best way is still best if they leave it.
      if (!IsCounted(query_) && MayBorrowFromBase())
        plan_.Add({Solver::kJpsBitPrunePre, Guidance::kLandmarks, true, 0, why});
      // With links or terrain the only other search is A*, which needs far more expansions.
      if (has_labels_ && bar_ != nullptr && !query_.trace) {
        plan_.Add({Solver::kJpsBitPrunePre, Guidance::kLandmarks, true, 0, why});
        plan_.Add({Solver::kIndex, Guidance::kIndex, false, 0, why, true});
      }
    }
    SearchDirectly(why);
  }

  // The quickest that sees an instance's patches.
  void SearchDirectly(const char* why) {
    Attempt attempt{.note = why};
    if (scans_ && SuitsJumps() && (bar_ == nullptr || !IsCounted(query_))) {
      plan_.Add({.solver = Solver::kJpsBitPrune, .note = why});
      if (bar_ == nullptr) return;
    }
    if (layer_.has_keys()) {
      attempt.guidance = Guidance::kOpenGround;  // The others know of no link that needs words.
    } else if (has_hierarchy_ && WhatMakesRangesDear() == nullptr) {
      attempt.guidance = Guidance::kIndex;
    } else if (has_landmarks_ && layer_.only_harder_than_base()) {
      attempt.guidance = Guidance::kLandmarks;
    }
    plan_.Add(attempt);
  }

  // What the solver that the query names cannot honour; null if nothing.
  const char* WhatBarsNamed() const {
    const Solver solver = query_.solver;
    const bool any_heuristic = query_.heuristic == Heuristic::kAuto;
    if (solver == Solver::kDijkstra || solver == Solver::kBfs) {
      return any_heuristic || query_.heuristic == Heuristic::kZero ? nullptr : "a heuristic";
    }
    if (solver == Solver::kGreedy || solver == Solver::kAStar) return nullptr;
    if (solver != Solver::kIndex && !scans_) return bar_;
    if (solver != Solver::kIndex && HasRange(query_)) return "a range";
    if (solver != Solver::kIndex && IsHindered(query_)) return "areas to avoid, or a crowd";
    if (!any_heuristic && query_.heuristic != Heuristic::kOctile)
      return "a heuristic other than octile";
    if (solver < Solver::kJpsBitPre || solver == Solver::kIndex) return nullptr;
    if (!as_base_) return kPatches;
    return tables_ == nullptr && bar_ == nullptr ? "a profile that has no jump table" : nullptr;
  }

  absl::Status PlanNamed() {
    const Solver solver = plan_.solver = query_.solver;
    if (const char* bar = WhatBarsNamed()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the solver ", NameOf(solver), " cannot honour ", bar, "; use auto or astar"));
    }
    if (solver == Solver::kIndex) {
      if (!has_labels_ && !has_hierarchy_) return NoIndex();
      LookUp();
      return absl::OkStatus();
    }
    plan_.cacheable = IsSlow(solver);
    if (solver >= Solver::kJps && bar_ != nullptr &&
        (solver < Solver::kJpsBitPre || tables_ == nullptr)) {
      // Scans see no walls between cells. Their way stands unless it meets one.
      plan_.Add({.solver = std::min(solver, Solver::kJpsBitPrune),
                 .note = solver > Solver::kJpsBitPrune ? "no jump table yet" : ""});
      plan_.Add({.note = bar_});
      return absl::OkStatus();
    }
    const bool by_landmarks =
        solver == Solver::kJpsBitPrunePre && query_.heuristic == Heuristic::kAuto;
    plan_.Add({solver, by_landmarks ? Guidance::kLandmarks : Guidance::kOpenGround});
    return solver == Solver::kAStar ? CheckAdmissible(layer_.profile(), query_.heuristic)
                                    : absl::OkStatus();
  }

  const PathQuery& query_;
  const GridLayer& layer_;
  PathPlan& plan_;
  const bool has_labels_;  // Read before `tables_`, which may arrive just before them.
  const bool has_hierarchy_;
  const bool has_landmarks_;
  const bool has_locked_links_;
  const JumpTables* const tables_;
  const char* const bar_;
  const bool scans_;  // With walls, their way must then be checked.
  const bool as_base_;
};

}  // namespace

bool IsAsItsBase(const GridLayer& layer) {
  const GridLayer& base = layer.base();
  if (&layer == &base) return true;
  if (!layer.IsJoinedAsBase()) return false;
  if (!layer.uniform() || !base.uniform()) return !layer.MayDifferIn(layer.bounds());
  return layer.min_cost() == base.min_cost() || layer.links().empty();
}

absl::Status PlanOnGrid(const PathQuery& query, const GridLayer& layer, const LayerAids& aids,
                        PathPlan& plan) {
  if (query.solver == Solver::kAnyAngle)
    return absl::InvalidArgumentError(
        "a grid does not take the solver any-angle; ask for the shape smooth");
  return GridPlanner(query, layer, aids, plan).Plan();
}

absl::Status PlanOnMesh(const PathQuery& query, const MeshTraits& mesh, PathPlan& plan) {
  const auto refuse = [](const auto&... option) {
    return absl::InvalidArgumentError(absl::StrCat("a navmesh does not take ", option...));
  };
  const Solver named = query.solver;
  if (named != Solver::kAuto && named != Solver::kAStar && named != Solver::kAnyAngle &&
      named != Solver::kIndex)
    return refuse("the solver ", NameOf(named), "; it has any-angle, index and astar");
  if (query.heuristic != Heuristic::kAuto && query.heuristic != Heuristic::kEuclidean) {
    return refuse("any heuristic but euclidean");
  }
  if (query.shape == Shape::kCells) return refuse("the shape cells, as it has none");
  if (named == Solver::kIndex && !mesh.indexed) return NoIndex();
  plan.cacheable = named == Solver::kAStar;
  if (named == Solver::kAStar) {
    plan.Add({Solver::kAStar});
  } else if (named == Solver::kAnyAngle) {
    plan.Add({Solver::kAnyAngle});
  } else if (query.max_expansions > 0 || !mesh.indexed) {
    plan.Add(
        {.solver = Solver::kAnyAngle, .note = mesh.indexed ? "max_expansions" : "no index yet"});
  } else {
    constexpr uint64_t kBriefSearch = 96;
    if (named == Solver::kAuto && Distance(query.start, query.goal) < mesh.near)
      plan.Add({.solver = Solver::kAnyAngle, .max_expansions = kBriefSearch});
    plan.Add({Solver::kIndex});
    plan.Add({.solver = Solver::kAnyAngle, .note = "patches, areas or locked links on the way"});
  }
  plan.solver = named == Solver::kAuto ? plan.attempts()[0].solver : named;
  return absl::OkStatus();
}

absl::Status PlanOnGraph(const PathQuery& query, bool indexed, PathPlan& plan) {
  const auto refuse = [](const auto&... what) {
    return absl::InvalidArgumentError(absl::StrCat("a graph cannot honour ", what...));
  };
  if (query.shape == Shape::kSmooth) return refuse("smoothing, as it knows of no walls");
  if (HasRange(query) && query.range->needs_sight)
    return refuse("needs_sight, as it knows of no walls");
  plan.edition = indexed;
  Attempt search{.guidance = Guidance::kNone};
  const bool is_auto = query.solver == Solver::kAuto;
  if (query.solver == Solver::kDijkstra) {
    plan.solver = search.solver = Solver::kDijkstra;
  } else if (!is_auto && query.solver != Solver::kAStar && query.solver != Solver::kIndex) {
    return refuse("the solver ", NameOf(query.solver), ": use astar or dijkstra");
  } else if (query.heuristic == Heuristic::kAuto) {
    search.guidance = Guidance::kLandmarks;
  } else if (query.heuristic == Heuristic::kEuclidean) {
    search.guidance = Guidance::kOpenGround;
  } else if (query.heuristic != Heuristic::kZero) {
    return refuse("a grid's heuristic: use euclidean or zero");
  }
  if (query.solver == Solver::kIndex && !indexed) return NoIndex();
  if (is_auto && query.heuristic != Heuristic::kAuto) {
    search.note = "a named heuristic";
  } else if (is_auto && (IsCounted(query) || !indexed)) {
    search.note = IsCounted(query) ? kCounted : "no index yet";
  } else if (is_auto || query.solver == Solver::kIndex) {
    plan.Add({Solver::kIndex, Guidance::kNone, true});
    search.note = IsHindered(query) ? kHindranceNote : kPatches;
  }
  plan.cacheable = IsSlow(query.solver);
  plan.Add(search);
  return absl::OkStatus();
}

}  // namespace jerboa
