#include "solvers/index/hierarchy/graph_index.h"

#include "solvers/index/hierarchy/climb.h"

namespace jerboa {

absl::StatusOr<Hierarchy> BuildHierarchy(const Graph& graph, const IndexBudget& budget) {
  PlainNetwork network;
  for (uint32_t node = 0; node < graph.size(); ++node) {
    uint32_t via = 0;
    for (const GraphEdge& edge : graph.EdgesFrom(node))
      network.arcs.Add({edge.to, via++, edge.cost});
    network.arcs.EndList();
    const Point at = graph.node(node).position - graph.node(0).position;
    network.positions.push_back(
        {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)});
  }
  return Hierarchy::Build(std::move(network), budget);
}

bool LookUpWay(const Hierarchy& hierarchy, const GraphNetwork& network, Workspace& workspace,
               GraphSearch& search) {
  Climb& climb = workspace.Get<Climb>();
  climb.Reset(hierarchy);
  const auto add = [&](Heading heading, const std::vector<Terminal>& ends) {
    for (uint32_t i = 0; i < ends.size(); ++i) climb.AddEnd(heading, ends[i].node, ends[i].cost, i);
  };
  add(Heading::kOut, search.starts);
  add(Heading::kIn, search.goals);
  if (climb.Run(workspace) != SearchEnd::kGoal) return false;
  const Terminal& start = search.starts[climb.start];
  double cost = start.cost;
  search.edges.clear();
  for (uint32_t node = start.node; const uint32_t via : climb.vias) {
    const GraphEdge& edge = network.graph.EdgesFrom(node)[via];
    if (!network.barriers.Allow(edge) || network.barriers.TollOn(edge.to) != 1) return false;
    search.edges.push_back(&edge);
    cost += edge.cost;
    node = edge.to;
  }
  search.start = &start;
  search.goal = &search.goals[climb.goal];
  search.cost = cost + search.goal->cost;
  return true;
}

}  // namespace jerboa
