#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "maps/graph/waypoints.h"
#include "solvers/search/graph/graph_topology.h"

namespace jerboa {

// A waypoint graph less what an instance has shut. A position stands for the nearest node.
struct WaypointTopology : GraphNetwork {
  // `shut` is sorted. `scratch` is what looking for nodes writes to.
  WaypointTopology(const Waypoints& map, std::span<const uint32_t> shut,
                   std::vector<PointTree::Hit>& scratch)
      : GraphNetwork{map.graph, {.shut = shut, .nodes_are_features = true}},
        tree(map.tree),
        hits(scratch) {}

  // False beyond where any node can be. So far out, all nodes are equally near after rounding.
  static bool IsOnMap(const Point& at) {
    return std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) <= kMaxWaypointCoordinate;
  }

  std::optional<Place> NodeAt(const Point& at, double radius = PointTree::kAnywhere) const {
    if (!IsOnMap(at)) return std::nullopt;
    tree.Nearest(at, 1, radius, hits);
    return !hits.empty() && IsOpen(hits[0].entry->id) ? std::optional(hits[0].entry->id)
                                                      : std::nullopt;
  }

  // Leaves in `hits` the nearest open nodes within `radius` that accept(Place) takes, all equally
  // near; or none.
  template <class Accept>
  void FindNearest(const Point& to, double radius, Accept accept) const {
    for (size_t count = 4;; count *= 4) {
      tree.Nearest(to, IsOnMap(to) ? count : 0, radius, hits);
      const double horizon =
          hits.size() < count ? PointTree::kAnywhere : hits.back().squared_distance;
      std::erase_if(hits, [&](const PointTree::Hit& hit) {
        return !IsOpen(hit.entry->id) || !accept(hit.entry->id);
      });
      const double least = hits.empty() ? horizon : hits[0].squared_distance;
      std::erase_if(hits, [&](const PointTree::Hit& hit) { return hit.squared_distance > least; });
      if (least < horizon || horizon == PointTree::kAnywhere) return;
    }
  }

  // The same, among the nodes that are as near as any, shut ones included.
  template <class Accept>
  void FindNodesAt(const Point& at, Accept accept) const {
    tree.Nearest(at, 1, PointTree::kAnywhere, hits);
    FindNearest(at, hits.empty() ? 0 : std::sqrt(hits[0].squared_distance) * (1 + 1e-12), accept);
  }

  const PointTree& tree;
  std::vector<PointTree::Hit>& hits;
};

static_assert(Topology<WaypointTopology>);

}  // namespace jerboa
