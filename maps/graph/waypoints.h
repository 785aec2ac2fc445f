#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "maps/graph/graph.h"
#include "maps/graph/point_tree.h"
#include "maps/map_source.h"
#include "maps/warp.h"

namespace jerboa {

inline constexpr double kMaxWaypointCoordinate = 1e9;

// A hand-made graph. Node i is feature i + 1; the links, which are the edges that have an id,
// follow the nodes.
struct Waypoints {
  Graph graph;
  PointTree tree;
  std::vector<std::string> ids;  // By feature.
  std::unordered_map<std::string, uint32_t> features;
  std::vector<std::string> names;  // By node.
  bool y_up = false;
  std::vector<Warp> warps;

  static uint32_t FeatureOf(uint32_t node) { return node + 1; }
  size_t Bytes() const {
    size_t bytes = sizeof(*this) + graph.Bytes() + tree.Bytes();
    // An id is held twice, once in a node of the hash table.
    for (const std::string& id : ids)
      bytes += 2 * (sizeof(std::string) + id.size()) + 4 * sizeof(void*);
    for (const std::string& name : names) bytes += sizeof(std::string) + name.size();
    return bytes;
  }
};

}  // namespace jerboa
