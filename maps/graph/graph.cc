#include "maps/graph/graph.h"

#include <algorithm>
#include <array>
#include <limits>

namespace jerboa {

const char* NameOf(NodeKind kind) {
  static constexpr std::array kNames = {"waypoint", "room",      "corridor", "door",
                                        "stairs",   "escalator", "lift",     "ramp"};
  return kNames.at(static_cast<size_t>(kind));
}

Graph::Graph(std::vector<GraphNode> nodes, std::span<const GraphEdge> edges)
    : nodes_(std::move(nodes)),
      out_(size(),
           [&](auto put) {
             for (const GraphEdge& edge : edges) put(edge.from, edge);
           }),
      in_(size(), [&](auto put) {
        for (uint32_t i = 0; i < edges.size(); ++i) put(out_.values()[i].to, i);
      }) {
  nodes_.shrink_to_fit();
  double least = std::numeric_limits<double>::infinity();
  for (const GraphEdge& edge : edges) {
    const double length = Distance(nodes_[edge.from].position, nodes_[edge.to].position);
    if (length > 0) least = std::min(least, edge.cost / length);
  }
  cost_per_distance_ = std::isfinite(least) ? least : 0;
}

size_t Graph::Bytes() const {
  return nodes_.size() * sizeof(GraphNode) + out_.Bytes() + in_.Bytes();
}

}  // namespace jerboa
