#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "maps/graph/graph.h"
#include "solvers/search/place_tolls.h"
#include "solvers/search/topology.h"

namespace jerboa {

// What one search may not use.
struct Barriers {
  std::span<const uint32_t> shut;         // Features, sorted.
  bool nodes_are_features = false;        // Node i is feature i + 1.
  std::span<const uint8_t> closed_zones;  // By zone; empty if none is closed.
  const PlaceTolls* tolls = nullptr;      // On entering a node.

  double TollOn(uint32_t node) const { return tolls != nullptr ? tolls->At(node) : 1; }
  double CostOf(const GraphEdge& edge) const { return edge.cost * TollOn(edge.to); }
  bool IsShut(uint32_t feature) const { return std::ranges::binary_search(shut, feature); }
  bool Allow(const GraphEdge& edge) const {
    if (edge.zone != 0 && !closed_zones.empty() && closed_zones[edge.zone] != 0) return false;
    if (TollOn(edge.to) == kWallFactor) return false;
    return shut.empty() || !((edge.feature != kNoFeature && IsShut(edge.feature)) ||
                             (nodes_are_features && IsShut(edge.to + 1)));
  }
};

// A graph less its barriers. An arc's `via` is its place in Graph::edges. Which node a point stands
// on is for the graph's owner to say.
struct GraphNetwork {
  using Cost = double;

  Numbered extent() const { return {graph.size()}; }
  bool IsOpen(Place node) const {
    return (!barriers.nodes_are_features || !barriers.IsShut(node + 1)) &&
           barriers.TollOn(node) != kWallFactor;
  }

  void ForEachNode(auto visit) const {
    for (Place node = 0; node < graph.size(); ++node) {
      if (IsOpen(node)) visit(node);
    }
  }

  void ForEachArcFrom(Place node, auto visit) const {
    for (const GraphEdge& edge : graph.EdgesFrom(node)) {
      if (barriers.Allow(edge)) visit(edge.to, barriers.CostOf(edge), &edge - graph.edges().data());
    }
  }

  void ForEachArcInto(Place node, auto visit) const {
    for (const uint32_t via : graph.EdgesInto(node)) {
      const GraphEdge& edge = graph.edges()[via];
      if (barriers.Allow(edge) && IsOpen(edge.from)) visit(edge.from, barriers.CostOf(edge), via);
    }
  }

  // One-way edges too, as a graph's author means a one-way street to be part of its town.
  static bool Joins(Place /*node*/, uint32_t /*via*/) { return true; }

  const Point& PositionOf(Place node) const { return graph.node(node).position; }
  Cost LowerBound(Place from, Place to) const {
    return graph.cost_per_distance() * Distance(PositionOf(from), PositionOf(to));
  }

  const Graph& graph;
  Barriers barriers;
};

}  // namespace jerboa
