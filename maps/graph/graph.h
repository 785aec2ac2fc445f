#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/vector.h"
#include "maps/geometry.h"

namespace jerboa {

enum class NodeKind : uint8_t {
  kWaypoint,
  kRoom,
  kCorridor,
  kDoor,
  kStairs,
  kEscalator,
  kLift,
  kRamp,
};

// "waypoint", "room", "corridor", "door", "stairs", "escalator", "lift" or "ramp".
const char* NameOf(NodeKind kind);

// A feature is whatever an instance can shut. They are numbered from 1, by the graph's owner.
inline constexpr uint32_t kNoFeature = 0;

struct GraphNode {
  Point position;
  int32_t floor = 0;
  NodeKind kind = NodeKind::kWaypoint;
};

// One direction only.
struct GraphEdge {
  uint32_t from = 0;
  uint32_t to = 0;
  double cost = 0;  // Finite and not negative.
  uint32_t feature = kNoFeature;
  uint32_t zone = 0;  // Who may pass, as the graph's owner numbers it; 0 for anyone.
};

// A directed graph in space. Immutable, so any thread may read it.
class Graph {
 public:
  Graph() = default;

  // Every edge must join two of the nodes.
  Graph(std::vector<GraphNode> nodes, std::vector<GraphEdge> edges);

  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }
  const GraphNode& node(uint32_t index) const { return nodes_[index]; }
  std::span<const GraphNode> nodes() const { return nodes_; }
  std::span<const GraphEdge> edges() const { return edges_; }
  std::span<const GraphEdge> EdgesFrom(uint32_t node) const {
    return {edges_.data() + first_edge_[node], edges_.data() + first_edge_[node + 1]};
  }

  // No way leads from one piece to another. They are numbered from 1.
  uint32_t piece(uint32_t node) const { return pieces_[node]; }
  uint32_t piece_count() const { return piece_count_; }

  // The least that any edge charges for a unit of distance. A straight line times this never
  // overestimates, however cheap a lift or a portal is.
  double cost_per_distance() const { return cost_per_distance_; }

  size_t Bytes() const;

 private:
  std::vector<GraphNode> nodes_;
  std::vector<GraphEdge> edges_;  // Sorted by `from`.
  std::vector<uint32_t> first_edge_;
  std::vector<uint32_t> pieces_;
  uint32_t piece_count_ = 0;
  double cost_per_distance_ = 0;
};

}  // namespace jerboa
