#include "solvers/world/grid/find_path.h"

#include <limits>
#include <optional>

#include "base/status_macros.h"
#include "solvers/search/grid/nearest.h"
#include "solvers/search/grid/reachable.h"
#include "solvers/world/grid/solver_choice.h"

namespace jerboa {
namespace {

struct PathScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + goals.Bytes() + reachable.Bytes() + cells.capacity() * sizeof(Cell) +
           (way.capacity() + spare.capacity()) * sizeof(Waypoint);
  }

  GoalSet goals;
  Reachable reachable;
  std::vector<Cell> cells;
  Way way;
  Way spare;
};

// One query, from its points to its answer.
class PathFinder {
 public:
  PathFinder(const GridLayer& layer, const GridUnits& units, const LayerAids& aids,
             const PathQuery& query, Workspace& workspace, Path& path)
      : layer_(layer),
        units_(units),
        aids_(aids),
        query_(query),
        workspace_(workspace),
        scratch_(workspace.Get<PathScratch>()),
        path_(path) {}

  absl::Status Run() {
    JERBOA_ASSIGN_OR_RETURN(path_.solver, ChooseSolver(query_, layer_, aids_));
    if (!PlaceStart()) return absl::OkStatus();
    scratch_.reachable.Reset(layer_, start_);
    JERBOA_RETURN_IF_ERROR(CollectGoals());
    if (RimIsQuicker()) {
      scratch_.goals.ReplaceRangeByRim(layer_, scratch_.reachable);
      JERBOA_ASSIGN_OR_RETURN(path_.solver, ChooseSolver({}, layer_, aids_));
    }
    if (!scratch_.goals.goals().empty()) JERBOA_RETURN_IF_ERROR(Search(Outcome::kFound));
    if (query_.allow_partial &&
        (path_.outcome == Outcome::kUnreachable || path_.outcome == Outcome::kGoalBlocked)) {
      JERBOA_RETURN_IF_ERROR(CollectNearestReachable());
      return Search(Outcome::kPartial);
    }
    return absl::OkStatus();
  }

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();
  // Up to this range, in cells, trying every cell is cheaper than a search that finds none.
  static constexpr double kLongestRangeTried = 64;

  double InCells(double length) const { return length / units_.cell_size(); }

  // Calls visit(Goal) for the goal and each of the others.
  template <class Visit>
  absl::Status ForEachGoal(Visit visit) {
    for (uint32_t i = 0; i <= query_.other_goals.size(); ++i) {
      if (i > 0 && workspace_.ShouldStop()) return StoppedError();
      const Point& point = i == 0 ? query_.goal : query_.other_goals[i - 1];
      visit(Goal{units_.CellAt(point), i, units_.InCells(point)});
    }
    return absl::OkStatus();
  }

  // These two leave their cells in scratch_.cells, and say whether there are any.
  bool SnapToFree(const Point& centre) {
    if (query_.snap_radius == 0) return false;
    FindNearestFree(
        layer_, centre, InCells(query_.snap_radius), [](Cell) { return true; }, scratch_.cells);
    return !scratch_.cells.empty();
  }
  bool FindNearestReachable(const Point& centre, double radius) {
    FindNearestFree(
        layer_, centre, radius, [&](Cell cell) { return scratch_.reachable.Contains(cell); },
        scratch_.cells);
    return !scratch_.cells.empty();
  }

  bool PlaceStart() {
    start_ = units_.CellAt(query_.start);
    if (layer_.IsFree(start_)) return true;
    if (SnapToFree(units_.InCells(query_.start))) {
      start_ = scratch_.cells[0];
      return true;
    }
    path_.outcome =
        layer_.bounds().Contains(start_) ? Outcome::kStartBlocked : Outcome::kOutOfBounds;
    return false;
  }

  // Keeps the goals that can be reached, and sets the outcome for the case that none can: that of
  // the goal which came closest to it.
  absl::Status CollectGoals() {
    std::optional<GoalRange> range;
    if (HasRange(query_)) {
      range = {InCells(query_.range->min), InCells(query_.range->max), query_.range->needs_sight};
    }
    scratch_.goals.Reset(range);
    path_.outcome = Outcome::kOutOfBounds;
    JERBOA_RETURN_IF_ERROR(ForEachGoal([&](const Goal& goal) {
      static_assert(Outcome::kUnreachable < Outcome::kGoalBlocked &&
                    Outcome::kGoalBlocked < Outcome::kOutOfBounds);
      path_.outcome = std::min(path_.outcome, range ? AddRangedGoal(goal) : AddGoal(goal));
    }));
    scratch_.goals.Seal();
    return absl::OkStatus();
  }

