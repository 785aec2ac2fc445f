#include "solvers/search/graph/landmarks.h"

#include <limits>

#include "solvers/search/best_first.h"

namespace jerboa {
namespace {

struct FloodRule {
  using Cost = uint32_t;
  static constexpr Ties kTies = Ties::kNewer;

  static bool IsGoal(Place /*place*/) { return false; }
  static Cost Estimate(Place /*place*/) { return 0; }
  void Expand(Node<Cost> node, auto emit) const {
    for (const GraphEdge& edge : graph.EdgesFrom(VertexAt(node.place))) {
      emit(PlaceOfVertex(edge.to), static_cast<Cost>(edge.cost / unit), 0);
    }
  }

  const Graph& graph;
  double unit;
};

Graph BothWays(const Graph& graph) {
  std::vector<GraphEdge> edges(graph.edges().begin(), graph.edges().end());
  for (const GraphEdge& edge : graph.edges()) edges.push_back({edge.to, edge.from, edge.cost});
  return {{graph.nodes().begin(), graph.nodes().end()}, std::move(edges)};
}

}  // namespace

GraphLandmarks::GraphLandmarks(const Graph& graph) : rows_(graph.size()) {
  const Graph open = BothWays(graph);
  double longest = 0;  // No cheapest way can cost more.
  for (uint32_t node = 0; node < open.size(); ++node) {
    const std::span<const GraphEdge> edges = open.EdgesFrom(node);
    if (!edges.empty()) longest += std::ranges::max(edges, {}, &GraphEdge::cost).cost;
  }
  unit_ = std::max(longest / kMaxUnits, std::numeric_limits<double>::min());

  // Each landmark is the node of its piece that is farthest from those before it. The first round
  // starts anywhere, and only finds the first landmark.
  Workspace workspace(std::numeric_limits<size_t>::max());
  std::vector<uint32_t> remoteness(graph.size(), UINT32_MAX);
  for (size_t round = 0; round <= kCount; ++round) {
    std::vector<uint32_t> chosen(graph.piece_count(), UINT32_MAX);
    for (uint32_t node = 0; node < graph.size(); ++node) {
      uint32_t& best = chosen[graph.piece(node) - 1];
      if (best == UINT32_MAX || remoteness[node] > remoteness[best]) best = node;
    }
    FloodRule rule{open, unit_};
    BestFirst search(rule, ExtentOfGraph(graph.size()), workspace);
    for (const uint32_t node : chosen) search.AddStart(PlaceOfVertex(node));
    search.Run();
    for (const Node<uint32_t>& reached : search.nodes()) {
      const uint32_t node = VertexAt(reached.place);
      remoteness[node] = round <= 1 ? reached.g : std::min(remoteness[node], reached.g);
      if (round > 0) rows_[node].to[round - 1] = static_cast<int32_t>(reached.g);
    }
  }
}

}  // namespace jerboa
