#include "solvers/world/grid/grid_ground.h"

#include <memory>
#include <optional>

#include "solvers/index/hierarchy/cell_hierarchy.h"
#include "solvers/index/index_search.h"
#include "solvers/index/landmark_guide.h"
#include "solvers/index/openings.h"
#include "solvers/jps/jump_tables.h"
#include "solvers/jps/near_search.h"
#include "solvers/queries/find_path.h"
#include "solvers/search/grid/nearest.h"
#include "solvers/world/grid/locked_links.h"
#include "solvers/world/grid/look_up.h"
#include "solvers/world/planner.h"

namespace jerboa {
namespace {

struct PathScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + goals.Bytes() + rim.Bytes() + reachable.Bytes() +
           cells.capacity() * sizeof(Cell) +
           (way.capacity() + spare.capacity() + best.capacity()) * sizeof(Waypoint);
  }

  GoalSet goals;
  GoalSet rim;
  Reachable reachable;
  std::vector<Cell> cells;
  Way way;
  Way spare;
  Way best;
};

// A grid as PathFinder needs it. Below this, all is in cells.
class GridGround {
 public:
  using Spot = Cell;

  GridGround(const AidedLayer& aided, const PathQuery& query, PathPlan& plan, Workspace& workspace,
             Path& path, WayWatch* watch)
      : layer_(aided.regions.layer()),
        units_(layer_.units()),
        regions_(aided.regions),
        aids_(aided.aids),
        openings_(aided.openings),
        query_(query),
        plan_(plan),
        workspace_(workspace),
        scratch_(workspace.Get<PathScratch>()),
        path_(path),
        watch_(watch) {}

  bool IsOnMap(const Point& point) const { return units_.IsOnMap(point); }

  std::optional<Cell> Stand(const Point& point) const {
    const Cell cell = units_.CellAt(point);
    return layer_.IsFree(cell) ? std::optional(cell) : std::nullopt;
  }

  double FindNearest(const Point& point, double radius, Among among) {
    const auto accept = [&](Cell cell) { return among == Among::kOpen || MayReach(cell); };
    const double cells = FindNearestFree(layer_, point, InCells(radius), accept, scratch_.cells);
    return scratch_.cells.empty() ? kNowhere : cells * units_.cell_size();
  }
  std::span<const Cell> nearest() const { return scratch_.cells; }

  // An instance's regions may take longer to mend than a query to answer, so one that needs them
  // only if it fails begins without.
  void Begin(Cell start) {
    start_ = start;
    hopeful_ = !regions_.known() && plan_.count > 1 && query_.other_goals.empty() &&
               !HasRange(query_) && Stand(query_.goal) && !layer_.IsEntrance(start);
    if (!hopeful_) FindRegions();
  }

  // Exact, unless it is hopeful. Then, or for a range that holds no cell, a search is exhausted.
  bool MayReach(Cell cell) { return hopeful_ || scratch_.reachable.Contains(regions_.Of(cell)); }
  void KeepToSearched() { ranges_are_empty_ = true; }
  static SearchEnd Explore() { return SearchEnd::kExhausted; }

  void ClearGoals(bool ranged) {
    if (!ranged) return scratch_.goals.Reset();
    scratch_.goals.Reset(jerboa::InCells(*query_.range, units_), start_);
  }

  void AddGoal(Cell cell, uint32_t index, const Point& asked) {
    scratch_.goals.Add({cell, index, units_.InCells(asked)});
  }

