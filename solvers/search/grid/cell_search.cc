#include "solvers/search/grid/cell_search.h"

#include <cmath>
#include <numbers>
#include <type_traits>

#include "base/cpu.h"
#include "solvers/search/grid/cell_rule.h"

namespace jerboa {
namespace {

// `straight` and `diagonal` are the least that such a step costs.
Metric MetricFor(Heuristic heuristic, const Profile& profile, double straight, double diagonal) {
  if (heuristic == Heuristic::kAuto) {
    heuristic = profile.moves == 4 ? Heuristic::kManhattan : Heuristic::kOctile;
  }
  switch (heuristic) {
    case Heuristic::kManhattan:
      return {.longer = straight, .shorter = straight};
    case Heuristic::kEuclidean:  // Shaved, as the price of a diagonal step is rounded.
      return {.line = straight * (1 - 1e-8)};
    case Heuristic::kChebyshev:
      return {.longer = straight};
    case Heuristic::kOctile:
      return {.longer = straight, .shorter = diagonal - straight};
    default:
      return {};
  }
}

// What a Guide gives for one goal, no links and no Euclidean part, in whole numbers.
struct PlainEstimator {
  uint32_t Estimate(Cell cell) const {
    const auto dx = static_cast<uint32_t>(std::abs(cell.x - goal.x));
    const auto dy = static_cast<uint32_t>(std::abs(cell.y - goal.y));
    return longer * std::max(dx, dy) + shorter * std::min(dx, dy);
  }

  Cell goal;
  uint32_t longer;
  uint32_t shorter;
};

template <class Prices>
SearchResult SearchAtPrices(const GridSearch& search, const Prices& prices, const Metric& metric,
                            double scale, bool greedy) {
  if constexpr (std::is_same_v<Prices, FlatPrices>) {
    const GoalSet& goals = search.goals;
    if (goals.goals().size() == 1 && !goals.range() && search.layer.links().empty() &&
        metric.line == 0) {
      const PlainEstimator plain{goals.goals()[0].cell, static_cast<uint32_t>(metric.longer),
                                 static_cast<uint32_t>(metric.shorter)};
      CellRule<Prices, PlainEstimator> rule(search, prices, plain);
      return RunTuned([&] { return RunGridSearch(rule, search, scale, greedy); });
    }
  }
  const Guide guide(search.layer, search.goals, metric, scale);
  CellRule<Prices> rule(search, prices, guide);
  return RunGridSearch(rule, search, scale, greedy);
}

}  // namespace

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

SearchResult SearchCells(const GridSearch& search, Solver solver, Heuristic heuristic) {
  const GridLayer& layer = search.layer;
  const Profile& profile = layer.profile();
  if (solver == Solver::kBfs) {
    double cheapest_step = layer.min_cost();
    for (const Hop& hop : layer.links().hops()) cheapest_step = std::min(cheapest_step, hop.cost);
    return SearchAtPrices(search, FlatPrices{1, 1}, {}, 1 / std::max(cheapest_step, 1e-12), false);
  }
  if (solver == Solver::kDijkstra) heuristic = Heuristic::kZero;
  const bool greedy = solver == Solver::kGreedy;
  if (layer.uniform() && layer.links().empty() && profile.diagonal_cost == std::numbers::sqrt2) {
    const SearchResult result =
        SearchAtPrices(search, FlatPrices{kStraightCost, kDiagonalCost},
                       MetricFor(heuristic, profile, kStraightCost, kDiagonalCost),
                       kStraightCost / layer.min_cost(), greedy);
    if (result.end != SearchEnd::kOverflow) return result;
  }
  constexpr double kUnit = TerrainPrices::kUnit;
  const TerrainPrices prices(layer);
  return SearchAtPrices(
      search, prices,
      MetricFor(heuristic, profile, kUnit, std::floor(kUnit * profile.diagonal_cost)),
      prices.scale(), greedy);
}

}  // namespace jerboa
