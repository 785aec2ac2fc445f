#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/search/best_first.h"
#include "solvers/search/grid/goal_set.h"
#include "solvers/search/grid/way.h"

// What every search on a grid is given and gives back.

namespace jerboa {

struct GridSearch {
  const GridLayer& layer;
  Cell start;            // Free.
  const GoalSet& goals;  // Sealed, and not empty.
  Workspace& workspace;
  // Gets the way to the goal. After a limit it gets the best so far if `keep_best` is set; in every
  // other case it is left empty.
  Way& way;
  uint64_t max_expansions = std::numeric_limits<uint64_t>::max();
  // In cells. A search may stop once it cannot be met, but the caller checks the way's exact cost.
  double max_cost = std::numeric_limits<double>::infinity();
  bool keep_best = false;
  // If set, a solver that knows the cost without the way may store that, in cells, and give only
  // the way's end.
  std::optional<double>* cost_alone = nullptr;
  std::vector<Cell>* trace = nullptr;  // Gets the nodes that were expanded.
};

constexpr Place PlaceOf(Cell cell) { return PlaceAt(cell.x, cell.y); }
constexpr Cell CellOf(Place place) { return {XOf(place), YOf(place)}; }

// The node that lies nearest to a goal in a straight line; the cheapest of equals. Of very many
// goals some stand for the rest, which keeps this cheaper than the search was.
template <class Cost>
uint32_t BestSoFar(const Pool<Node<Cost>>& nodes, const GoalSet& goals) {
  const size_t stride = (goals.goals().size() + 15) / 16;
  const auto best = std::ranges::min_element(nodes, {}, [&](const Node<Cost>& node) {
    double nearest = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < goals.goals().size(); i += stride) {
      nearest = std::min(nearest, SquaredDistance(CellOf(node.place), goals.goals()[i].centre));
    }
    return std::pair(nearest, node.g);
  });
  return static_cast<uint32_t>(best - nodes.begin());
}

// Runs `rule` on the best-first loop and fills the search's way and trace. A cost of one cell is at
// most `scale` in the rule's units. Beyond what the loop needs, the rule has
// `const Hop* HopTo(Cell from, Node to)`, which is null for a walk, and `size_t
// ExpansionsPerPoll()`.
template <class Rule>
SearchResult RunGridSearch(Rule& rule, const GridSearch& search, double scale,
                           bool greedy = false) {
  SearchOptions options{.max_expansions = search.max_expansions, .greedy = greedy};
  options.expansions_per_poll = std::max<uint64_t>(1, rule.ExpansionsPerPoll());
  // For the best way so far to be of any use, the search must get as far as the limit allows.
  (search.keep_best || greedy ? options.max_g : options.max_f) =
      search.max_cost * scale * (1 + 1e-6);
  const Extent extent{static_cast<uint32_t>(search.layer.width()),
                      static_cast<uint32_t>(search.layer.height())};
  BestFirst<Rule> loop(rule, extent, search.workspace, options);
  loop.AddStart(PlaceOf(search.start));
  const SearchResult result = loop.Run();
  if (result.end == SearchEnd::kOverflow) return result;

  const auto& nodes = loop.nodes();
  if (search.trace != nullptr) {
    for (const auto& node : nodes) {
      if (node.closed()) search.trace->push_back(CellOf(node.place));
    }
  }
  const bool partial = result.end == SearchEnd::kLimit && search.keep_best && nodes.size() > 0;
  if (result.end != SearchEnd::kGoal && !partial) return result;
  for (auto node = nodes[partial ? BestSoFar(nodes, search.goals) : result.goal]; !node.is_start();
       node = nodes[node.parent()]) {
    search.way.push_back(
        {CellOf(node.place), rule.HopTo(CellOf(nodes[node.parent()].place), node)});
  }
  search.way.push_back({search.start});
  std::ranges::reverse(search.way);
  return result;
}

}  // namespace jerboa
