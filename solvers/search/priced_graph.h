#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "base/lists.h"
#include "solvers/search/topology.h"

namespace jerboa {

// Numbered corners, and edges with whole prices of 1 or more. Immutable.
class PricedGraph {
 public:
  struct Edge {
    uint32_t to;
    uint32_t cost;
  };

  PricedGraph() = default;
  // `in` is empty if every edge can be retraced at its cost. Few edges should cost less than
  // `step`.
  PricedGraph(Lists<Edge> out, Lists<Edge> in, uint32_t step)
      : edges_(std::move(out)), edges_in_(std::move(in)), step_(step) {
    for (const Edge& edge : edges_.values()) longest_edge_ = std::max(longest_edge_, edge.cost);
  }

  uint32_t size() const { return edges_.size(); }
  size_t edge_count() const { return edges_.values().size() / 2; }
  uint32_t step() const { return step_; }
  uint32_t longest_edge() const { return longest_edge_; }
  bool two_way() const { return edges_in_.size() == 0; }

  // With kIn, `to` is where each comes from.
  std::span<const Edge> EdgesOf(uint32_t corner, Heading heading) const {
    return (heading == Heading::kOut || two_way() ? edges_ : edges_in_)[corner];
  }

  // As a network.
  using Cost = uint32_t;
  Numbered extent() const { return {size()}; }
  void ForEachNode(auto visit) const {
    for (Place corner = 0; corner < size(); ++corner) visit(corner);
  }
  void ForEachArcFrom(Place corner, auto visit) const {
    for (const auto& [to, cost] : edges_[corner]) visit(to, cost, 0);
  }
  void ForEachArcInto(Place corner, auto visit) const {
    for (const auto& [from, cost] : EdgesOf(corner, Heading::kIn)) visit(from, cost, 0);
  }
  static bool Joins(Place /*corner*/, uint32_t /*via*/) { return true; }

 private:
  Lists<Edge> edges_;
  Lists<Edge> edges_in_;
  uint32_t step_ = 1;
  uint32_t longest_edge_ = 0;
};

}  // namespace jerboa
