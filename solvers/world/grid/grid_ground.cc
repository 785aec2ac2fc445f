#include "solvers/world/grid/grid_ground.h"

#include <optional>

#include "solvers/index/cluster_graph.h"
#include "solvers/index/landmark_guide.h"
#include "solvers/index/route_index.h"
#include "solvers/jps/jump_tables.h"
#include "solvers/queries/find_path.h"
#include "solvers/search/grid/nearest.h"
#include "solvers/world/planner.h"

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

// A grid as PathFinder needs it. Below this, all is in cells.
class GridGround {
 public:
  using Spot = Cell;

  GridGround(const GridRegions& regions, const LayerAids& aids, const PathQuery& query,
             PathPlan& plan, Workspace& workspace, Solver& solver)
      : layer_(regions.layer()),
        units_(layer_.units()),
        regions_(regions),
        aids_(aids),
        query_(query),
        plan_(plan),
        workspace_(workspace),
        scratch_(workspace.Get<PathScratch>()),
        solver_(solver) {}

  bool IsOnMap(const Point& point) const { return layer_.bounds().Contains(units_.CellAt(point)); }

  std::optional<Cell> Stand(const Point& point) const {
    const Cell cell = units_.CellAt(point);
    return layer_.IsFree(cell) ? std::optional(cell) : std::nullopt;
  }

  double FindNearest(const Point& point, double radius, Among among) {
    const auto accept = [&](Cell cell) { return among == Among::kOpen || MayReach(cell); };
    const double cells =
        FindNearestFree(layer_, units_.InCells(point), InCells(radius), accept, scratch_.cells);
    return scratch_.cells.empty() ? kNowhere : cells * units_.cell_size();
  }
  std::span<const Cell> nearest() const { return scratch_.cells; }

  void Begin(Cell start) {
    start_ = start;
    scratch_.reachable.Reset(regions_.crossings(), regions_.Of(start));
  }

  // Regions are exact here. A search is exhausted only by a range that holds no cell after all.
  bool MayReach(Cell cell) { return scratch_.reachable.Contains(regions_.Of(cell)); }
  void KeepToSearched() { ranges_are_empty_ = true; }
  static SearchEnd Explore() { return SearchEnd::kExhausted; }

  void ClearGoals(bool ranged) {
    if (!ranged) return scratch_.goals.Reset();
    const GoalRange& range = *query_.range;
    scratch_.goals.Reset(GoalRange{InCells(range.min), InCells(range.max), range.needs_sight});
  }

  void AddGoal(Cell cell, uint32_t index, const Point& asked) {
    scratch_.goals.Add({cell, index, units_.InCells(asked)});
  }

  void AddRange(const Point& point, uint32_t index) {
    // Up to this range, in cells, trying every cell is cheaper than a search that finds none.
    constexpr double kLongestRangeTried = 64;
    const Goal goal{units_.CellAt(point), index, units_.InCells(point)};
    GoalSet& goals = scratch_.goals;
    bool possible = !ranges_are_empty_ && FindNearest(point, query_.range->max + units_.cell_size(),
                                                      Among::kReachable) != kNowhere;
    if (possible && goals.range()->max <= kLongestRangeTried &&
        !goals.InRange(layer_, scratch_.cells[0], goal)) {
      possible = false;
      goals.BoxOf(layer_, goal).ForEach([&](Cell cell) {
        possible = possible ||
                   (layer_.IsFree(cell) && MayReach(cell) && goals.InRange(layer_, cell, goal));
      });
    }
    if (!possible) return;
    goals.Add(goal);
    if (plan_.by_rim) goals.ReplaceRangeByRim(layer_, [&](Cell cell) { return MayReach(cell); });
  }

  bool has_goals() const { return !scratch_.goals.goals().empty(); }

  SearchResult Search(const SearchLimits& limits, std::vector<Point>* trace) {
    scratch_.goals.Seal();
    if (HasRange(query_) && !plan_.by_rim && !scratch_.goals.range()) PlanWithoutRange();
    scratch_.cells.clear();
    GridSearch search{layer_, regions_, start_, scratch_.goals, workspace_, scratch_.way, limits};
    search.limits.max_cost = InCells(limits.max_cost);
    if (query_.shape == Shape::kCostOnly && query_.max_cost == 0) search.cost_alone = &cost_alone_;
    if (trace != nullptr) search.trace = &scratch_.cells;
    const SearchResult result = FollowPlan(search);
    for (const Cell cell : scratch_.cells) trace->push_back(units_.PointOf(cell));
    return result;
  }

