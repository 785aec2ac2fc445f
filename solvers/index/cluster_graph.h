#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/lists.h"
#include "maps/grid/grid_layer.h"
#include "solvers/index/cell_landmarks.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/workspace.h"

namespace jerboa {

// The coarse map of Botea, Müller and Schaeffer's "Near optimal hierarchical path-finding": square
// clusters of cells, a few gates on the lines between them, and the cost from each gate of a
// cluster to each other without leaving it. Immutable.
//
// Neighbouring clusters share the cells of their line, so every step lies within a cluster, and a
// gate is one cell. Any two parts of neighbouring clusters that meet have a gate, as has each end
// of a link, so the gates join whatever the cells do.
class ClusterGraph {
 public:
  static constexpr int32_t kSide = 32;  // From one line to the next.
  static constexpr uint32_t kNone = ~0U;

  struct Gate {
    Cell cell;
    // The clusters that it belongs to, and its place among the gates of each. The end of a link
    // has no second cluster.
    std::array<uint32_t, 2> cluster = {kNone, kNone};
    std::array<uint32_t, 2> slot = {};
  };

  // `layer` has no patches and no walls between cells, and must outlive the result.
  static absl::StatusOr<std::unique_ptr<const ClusterGraph>> Build(const GridLayer& layer,
                                                                   const IndexBudget& budget);

  // One of the clusters that hold a cell of the map.
  uint32_t ClusterOf(Cell cell) const {
    return std::min(cell.y / kSide, down_ - 1) * across_ + std::min(cell.x / kSide, across_ - 1);
  }

  Box BoxOf(uint32_t cluster) const {
    const Cell min{static_cast<int32_t>(cluster) % across_ * kSide,
                   static_cast<int32_t>(cluster) / across_ * kSide};
    return layer_.bounds().Intersect({min, {min.x + kSide, min.y + kSide}});
  }

  std::span<const Gate> gates() const { return gates_; }

  std::span<const uint32_t> GatesOf(uint32_t cluster) const { return members_[cluster]; }

  // The costs from a gate to each of GatesOf(gate.cluster[side]), in units of the layer's
  // min_cost(); infinite where there is no way inside the cluster.
  const float* CostsFrom(const Gate& gate, size_t side) const {
    const uint32_t cluster = gate.cluster[side];
    return &costs_[first_cost_[cluster] + gate.slot[side] * GatesOf(cluster).size()];
  }

  // The gate that one of the layer's hops leads to; kNone if the mover cannot take it.
  uint32_t GateAfter(const Hop& hop) const { return gate_after_[layer_.links().NumberOf(hop)]; }

  size_t Bytes() const;

 private:
  class Builder;

  explicit ClusterGraph(const GridLayer& layer);

  const GridLayer& layer_;
  int32_t across_;
  int32_t down_;
  std::vector<Gate> gates_;
  Lists<uint32_t> members_;
  std::vector<float> costs_;
  std::vector<size_t> first_cost_;  // For each cluster, and then the total.
  std::vector<uint32_t> gate_after_;
};

// Solver::kHpa: finds a route over the gates, and then the cheapest way within the clusters that it
// crosses. That way is legal, but a cheaper one may lie through other clusters.
//
// `graph` and `landmarks`, which may be null, are those of the base of the search's layer, which
// must be only harder than that. The goals have no range, and expansions no limit. It ends with
// kExhausted only in an instance, if its patches have spoilt the route: then search otherwise.
SearchResult SearchClusters(const GridSearch& search, const ClusterGraph& graph,
                            const CellLandmarks* landmarks);

}  // namespace jerboa