  Outcome AddGoal(const Goal& goal) {
    if (layer_.IsFree(goal.cell)) {
      if (scratch_.reachable.Contains(goal.cell)) scratch_.goals.Add(goal);
      return Outcome::kUnreachable;
    }
    if (!SnapToFree(goal.centre)) {
      return layer_.bounds().Contains(goal.cell) ? Outcome::kGoalBlocked : Outcome::kOutOfBounds;
    }
    // A click on a wall means its near side, even if the far side is closer to the point.
    FindNearestReachable(goal.centre, InCells(query_.snap_radius));
    for (const Cell cell : scratch_.cells) scratch_.goals.Add({cell, goal.index, goal.centre});
    return Outcome::kUnreachable;
  }

  // Such a goal may be blocked, as no one need stand on it.
  Outcome AddRangedGoal(const Goal& goal) {
    if (!layer_.bounds().Contains(goal.cell)) return Outcome::kOutOfBounds;
    const GoalSet& goals = scratch_.goals;
    bool possible = FindNearestReachable(goal.centre, goals.range()->max + 1);
    if (possible && goals.range()->max <= kLongestRangeTried &&
        !goals.InRange(layer_, scratch_.cells[0], goal)) {
      possible = false;
      goals.BoxOf(layer_, goal).ForEach([&](Cell cell) {
        possible = possible || (layer_.IsFree(cell) && scratch_.reachable.Contains(cell) &&
                                goals.InRange(layer_, cell, goal));
      });
    }
    if (possible) scratch_.goals.Add(goal);
    return Outcome::kUnreachable;
  }

  // Only A* can search for a range. But from afar, jumping to the few cells on its rim is many
  // times quicker, even after finding them.
  bool RimIsQuicker() const {
    const GoalSet& goals = scratch_.goals;
    return goals.range() && goals.range()->max <= GoalSet::kLongestRim && layer_.jumpable() &&
           query_.solver == Solver::kAuto && query_.heuristic == Heuristic::kAuto &&
           goals.goals().size() == 1 &&
           StepsBetween(start_, goals.goals()[0].cell) > 3 * goals.range()->max + 16;
  }

  absl::Status CollectNearestReachable() {
    double least = kInfinity;
    JERBOA_RETURN_IF_ERROR(ForEachGoal([&](const Goal& goal) {
      if (!FindNearestReachable(goal.centre, least)) return;
      const double distance = std::sqrt(SquaredDistance(scratch_.cells[0], goal.centre));
      if (distance < least - kDistanceSlack) scratch_.goals.Reset();
      least = distance;
      for (const Cell cell : scratch_.cells) scratch_.goals.Add({cell, goal.index, goal.centre});
    }));
    scratch_.goals.Seal();
    return absl::OkStatus();
  }

  absl::Status Search(Outcome on_arrival) {
    Way& way = scratch_.way;
    way.clear();
    scratch_.cells.clear();
    GridSearch search{layer_, start_, scratch_.goals, workspace_, way};
    if (query_.max_expansions > 0) search.max_expansions = query_.max_expansions - path_.expanded;
    // A limit that a caller copied from an earlier answer must admit that answer again.
    if (query_.max_cost > 0) search.max_cost = InCells(query_.max_cost) * (1 + 1e-9);
    search.keep_best = query_.allow_partial;
    std::optional<double> cost_alone;
    if (query_.shape == Shape::kCostOnly && query_.max_cost == 0) search.cost_alone = &cost_alone;
    if (query_.trace) search.trace = &scratch_.cells;

    const SearchResult result = RunSolver(query_, search, aids_, path_.solver);
    if (result.end == SearchEnd::kStopped) return StoppedError();
    path_.expanded += result.expanded;
    for (const Cell cell : scratch_.cells) path_.trace.push_back(units_.PointOf(cell));
    path_.outcome = result.end == SearchEnd::kGoal        ? on_arrival
                    : result.end == SearchEnd::kExhausted ? Outcome::kUnreachable
                                                          : Outcome::kLimitReached;
    if (way.empty()) return absl::OkStatus();
    if (query_.max_cost > 0 && CostOf(layer_, way) > search.max_cost) {
      path_.outcome = Outcome::kLimitReached;
      if (!query_.allow_partial) return absl::OkStatus();
      Truncate(layer_, search.max_cost, way);
    }
    if (!query_.other_goals.empty() && path_.outcome == on_arrival) {
      path_.goal_index = scratch_.goals.ReachedAt(layer_, way.back().cell)->index;
    }
    if (cost_alone) {
      path_.cost = *cost_alone * units_.cell_size();
    } else {
      WritePath(layer_, units_, way, query_.shape, scratch_.spare, path_);
    }
    return absl::OkStatus();
  }

  const GridLayer& layer_;
  const GridUnits& units_;
  const LayerAids& aids_;
  const PathQuery& query_;
  Workspace& workspace_;
  PathScratch& scratch_;
  Path& path_;
  Cell start_;
};

}  // namespace

absl::Status FindGridPath(const GridLayer& layer, const GridUnits& units, const LayerAids& aids,
                          const PathQuery& query, Workspace& workspace, Path& path) {
  return PathFinder(layer, units, aids, query, workspace, path).Run();
}

}  // namespace jerboa
