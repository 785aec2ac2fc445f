#include "solvers/world/grid/grid_board.h"

#include <numbers>

#include "base/cpu.h"
#include "solvers/index/hierarchy/cell_hierarchy.h"
#include "solvers/index/hierarchy/sweep.h"
#include "solvers/index/index_search.h"
#include "solvers/jps/hindered_cells.h"
#include "solvers/queries/flee.h"
#include "solvers/queries/reach.h"
#include "solvers/queries/surround.h"
#include "solvers/world/grid/hindered_path.h"

namespace jerboa {
namespace {

struct BoardScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + goals.Bytes() + reachable.Bytes() + nodes.capacity() * sizeof(uint32_t) +
           (way.capacity() + spare.capacity()) * sizeof(Waypoint);
  }

  GoalSet goals;
  GoalSet range;
  Reachable reachable;
  std::vector<uint32_t> nodes;
  Way way;
  Way spare;
  PathQuery query;
};

// A way of up to so many of the cheapest steps has a price that fits 32 bits twice over.
constexpr double kNarrowStep = 1e7;
constexpr double kMostNarrowSteps = 200;

// A grid as a Board.
template <class Cost>
class GridBoard : public HinderedCells<Cost> {
 public:
  static constexpr bool kFlat = true;

  template <class Query>
  GridBoard(const HinderedLayer& grid, const Query& query)
      : GridBoard(grid, ScaleFor(grid.aided.regions.layer())) {
    scratch_.query.avoid = query.avoid;
    scratch_.query.crowd = query.crowd;
  }

  double per_cost() const { return per_cost_; }
  double rate() const {
    const Profile& mover = layer_.profile();
    return layer_.min_cost() *
           (mover.moves == 4 ? 1 : std::min(1.0, mover.diagonal_cost / std::numbers::sqrt2));
  }
  double LeewayOf(Place place) const {
    const double cells = layer_.links().DistanceToEntrance(CellOf(place));
    return cells * units_.cell_size() * (units_.hexagonal() ? 0.5 : 1);
  }
  bool TakesAway(Place place) const { return layer_.IsEntrance(CellOf(place)); }
  bool takes_links() const { return layer_.profile().takes_links; }

  bool IsOnMap(const Point& point) const { return units_.IsOnMap(point); }
  std::optional<Place> NodeAt(const Point& point) const {
    const Cell cell = units_.CellAt(point);
    return this->IsOpen(cell) ? std::optional(PlaceOf(cell)) : std::nullopt;
  }
  Point PointOf(Place place) const { return units_.PointOf(CellOf(place)); }
  Point PositionOf(Place place) const { return units_.AsMeasured(CellOf(place)); }
  double SquaredLengthOf(const Point& way, RangeMetric metric) const {
    return SquaredLengthOn(units_, way, metric);
  }
  Point AsMeasured(const Point& point) const { return units_.AsMeasured(point); }
  double slack() const { return kDistanceSlack * units_.cell_size(); }

  bool IsInRange(Place place, const Point& target, const GoalRange& range) {
    if (!goal_) {
      goal_ = {units_.CellAt(target), 0, units_.InCells(target)};
      scratch_.range.Reset(InCells(range, units_));
    }
    return layer_.bounds().Contains(goal_->cell) &&
           scratch_.range.InRange(layer_, CellOf(place), *goal_);
  }

  bool ListNear(const Point& point, double radius, std::vector<Place>& places) const {
    const Cell middle = units_.CellAt(point);
    if (!layer_.bounds().Contains(middle)) return false;
    const auto out = static_cast<int32_t>(
        std::min<double>(units_.LinesWithin(radius / units_.cell_size()) + 0.51, kMaxGridSide));
    const Box box = Box{middle, middle}.Grown(out).Intersect(units_.SheetOf(middle));
    if (int64_t{box.width()} * box.height() > 8192) return false;
    places.clear();
    box.ForEach([&](Cell cell) {
      if (this->IsOpen(cell) && !layer_.IsEntrance(cell)) places.push_back(PlaceOf(cell));
    });
    return true;
  }

  bool MayReach(Place from, Place to) {
    const GridRegions& regions = grid_.aided.regions;
    if (std::exchange(reaching_from_, from) != from)
      regions.FindReachable(CellOf(from), scratch_.reachable);
    return scratch_.reachable.Contains(regions.Of(CellOf(to)));
  }

  bool LookUp(Place from, std::span<const Place> targets, std::span<double> costs) {
    const CellHierarchy* const cells = aids_.hierarchy.get();
    if (TakesAway(from)) return true;
    if (aids_.index.get() != nullptr && layer_.only_harder_than_base())
      return LookUpLabels(from, targets, costs);
    if (cells == nullptr || !cells->numbers || grid_.hindrance != nullptr || !IsAsItsBase(layer_) ||
        IsRescaled())
      return true;
    scratch_.nodes.clear();
    const CellNumbers& numbers = *cells->numbers;
    for (const Place place : targets) scratch_.nodes.push_back(numbers.Of(CellOf(place)));
    const SearchEnd end = SweepCosts(cells->hierarchy, Heading::kOut,
                                     std::array{SweepStart{numbers.Of(CellOf(from))}},
                                     scratch_.nodes, grid_.workspace, costs);
    for (size_t i = 0; end == SearchEnd::kGoal && i < costs.size(); ++i)
      costs[i] *= units_.cell_size();
    return end != SearchEnd::kStopped;
  }