  void AddRange(const Point& point, uint32_t index) {
    // Up to this range, in cells, trying every cell is cheaper than a search that finds none.
    constexpr double kLongestRangeTried = 64;
    const Goal goal{units_.CellAt(point), index, units_.InCells(point)};
    if (!layer_.bounds().Contains(goal.cell)) return;
    GoalSet& goals = scratch_.goals;
    if (layer_.IsEntrance(start_) && goals.InRange(layer_, start_, goal)) return goals.Add(goal);
    bool possible = !ranges_are_empty_ &&
                    FindNearest(point, OuterRadius(*query_.range, true) + units_.cell_size(),
                                Among::kReachable) != kNowhere;
    if (possible && goals.range()->max <= kLongestRangeTried &&
        !goals.InRange(layer_, scratch_.cells[0], goal)) {
      possible = false;
      goals.BoxOf(layer_, goal).ForEach([&](Cell cell) {
        possible = possible ||
                   (layer_.IsFree(cell) && MayReach(cell) && goals.InRange(layer_, cell, goal));
      });
    }
    if (possible) goals.Add(goal);
  }

  bool has_goals() const { return !scratch_.goals.goals().empty(); }

  SearchResult Search(const SearchLimits& limits, std::vector<Point>* trace) {
    scratch_.goals.Seal();
    if (HasRange(query_) && !scratch_.goals.range()) PlanWithoutRange();
    scratch_.cells.clear();
    GridSearch search{layer_, regions_, start_, scratch_.goals, workspace_, scratch_.way, limits};
    search.limits.max_cost = InCells(limits.max_cost);
    if (query_.shape == Shape::kCostOnly && query_.max_cost == 0 && query_.clip_cost == 0 &&
        watch_ == nullptr && !layer_.IsEntrance(start_))
      search.cost_alone = &cost_alone_;
    if (trace != nullptr) search.trace = &scratch_.cells;
    const SearchResult result = watch_ != nullptr ? FollowWatched(search) : FollowPlan(search);
    for (const Cell cell : scratch_.cells) trace->push_back(units_.PointOf(cell));
    return result;
  }

  bool has_way() const { return !scratch_.way.empty(); }
  double Cost() const { return CostOf(priced(), scratch_.way) * units_.cell_size(); }
  void Truncate(double max_cost) { jerboa::Truncate(priced(), InCells(max_cost), scratch_.way); }
  uint32_t GoalReached() const {
    return scratch_.goals.ReachedAt(layer_, scratch_.way.back().cell)->index;
  }

  void Write(Path& path) {
    if (!cost_alone_) return WritePath(priced(), scratch_.way, query_.shape, scratch_.spare, path);
    path.cost = *cost_alone_ * units_.cell_size();
  }

 private:
  const GridLayer& priced() const { return tolled_ != nullptr ? *tolled_ : layer_; }
  double InCells(double length) const { return length / units_.cell_size(); }

  // A partial path ends on a cell. What could honour the range can honour that.
  void PlanWithoutRange() {
    PathQuery plain = query_;
    plain.range.reset();
    PlanOnGrid(plain, layer_, aids_, plan_ = {}).IgnoreError();
  }

  void FindRegions() {
    hopeful_ = false;
    regions_.FindReachable(start_, scratch_.reachable);
  }

