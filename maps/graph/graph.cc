#include "maps/graph/graph.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "base/union_find.h"

namespace jerboa {

const char* NameOf(NodeKind kind) {
  static constexpr std::array kNames = {"waypoint", "room",      "corridor", "door",
                                        "stairs",   "escalator", "lift",     "ramp"};
  return kNames.at(static_cast<size_t>(kind));
}

Graph::Graph(std::vector<GraphNode> nodes, std::vector<GraphEdge> edges)
    : nodes_(std::move(nodes)),
      edges_(std::move(edges)),
      first_edge_(nodes_.size() + 1),
      pieces_(nodes_.size()) {
  nodes_.shrink_to_fit();
  edges_.shrink_to_fit();
  std::ranges::stable_sort(edges_, {}, &GraphEdge::from);

  UnionFind groups(size());
  double least = std::numeric_limits<double>::infinity();
  for (const GraphEdge& edge : edges_) {
    ++first_edge_[edge.from + 1];
    groups.Join(edge.from, edge.to);
    const double length = Distance(nodes_[edge.from].position, nodes_[edge.to].position);
    if (length > 0) least = std::min(least, edge.cost / length);
  }
  std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
  cost_per_distance_ = std::isfinite(least) ? least : 0;
  for (uint32_t node = 0; node < size(); ++node) {
    const uint32_t first = groups.Root(node);
    pieces_[node] = first == node ? ++piece_count_ : pieces_[first];
  }
}

size_t Graph::Bytes() const {
  return nodes_.size() * (sizeof(GraphNode) + 2 * sizeof(uint32_t)) +
         edges_.size() * sizeof(GraphEdge);
}

}  // namespace jerboa
