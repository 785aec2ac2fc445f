#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/search/best_first.h"
#include "solvers/search/grid/goal_set.h"
#include "solvers/search/grid/grid_regions.h"
#include "solvers/search/grid/way.h"

// What every search on a grid is given and gives back.

namespace jerboa {

struct GridSearch {
  const GridLayer& layer;
  const GridRegions& regions;
  Cell start;            // Free.
  const GoalSet& goals;  // Sealed, and not empty.
  Workspace& workspace;
  // Gets the way to the goal. After a limit it gets the best so far if that is asked for; in every
  // other case it is left empty.
  Way& way;
  SearchLimits limits;  // In cells.
  // If set, a solver that knows the cost without the way may store that, in cells, and give only
  // the way's end.
  std::optional<double>* cost_alone = nullptr;
  std::vector<Cell>* trace = nullptr;  // Gets the nodes that were expanded.
};

// Says of each waypoint by which link it is reached, if that is cheaper than a step.
void NameHops(const GridLayer& layer, Way& way);

template <class Cost>
void TraceCells(const Pool<Node<Cost>>& nodes, const GridSearch& search) {
  if (search.trace == nullptr) return;
  for (const Node<Cost>& node : nodes) {
    if (node.closed()) search.trace->push_back(CellOf(node.place));
  }
}

// Runs `rule` on the best-first loop, under the search's limits and the rest of `options`, and
// fills the search's way and trace.
template <class Rule>
SearchResult RunGridSearch(Rule& rule, const GridSearch& search, SearchOptions options) {
  options.limits = search.limits;
  options.expansions_per_poll = std::max<uint64_t>(1, options.expansions_per_poll);
  BestFirst<Rule> loop(rule, search.workspace, options);
  loop.AddStart(PlaceOf(search.start));
  const SearchResult result = loop.Run();
  if (result.end == SearchEnd::kOverflow) return result;

  const auto& nodes = loop.nodes();
  TraceCells(nodes, search);
  const bool partial =
      result.end == SearchEnd::kLimit && search.limits.keep_best && nodes.size() > 0;
  if (result.end != SearchEnd::kGoal && !partial) return result;
  const std::span<const Goal> goals = search.goals.goals();
  const auto distance = [&](const auto& node, size_t goal) {
    const Point way = search.layer.units().WayTo(CellOf(node.place), goals[goal].centre);
    return way.x * way.x + way.y * way.y;
  };
  for (auto node = nodes[partial ? BestSoFar(nodes, goals.size(), distance) : result.goal];
       !node.is_start(); node = nodes[node.parent()]) {
    search.way.push_back({CellOf(node.place)});
  }
  search.way.push_back({search.start});
  std::ranges::reverse(search.way);
  if (!search.layer.links().empty()) NameHops(search.layer, search.way);
  return result;
}

// The plain search, from cell to cell, under estimate(Place).
template <Ties kTies = Ties::kLargerG, class Prices, class Estimate>
SearchResult RunCellSearch(const GridTopology<Prices>& cells, Estimate estimate,
                           const GridSearch& search, SearchOptions options) {
  const GoalSet& goals = search.goals;
  const auto is_goal = [&](Place place) {
    return goals.ReachedAt(search.layer, CellOf(place)) != nullptr;
  };
  // A range is tried for each goal at each node, perhaps with a ray.
  if (goals.range()) options.expansions_per_poll = 64 / goals.goals().size();
  auto rule = RuleOver<kTies>(cells, is_goal, estimate);
  return RunGridSearch(rule, search, options);
}

// It suits any map, mover and goal. `solver` is kDijkstra, kBfs, kGreedy or kAStar; only the last
// two use `heuristic`.
SearchResult SearchCells(const GridSearch& search, Solver solver, Heuristic heuristic);

}  // namespace jerboa