  SearchResult FollowWatched(const GridSearch& search) {
    const GridHindrance* const unmet = watch_->unmet;
    const Cell goal = search.goals.goals()[0].cell;
    const Box ends = Box{start_, start_}.Join({goal, goal});
    if (unmet != nullptr && plan_.weaves && search.goals.goals().size() == 1 &&
        StepsBetween(start_, goal) < 32 && unmet->MayHinder(ends) &&
        WeaveThere(search, aids_.gait, *unmet)) {
      watch_->hull = ends;
      return {SearchEnd::kGoal};
    }
    const SearchResult result = FollowPlan(search);
    if (search.way.empty()) return result;
    const bool is_capped = query_.max_cost > 0 && !query_.allow_partial;
    if (is_capped && unmet != nullptr && CostOf(layer_, search.way) > search.limits.max_cost) {
      search.way.clear();
      return {SearchEnd::kLimit, 0, result.expanded};
    }
    const Box hull = *(watch_->hull = HullOf(search.way));
    if (unmet == nullptr || (query_.shape == Shape::kSmooth ? !unmet->MayHinder(hull)
                                                            : unmet->Spares(search.way, hull)))
      return result;
    search.way.clear();
    if (result.end == SearchEnd::kGoal && plan_.near_expansions > 0) {
      GridSearch near{
          layer_, regions_, start_, search.goals, workspace_, search.way, {plan_.near_expansions}};
      near.trace = search.trace;
      if (is_capped) near.limits.max_cost = search.limits.max_cost;
      const SearchResult found = SearchNear(near, aids_.gait, *unmet);
      SpellOutLandings(search.way);
      path_.solver = Solver::kAStar;
      path_.note = kHindranceNote;
      if (found.end == SearchEnd::kStopped) return found;
      // It is hemmed in, or every way costs too much; and nothing but the outcome is asked for.
      const bool too_dear =
          is_capped && found.end == SearchEnd::kLimit && found.expanded < plan_.near_expansions;
      if ((found.end == SearchEnd::kExhausted || too_dear) && query_.other_goals.empty() &&
          !HasRange(query_) && query_.snap_radius == 0 && !query_.allow_partial &&
          !unmet->Bars(start_) && !unmet->Bars(goal)) {
        return found;
      }
      if (found.end == SearchEnd::kGoal) {
        if (unmet->has_tolls() && !unmet->Spares(search.way, HullOf(search.way)))
          tolled_ = std::make_unique<GridLayer>(layer_, std::vector<Bitmap::Piece>(), unmet);
        return found;
      }
      search.way.clear();
    }
    watch_->spoilt = true;
    return {SearchEnd::kLimit};
  }

  SearchResult FollowPlan(const GridSearch& search) {
    if (search.goals.range() && search.goals.ReachedAt(layer_, start_) != nullptr) {
      search.way.assign(1, {start_});
      return {SearchEnd::kGoal};
    }
    return layer_.IsEntrance(start_) ? WalkOffEntrance(search) : MakeAttempts(search);
  }

  // Solvers take a mover on a forced entrance for one that has stepped on to it. So there is a
  // search for its link, and one from each cell that it may step off to.
  SearchResult WalkOffEntrance(const GridSearch& search) {
    SearchResult whole;
    std::pair least(kNowhere,
                    kNowhere);  // How far short of a goal the best way stops, and its cost.
    Way& best = scratch_.best;
    best.clear();
    const auto go_by = [&](Cell first) {
      if (whole.end == SearchEnd::kStopped) return;
      GridSearch rest{layer_,     regions_,      first,   search.goals, workspace_,
                      search.way, search.limits, nullptr, search.trace};
      rest.limits.max_expansions -= whole.expanded;
      search.way.clear();
      const SearchResult result =
          rest.limits.max_expansions > 0 ? MakeAttempts(rest) : SearchResult{SearchEnd::kLimit};
      // Of this search's cells, only its last attempt's are counted.
      if (search.trace != nullptr && search.trace->size() > whole.expanded + result.expanded) {
        search.trace->erase(search.trace->begin() + static_cast<ptrdiff_t>(whole.expanded),
                            search.trace->end() - static_cast<ptrdiff_t>(result.expanded));
      }
      whole.expanded += result.expanded;
      if (result.end > whole.end) whole.end = result.end;
      if (search.way.empty()) return;
      if (first != start_) search.way.insert(search.way.begin(), {start_});
      SpellOutLandings(search.way);
      std::pair rank(
          result.end == SearchEnd::kGoal ? -1 : kNowhere,
          query_.solver == Solver::kBfs ? search.way.size() : CostOf(layer_, search.way));
      for (const Goal& goal : search.goals.goals()) {
        const Point way = units_.WayTo(search.way.back().cell, goal.centre);
        rank.first = std::min(rank.first, way.x * way.x + way.y * way.y);
      }
      if (rank >= least) return;
      least = rank;
      best.swap(search.way);
    };
    go_by(start_);
    ForEachDirection(layer_.StandingMovesFrom(start_),
                     [&](Direction way) { go_by(Step(start_, way)); });
    search.way = best;
    const bool cut_short =
        whole.end == SearchEnd::kLimit && whole.expanded >= search.limits.max_expansions;
    if (least.first < 0 && whole.end != SearchEnd::kStopped && !cut_short)
      whole.end = SearchEnd::kGoal;
    if (whole.end == SearchEnd::kLimit && !search.limits.keep_best) search.way.clear();
    if (whole.end == SearchEnd::kLimit && search.limits.keep_best && best.empty())
      search.way.assign(1, {start_});
    return whole;
  }

