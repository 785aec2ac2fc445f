#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "maps/geometry.h"
#include "maps/grid/bitmap.h"
#include "solvers/jps/corners.h"

namespace jerboa {

// The simple subgoal graph of Uras, Koenig and Hernandez, "Subgoal Graphs for Optimal Pathfinding
// in Eight-Neighbor Grids", 2013. Two corners are joined if the parallelogram of shortest ways
// between them holds no wall and no other corner. Distances in it are those on the grid, and an
// edge costs the OctileCost of its ends.
class CornerGraph {
 public:
  struct Edge {
    uint32_t to;
    uint32_t cost;
  };

  // `keep_going` is asked now and then, with the steps scanned and the edges found so far; if it
  // says no there is no graph.
  using KeepGoing = std::function<bool(size_t steps, size_t edges)>;
  static std::optional<CornerGraph> Build(const Bitmap& free, const Corners& corners,
                                          const KeepGoing& keep_going);

  uint32_t size() const { return static_cast<uint32_t>(cells_.size()); }
  size_t edge_count() const { return edges_.size() / 2; }
  uint32_t longest_edge() const { return longest_edge_; }
  Cell cell(uint32_t corner) const { return cells_[corner]; }

  std::span<const Edge> EdgesOf(uint32_t corner) const {
    return {edges_.data() + first_edge_[corner], edges_.data() + first_edge_[corner + 1]};
  }

 private:
  std::vector<Cell> cells_;
  std::vector<uint32_t> first_edge_;
  std::vector<Edge> edges_;
  uint32_t longest_edge_ = 0;
};

}  // namespace jerboa
