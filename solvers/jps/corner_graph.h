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
#include "solvers/search/priced_graph.h"
#include "solvers/search/topology.h"
#include "solvers/workspace.h"

namespace jerboa {

// The simple subgoal graph of Uras, Koenig and Hernandez, "Subgoal Graphs for Optimal Pathfinding
// in Eight-Neighbor Grids", 2013, with the rough arcs. Two corners are joined if the parallelogram
// of shortest ways between them holds no wall and no other corner. Distances in it are those on
// the grid, in the gait's prices. No edge leads to a dead end, so that warps leave it two-way.
class CornerGraph : public PricedGraph {
 public:
  // `keep_going` is asked now and then, with the steps scanned and the edges found so far; if it
  // says no there is no graph. `ground` must outlive the result.
  using KeepGoing = std::function<bool(size_t steps, size_t edges)>;
  static std::optional<CornerGraph> Build(const EvenGround& ground, const Corners& corners,
                                          const KeepGoing& keep_going);
  // The same for an index: RESOURCE_EXHAUSTED or CANCELLED by the budget.
  static absl::StatusOr<CornerGraph> Build(const EvenGround& ground, const Corners& corners,
                                           const IndexBudget& budget);

  Cell cell(uint32_t corner) const { return cells_[corner]; }
  const EvenGround& ground() const { return *ground_; }

 private:
  const EvenGround* ground_ = nullptr;
  std::vector<Cell> cells_;
};

}  // namespace jerboa
