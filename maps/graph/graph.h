#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/lists.h"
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
  Graph(std::vector<GraphNode> nodes, std::span<const GraphEdge> edges);

  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }
  const GraphNode& node(uint32_t index) const { return nodes_[index]; }
  std::span<const GraphNode> nodes() const { return nodes_; }
  std::span<const GraphEdge> edges() const { return out_.values(); }
  std::span<const GraphEdge> EdgesFrom(uint32_t node) const { return out_[node]; }
  std::span<const uint32_t> EdgesInto(uint32_t node) const { return in_[node]; }  // In edges().

  // The least that any edge charges for a unit of distance. A straight line times this never
  // overestimates, however cheap a lift or a portal is.
  double cost_per_distance() const { return cost_per_distance_; }

  size_t Bytes() const;

 private:
  std::vector<GraphNode> nodes_;
  Lists<GraphEdge> out_;
  Lists<uint32_t> in_;
  double cost_per_distance_ = 0;
};

}  // namespace jerboa
