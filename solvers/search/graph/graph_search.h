#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "maps/graph/graph.h"
#include "solvers/search/best_first.h"
#include "solvers/search/graph/landmarks.h"
#include "solvers/workspace.h"

namespace jerboa {

// What one search may not use.
struct Barriers {
  std::span<const uint32_t> shut;         // Features, sorted.
  bool nodes_are_features = false;        // Node i is feature i + 1.
  std::span<const uint8_t> closed_zones;  // By zone; needed if any edge has one.

  bool IsShut(uint32_t feature) const { return std::ranges::binary_search(shut, feature); }
  bool Allow(const GraphEdge& edge) const {
    if (edge.zone != 0 && closed_zones[edge.zone] != 0) return false;
    return shut.empty() || !((edge.feature != kNoFeature && IsShut(edge.feature)) ||
                             (nodes_are_features && IsShut(edge.to + 1)));
  }
};

// A way on to the graph from a start, or off it to a goal.
struct Terminal {
  uint32_t node = 0;
  double cost = 0;  // Between the node and `at`.
  Point at;
  uint32_t tag = 0;  // The caller's own.
};

enum class Guidance { kNone, kStraightLine, kLandmarks };

// A* from the cheapest of many starts to the cheapest of many goals. It lives in a workspace: set
// the terminals, Run, and read the result before the workspace's next search.
class GraphSearch final : public Workspace::Part {
 public:
  struct Options {
    Barriers barriers;
    Guidance guidance = Guidance::kLandmarks;
    SearchOptions limits;

    // Without this, goals that are plainly out of reach are answered with no search.
    bool exhaust = false;
  };

  // With SearchEnd::kGoal, sets the way. Drops the terminals that cannot matter.
  SearchResult Run(const Graph& graph, const GraphLandmarks& landmarks, const Options& options,
                   Workspace& workspace);

  // Sets the way to the expanded node that is nearest to a goal; false if there is none.
  bool TraceNearest(std::span<const Point> to);

  // Calls visit(node) for each that the last run expanded.
  template <class Visit>
  void ForEachExpanded(Visit visit) const {
    if (reached_ == nullptr) return;
    for (const Node<double>& node : *reached_) {
      if (node.closed()) visit(VertexAt(node.place));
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

  void DropOtherPieces(std::vector<Terminal>& from, const std::vector<Terminal>& others);
  void IndexGoals();
  size_t SlotOf(uint32_t node) const;
  void Trace(uint32_t index);

  const Graph* graph_ = nullptr;
  Barriers barriers_;
  const Pool<Node<double>>* reached_ = nullptr;
  std::vector<const Terminal*> goal_slots_;  // A hash table of the cheapest goal at each node.
  std::vector<uint32_t> pieces_;
};

}  // namespace jerboa