  SearchResult MakeAttempts(const GridSearch& search) {
    const std::span<const Attempt> trials = plan_.attempts().first(plan_.count - 1);
    const auto settles = [](SearchResult result) {
      return result.end == SearchEnd::kStopped || result.end == SearchEnd::kGoal;
    };
    cut_short_ = 0;
    for (const Attempt& attempt : trials) {
      if (attempt.if_spoilt && !spoilt_) continue;
      if (const SearchResult result = Try(attempt, search); settles(result)) return result;
    }
    if (hopeful_) {
      FindRegions();
      if (!MayReach(search.goals.goals()[0].cell)) {
        search.way.clear();
        return {SearchEnd::kExhausted};
      }
      // Those that had a limit only for that reason may fare better now.
      for (const Attempt& attempt : trials) {
        if (!(cut_short_ >> (&attempt - plan_.attempts().data()) & 1)) continue;
        if (const SearchResult result = Try(attempt, search); settles(result)) return result;
      }
    }
    return Run(plan_.attempts().back(), search);
  }

  // Without the caller's max_cost, which is held against the way afterwards.
  SearchResult Try(const Attempt& attempt, const GridSearch& search) {
    constexpr uint64_t kExpansionsOnHope = 256;
    const GridRegions& regions = attempt.on_base ? regions_.base() : regions_;
    // Only an instance has ground at an end that its base lacks.
    const auto is_missing = [&](const Goal& goal) { return !layer_.base().IsFree(goal.cell); };
    if (attempt.on_base && !layer_.only_harder_than_base() &&
        (is_missing({search.start}) || std::ranges::any_of(search.goals.goals(), is_missing))) {
      spoilt_ = true;
      return {};
    }
    GridSearch trial{regions.layer(), regions, search.start, search.goals, workspace_, search.way};
    if (hopeful_ && !attempt.on_base) trial.limits.max_expansions = kExpansionsOnHope;
    if (attempt.max_expansions > 0) trial.limits.max_expansions = attempt.max_expansions;
    trial.limits.max_expansions =
        std::min(trial.limits.max_expansions, search.limits.max_expansions);
    trial.trace = search.trace;
    const SearchResult result = Run(attempt, trial);
    if (hopeful_ && !attempt.on_base && attempt.max_expansions == 0 &&
        result.expanded >= kExpansionsOnHope)
      cut_short_ |= 1U << (&attempt - plan_.attempts().data());
    if (result.end != SearchEnd::kGoal) return result;
    const bool by_scans = attempt.solver >= Solver::kJps && attempt.solver < Solver::kJpsBitPre;
    if (by_scans && layer_.has_walls() && layer_.walls()->MayMeet(HullOf(search.way)) &&
        !IsWalkable(layer_, search.way))
      return {};
    if (!attempt.on_base) return result;
    spoilt_ = !layer_.only_harder_than_base() || !IsWalkable(layer_, search.way) ||
              CostOf(layer_, search.way) > CostOf(layer_.base(), search.way) * (1 + 1e-12);
    return spoilt_ ? SearchResult{} : result;
  }

  SearchResult Run(const Attempt& attempt, const GridSearch& search) {
    search.way.clear();
    path_.solver = attempt.solver == Solver::kIndex && query_.solver == Solver::kHpa
                       ? Solver::kHpa
                       : attempt.solver;
    path_.note = attempt.note;
    const SearchResult result = RunSolver(attempt, search);
    if (layer_.has_walls()) SpellOutLandings(search.way);
    return result;
  }

