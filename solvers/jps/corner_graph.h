#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/lists.h"
#include "maps/geometry.h"
#include "maps/grid/bitmap.h"
#include "solvers/jps/corners.h"
#include "solvers/search/topology.h"
#include "solvers/workspace.h"

namespace jerboa {

// The simple subgoal graph of Uras, Koenig and Hernandez, "Subgoal Graphs for Optimal Pathfinding
// in Eight-Neighbor Grids", 2013, with the rough arcs. Two corners are joined if the parallelogram
// of shortest ways between them holds no wall and no other corner. Distances in it are those on
// the grid, in the gait's prices. No edge leads to a dead end, so that warps leave it two-way.
class CornerGraph {
 public:
  struct Edge {
    uint32_t to;
    uint32_t cost;
  };

  // `keep_going` is asked now and then, with the steps scanned and the edges found so far; if it
  // says no there is no graph. `ground` must outlive the result.
  using KeepGoing = std::function<bool(size_t steps, size_t edges)>;
  static std::optional<CornerGraph> Build(const EvenGround& ground, const Corners& corners,
                                          const KeepGoing& keep_going);
  // The same for an index: RESOURCE_EXHAUSTED or CANCELLED by the budget.
  static absl::StatusOr<CornerGraph> Build(const EvenGround& ground, const Corners& corners,
                                           const IndexBudget& budget);

  uint32_t size() const { return edges_.size(); }
  size_t edge_count() const { return edges_.values().size() / 2; }
  uint32_t longest_edge() const { return longest_edge_; }
  Cell cell(uint32_t corner) const { return cells_[corner]; }
  const EvenGround& ground() const { return *ground_; }

  // Whether every edge can be retraced at its cost.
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
  const EvenGround* ground_ = nullptr;
  std::vector<Cell> cells_;
  Lists<Edge> edges_;
  Lists<Edge> edges_in_;
  uint32_t longest_edge_ = 0;
};

}  // namespace jerboa
