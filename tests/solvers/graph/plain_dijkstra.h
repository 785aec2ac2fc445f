#pragma once

#include <cmath>
#include <queue>
#include <utility>
#include <vector>

#include "maps/graph/graph.h"

namespace jerboa {

// Lowers `costs`, which are infinite but at the starts, to the cheapest by edges that are allowed.
template <class Allow>
void PlainDijkstra(const Graph& graph, std::vector<double>& costs, Allow allow) {
  std::priority_queue<std::pair<double, uint32_t>> open;
  for (uint32_t node = 0; node < costs.size(); ++node) {
    if (std::isfinite(costs[node])) open.emplace(-costs[node], node);
  }
  while (!open.empty()) {
    const std::pair<double, uint32_t> next = open.top();
    open.pop();
    if (-next.first > costs[next.second]) continue;
    for (const GraphEdge& edge : graph.EdgesFrom(next.second)) {
      if (!allow(edge) || costs[edge.from] + edge.cost >= costs[edge.to]) continue;
      costs[edge.to] = costs[edge.from] + edge.cost;
      open.emplace(-costs[edge.to], edge.to);
    }
  }
}

}  // namespace jerboa