  uint64_t ExpansionsForAPath() const {
    if (aids_.tables.get() == nullptr && aids_.hierarchy.get() == nullptr) return 0;
    // Jumps do not see tolls, and a long way among bodies meets some.
    return scratch_.query.crowd != nullptr && scratch_.query.crowd->cost() > 0 ? 8192 : 128;
  }

  absl::Status FindPath(Place from, Place to, Shape shape, Path& path) {
    PathQuery& query = scratch_.query;
    query.start = PointOf(from);
    query.goal = PointOf(to);
    query.shape = shape;
    return FindPathAmong(grid_.aided, grid_.hindrance, query, grid_.workspace, path);
  }

  void Write(std::span<const Place> places, double cost, Shape shape, Path& path) {
    Way& way = scratch_.way;
    way.clear();
    for (const Place place : places) way.push_back({CellOf(place)});
    this->NameHops(way);
    SpellOutLandings(way);
    WritePath(layer_, way, shape, scratch_.spare, path);
    if (grid_.hindrance != nullptr && grid_.hindrance->has_tolls()) path.cost = cost;
  }

 private:
  // Wide prices keep decimal costs whole.
  static PriceScale ScaleFor(const GridLayer& layer) {
    if (std::is_integral_v<Cost>) return {kNarrowStep, layer.min_cost()};
    return {layer.min_cost() < 1 ? 1e12 : 1e9, 1};
  }

  GridBoard(const HinderedLayer& grid, const PriceScale& scale)
      : HinderedCells<Cost>(grid.aided.regions.layer(), grid.aided.aids.gait, grid.hindrance,
                            scale),
        grid_(grid),
        layer_(grid.aided.regions.layer()),
        units_(layer_.units()),
        aids_(grid.aided.aids),
        scratch_(grid.workspace.Get<BoardScratch>()),
        per_cost_(scale.per_cost() / units_.cell_size()) {}

  // Whether an instance has given all the ground another cost.
  bool IsRescaled() const {
    return layer_.uniform() && layer_.min_cost() != layer_.base().min_cost();
  }

  // The map's best ways, where neither the instance nor the query spoils them.
  bool LookUpLabels(Place from, std::span<const Place> targets, std::span<double> costs) {
    const GridRegions& base = grid_.aided.regions.base();
    const JumpTables& tables = *aids_.tables.get();
    const bool as_base = IsAsItsBase(layer_);
    scratch_.goals.Reset();
    for (uint32_t i = 0; i < targets.size(); ++i) scratch_.goals.Add({CellOf(targets[i]), i});
    Way& way = scratch_.way;
    GridSearch search{
        as_base ? layer_ : base.layer(), base, CellOf(from), scratch_.goals, grid_.workspace, way};
    std::optional<double> cost;
    if (as_base && grid_.hindrance == nullptr) search.cost_alone = &cost;
    const auto holds = [&] {
      return (as_base ||
              (IsWalkable(layer_, way) && jerboa::CostOf(layer_, way) <= *cost * (1 + 1e-12))) &&
             (grid_.hindrance == nullptr || grid_.hindrance->Spares(way, HullOf(way)));
    };
    const auto take = [&](const Goal& goal) {
      if (way.empty()) cost = kNowhere;
      if (!cost) {
        if (aids_.gait.staircase)
          Straighten(search.layer, tables.ground.CostOn(search.layer), way, scratch_.spare);
        SpellOutLandings(way);
        cost = jerboa::CostOf(search.layer, way);
        if (!holds()) cost.reset();
      }
      if (cost) costs[goal.index] = *std::exchange(cost, std::nullopt) * units_.cell_size();
    };
    return targets.empty() ||
           SearchIndexForEach(search, tables, *aids_.index.get(), take) != SearchEnd::kStopped;
  }

  const HinderedLayer& grid_;
  const GridLayer& layer_;
  const GridUnits& units_;
  const LayerAids& aids_;
  BoardScratch& scratch_;
  const double per_cost_;
  std::optional<Goal> goal_;  // Of the query's one range.
  std::optional<Place> reaching_from_;
};

bool IsNarrow(const GridLayer& layer, double max_cost) {
  return max_cost <= kMostNarrowSteps * layer.min_cost() * layer.units().cell_size();
}

}  // namespace

absl::Status AnswerOnBoard(const HinderedLayer& grid, const ReachQuery& query,
                           ReachResult& result) {
  if (IsNarrow(grid.aided.regions.layer(), query.max_cost)) {
    GridBoard<uint32_t> board(grid, query);
    return RunTuned([&] { return AnswerOn(board, query, grid.workspace, result); });
  }
  GridBoard<double> board(grid, query);
  return AnswerOn(board, query, grid.workspace, result);
}

absl::Status AnswerOnBoard(const HinderedLayer& grid, const FleeQuery& query, Path& path) {
  GridBoard<double> board(grid, query);
  return AnswerOn(board, query, grid.workspace, path);
}

absl::Status AnswerOnBoard(const HinderedLayer& grid, const SurroundQuery& query,
                           std::span<Path> paths) {
  GridBoard<double> board(grid, query);
  return AnswerOn(board, query, grid.workspace, paths);
}

absl::Status AnswerOnBoard(const HinderedLayer& grid, const CostsQuery& query,
                           std::span<double> costs) {
  GridBoard<double> board(grid, query);
  return AnswerOn(board, query, grid.workspace, costs);
}

}  // namespace jerboa
