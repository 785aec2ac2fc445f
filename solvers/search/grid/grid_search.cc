#include "solvers/search/grid/grid_search.h"

#include <numbers>

#include "base/cpu.h"
#include "solvers/search/grid/guide.h"

namespace jerboa {
namespace {

template <class Prices>
SearchResult SearchAtPrices(const GridSearch& search, const PriceScale& scale, Heuristic heuristic,
                            bool greedy) {
  const GridTopology<Prices> cells(search.layer, scale, heuristic);
  const SearchOptions options{.scale = scale.per_cost(), .greedy = greedy};
  const GoalSet& goals = search.goals;
  // LowerBound is what a Guide would give in the commonest case, and quicker.
  if (heuristic == Heuristic::kZero ||
      (goals.goals().size() == 1 && !goals.range() && search.layer.links().empty() &&
       heuristic != Heuristic::kEuclidean)) {
    const auto bound = [&, goal = PlaceOf(goals.goals()[0].cell)](Place place) {
      return cells.LowerBound(place, goal);
    };
    const auto run = [&] { return RunCellSearch(cells, bound, search, options); };
    // Wide costs run 9 to 25% slower when tuned.
    if constexpr (std::is_same_v<typename Prices::Cost, uint32_t>) return RunTuned(run);
    return run();
  }
  const Guide guide(search.layer, goals, scale, heuristic);
  return RunCellSearch(
      cells, [&](Place place) { return guide.Estimate(CellOf(place)); }, search, options);
}

}  // namespace

void NameHops(const GridLayer& layer, Way& way) {
  const GridTopology<> cells(layer, FineScaleOf(layer));
  for (size_t i = 1; i < way.size(); ++i) {
    way[i].hop = cells.HopOfArc(ArcBetween(cells, PlaceOf(way[i - 1].cell), PlaceOf(way[i].cell)));
  }
}

SearchResult SearchCells(const GridSearch& search, Solver solver, Heuristic heuristic) {
  const GridLayer& layer = search.layer;
  if (solver == Solver::kBfs) {
    double cheapest = layer.min_cost();
    for (const Hop& hop : layer.links().hops()) cheapest = std::min(cheapest, hop.cost);
    const PriceScale scale{1, std::max(cheapest, 1e-12)};
    const SearchResult result =
        SearchAtPrices<FlatPrices<1, 1>>(search, scale, Heuristic::kZero, false);
    // The cheapest way from one waypoint to the next may be a link and a step off its landing.
    const GridTopology<FlatPrices<1, 1>> steps(layer, scale);
    for (size_t i = 1; i < search.way.size(); ++i) {
      Waypoint& point = search.way[i];
      if (point.hop != nullptr && point.hop->walks_off())
        point.hop =
            steps.HopOfArc(ArcBetween(steps, PlaceOf(search.way[i - 1].cell), PlaceOf(point.cell)));
    }
    return result;
  }
  if (solver == Solver::kDijkstra) heuristic = Heuristic::kZero;
  const bool greedy = solver == Solver::kGreedy;
  if (layer.uniform() && layer.links().empty() &&
      layer.profile().diagonal_cost == std::numbers::sqrt2) {
    const SearchResult result = SearchAtPrices<FlatPrices<kStraightCost, kDiagonalCost>>(
        search, OctileScaleOf(layer), heuristic, greedy);
    if (result.end != SearchEnd::kOverflow) return result;
  }
  return SearchAtPrices<TerrainPrices<double>>(search, FineScaleOf(layer), heuristic, greedy);
}

}  // namespace jerboa