  bool has_way() const { return !scratch_.way.empty(); }
  double Cost() const { return CostOf(layer_, scratch_.way) * units_.cell_size(); }
  void Truncate(double max_cost) { jerboa::Truncate(layer_, InCells(max_cost), scratch_.way); }
  uint32_t GoalReached() const {
    return scratch_.goals.ReachedAt(layer_, scratch_.way.back().cell)->index;
  }

  void Write(Path& path) {
    if (!cost_alone_) return WritePath(layer_, scratch_.way, query_.shape, scratch_.spare, path);
    path.cost = *cost_alone_ * units_.cell_size();
  }

 private:
  double InCells(double length) const { return length / units_.cell_size(); }

  // A partial path ends on a cell. What could honour the range can honour that.
  void PlanWithoutRange() {
    PathQuery plain = query_;
    plain.range.reset();
    PlanOnGrid(plain, layer_, aids_, plan_ = {}).IgnoreError();
  }

  SearchResult FollowPlan(const GridSearch& search) {
    const std::span<const Attempt> attempts = plan_.attempts();
    bool spoilt = false;  // Whether patches lie on the base's way.
    for (const Attempt& attempt : attempts.first(attempts.size() - 1)) {
      if (attempt.on_base && spoilt) continue;
      const GridRegions& regions = attempt.on_base ? regions_.base() : regions_;
      GridSearch trial{regions.layer(), regions, start_, search.goals, workspace_, search.way};
      if (attempt.max_expansions > 0) trial.limits.max_expansions = attempt.max_expansions;
      trial.trace = search.trace;
      const SearchResult result = Run(attempt, trial);
      if (result.end == SearchEnd::kStopped) return result;
      if (result.end != SearchEnd::kGoal) continue;
      spoilt = attempt.on_base &&
               (!IsWalkable(layer_, search.way) ||
                CostOf(layer_, search.way) > CostOf(layer_.base(), search.way) * (1 + 1e-12));
      if (!spoilt) return result;
    }
    return Run(attempts.back(), search);
  }

  SearchResult Run(const Attempt& attempt, const GridSearch& search) {
    search.way.clear();
    const bool by_landmarks = attempt.guidance == Guidance::kLandmarks;
    switch (solver_ = attempt.solver) {
      case Solver::kJps:
      case Solver::kJpsBit:
      case Solver::kJpsBitPrune:
        return SearchByScans(search, solver_);
      case Solver::kJpsBitPre:
      case Solver::kJpsBitPrunePre:
        return SearchByTable(search, solver_, *aids_.tables, by_landmarks);
      case Solver::kIndex:
        return SearchIndex(search, *aids_.tables, *aids_.index.get());
      case Solver::kHpa:
        return SearchClusters(search, *aids_.clusters.get(), aids_.landmarks.get());
      default:
        return by_landmarks ? SearchWithLandmarks(search, *aids_.landmarks.get())
                            : SearchCells(search, solver_, query_.heuristic);
    }
  }

  const GridLayer& layer_;
  const GridUnits& units_;
  const GridRegions& regions_;
  const LayerAids& aids_;
  const PathQuery& query_;
  PathPlan& plan_;
  Workspace& workspace_;
  PathScratch& scratch_;
  Solver& solver_;  // The one that ran.
  Cell start_;
  bool ranges_are_empty_ = false;
  std::optional<double> cost_alone_;
};

}  // namespace

absl::Status FindGridPath(const GridRegions& regions, const LayerAids& aids, const PathQuery& query,
                          Workspace& workspace, Path& path) {
  PathPlan plan;
  JERBOA_RETURN_IF_ERROR(PlanOnGrid(query, regions.layer(), aids, plan));
  path.solver = plan.solver;
  GridGround ground(regions, aids, query, plan, workspace, path.solver);
  return PathFinder(ground, query, workspace, path).Run();
}

}  // namespace jerboa
