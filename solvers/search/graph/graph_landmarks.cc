#include "solvers/search/graph/graph_landmarks.h"

#include <limits>

#include "solvers/search/graph/graph_topology.h"

namespace jerboa {
namespace {

// A graph with each edge open both ways, at its price.
struct BothWays : GraphNetwork {
  void ForEachArcFrom(Place node, auto visit) const {
    const auto priced = [&](Place other, double cost, uint32_t via) {
      visit(other, scale.PriceOf(cost), via);
    };
    GraphNetwork::ForEachArcFrom(node, priced);
    GraphNetwork::ForEachArcInto(node, priced);
  }
  void ForEachArcInto(Place node, auto visit) const { ForEachArcFrom(node, visit); }

  PriceScale scale;
};

}  // namespace

GraphLandmarks::GraphLandmarks(const Graph& graph)
    : regions(GraphNetwork{graph}), heights(graph.size(), heights.kMaxGroups) {
  std::vector<double> dearest(graph.size());  // Of each node's edges.
  double shortest = std::numeric_limits<double>::max();
  for (const GraphEdge& edge : graph.edges()) {
    for (const Place end : {edge.from, edge.to}) dearest[end] = std::max(dearest[end], edge.cost);
    if (edge.cost > 0) shortest = std::min(shortest, edge.cost);
  }
  const double longest = std::accumulate(dearest.begin(), dearest.end(), 0.0);
  scale = {1, std::max(longest / kLongest, std::numeric_limits<double>::min()), true};
  const double width = std::clamp(scale.PriceOf(shortest), 1.0, kLongest);

  const BothWays network{{graph}, scale};
  const auto island_of = [&](Place node) { return regions.Of(node); };
  Surveyor<NodeMarks<double>, decltype(island_of)> surveyor(graph.size(), regions.count() + 1,
                                                            island_of, [] { return false; });
  for (Place node = graph.size(); node-- > 0;) surveyor.sites[regions.Of(node)] = {node, 0};
  surveyor.FindEdges(network, width);
  for (size_t lane = 0; lane < heights.lanes(); ++lane)
    surveyor.Measure(network, width, lane, heights);
}

}  // namespace jerboa
