#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/search/best_first.h"
#include "solvers/search/graph/graph_landmarks.h"
#include "solvers/search/graph/graph_topology.h"
#include "solvers/workspace.h"

namespace jerboa {

// A way on to the graph from a start, or off it to a goal.
struct Terminal {
  uint32_t node = 0;
  double cost = 0;  // Between the node and `at`.
  Point at;
  uint32_t tag = 0;  // The caller's own.
};

// A* from the cheapest of many starts to the cheapest of many goals. It lives in a workspace: set
// the terminals, Run, and read the result before the workspace's next search.
class GraphSearch final : public Workspace::Part {
 public:
  // With SearchEnd::kGoal, sets the way; after a limit too, if the best so far is wanted. Drops the
  // terminals that cannot matter.
  SearchResult Run(const GraphNetwork& network, const GraphLandmarks& landmarks, Guidance guidance,
                   const SearchLimits& limits, Workspace& workspace);

  // Calls visit(node) for each that the last run expanded.
  template <class Visit>
  void ForEachExpanded(Visit visit) const {
    for (const Node<double>& node : *reached_) {
      if (node.closed()) visit(node.place);
    }
  }

  size_t Bytes() const override;

  std::vector<Terminal> starts;
  std::vector<Terminal> goals;

  // The way found. It has no goal, and an infinite cost, if it stops short.
  double cost = 0;
  const Terminal* start = nullptr;
  const Terminal* goal = nullptr;
  std::vector<const GraphEdge*> edges;

 private:
  class Rule;

  void DropOtherRegions(const Regions& regions, std::vector<Terminal>& from,
                        const std::vector<Terminal>& others);
  void IndexGoals();
  size_t SlotOf(uint32_t node) const;
  void Trace(const GraphNetwork& network, uint32_t index);

  const Pool<Node<double>>* reached_ = nullptr;
  std::vector<const Terminal*> goal_slots_;  // A hash table of the cheapest goal at each node.
  Reachable reachable_;
};

}  // namespace jerboa