  SearchResult RunSolver(const Attempt& attempt, const GridSearch& search) {
    const bool by_index = attempt.guidance == Guidance::kIndex;
    if (attempt.solver < Solver::kJps) {
      if (by_index) return SearchByPotentials(search, *aids_.hierarchy.get());
      return attempt.guidance == Guidance::kLandmarks
                 ? SearchWithLandmarks(search, *aids_.landmarks.get())
                 : SearchCells(search, attempt.solver, query_.heuristic);
    }
    if (attempt.solver == Solver::kIndex && !by_index) {
      return layer_.has_keys() ? aids_.locked.get()->Search(search, aids_, layer_, scratch_.spare)
                               : LookUpWay(search, aids_, scratch_.spare);
    }
    const SearchResult result = by_index ? LookUpAmongPatches(search) : Jump(attempt, search);
    if (aids_.gait.staircase) {
      const bool by_scans = attempt.solver < Solver::kJpsBitPre;
      const double even =
          by_scans ? layer_.min_cost()
                   : aids_.tables.get()->ground.CostOn(by_index ? layer_.base() : search.layer);
      Straighten(search.layer, even, search.way, scratch_.spare);
    }
    return result;
  }

  SearchResult LookUpAmongPatches(const GridSearch& search) {
    const JumpTables& tables = *aids_.tables.get();
    const RouteIndex& index = *aids_.index.get();
    const Openings* openings = openings_ != nullptr ? openings_->get() : nullptr;
    if (openings_ != nullptr && openings == nullptr)
      openings = &openings_->Set(std::make_shared<Openings>(layer_, JumpIndex{tables, index}));
    const SearchResult result = SearchInstance(search, tables, index, openings);
    if (result.expanded > 0) path_.note = "patches on the way";
    return result;
  }

  SearchResult Jump(const Attempt& attempt, const GridSearch& search) {
    const auto jump = [&](const GridSearch& to_cells) {
      return attempt.solver < Solver::kJpsBitPre
                 ? SearchByScans(to_cells, attempt.solver, aids_.gait)
                 : SearchByTable(to_cells, attempt.solver, *aids_.tables.get(), attempt.guidance);
    };
    if (!search.goals.range()) return jump(search);
    const Goal& goal = search.goals.goals()[0];
    RangeArea& area = workspace_.Get<RangeArea>();
    area.Fill(search.layer, search.goals, goal);
    GoalSet& rim = scratch_.rim;
    rim.Reset();
    area.ForEachOnRim([&](Cell cell, DirectionSet) {
      if (!layer_.IsFree(cell) || MayReach(cell)) rim.Add({cell, goal.index, goal.centre});
    });
    if (rim.goals().empty()) return {};
    rim.Seal();
    return jump({search.layer, search.regions, search.start, rim, workspace_, search.way,
                 search.limits, nullptr, search.trace});
  }

  const GridLayer& layer_;
  const GridUnits& units_;
  const GridRegions& regions_;
  const LayerAids& aids_;
  Published<Openings>* openings_;
  const PathQuery& query_;
  PathPlan& plan_;
  Workspace& workspace_;
  PathScratch& scratch_;
  Path& path_;
  WayWatch* const watch_;
  Cell start_;
  bool hopeful_ = false;    // Whether the regions have been put off.
  uint32_t cut_short_ = 0;  // A bit for each attempt that met the limit which that sets.
  bool spoilt_ = false;     // Whether the last way that was found on the base did not hold.
  bool ranges_are_empty_ = false;
  std::optional<double> cost_alone_;
  std::unique_ptr<GridLayer> tolled_;  // With the query's tolls, if the way pays any.
};

}  // namespace

absl::Status FindGridPath(const AidedLayer& layer, const PathQuery& query, PathPlan& plan,
                          Workspace& workspace, Path& path, WayWatch* watch) {
  path.solver = plan.solver;
  GridGround ground(layer, query, plan, workspace, path, watch);
  return PathFinder(ground, query, workspace, path).Run();
}

}  // namespace jerboa
