#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "maps/navmesh/locator.h"
#include "maps/navmesh/nav_mesh.h"
#include "memory/heap.h"
#include "solvers/path_query.h"
#include "solvers/surface/mesh/shut_set.h"
#include "solvers/workspace.h"

namespace jerboa::navmesh {

// Set in a Node's `via` if that is a hop rather than an arc.
inline constexpr uint32_t kViaHop = uint32_t{1} << 31;

// A place that a search or a flood has reached.
struct Node {
  uint32_t id = 0;
  uint32_t polygon = 0;
  uint32_t parent = kNone;  // An index into the table.
  uint32_t via = kNone;
  Vec at;
  float cost = 0;  // Negated once the node is expanded, which keeps it to half a cache line.

  bool closed() const { return std::signbit(cost); }
};

// The nodes of one search, in the order reached, and by id. A sparse set (Briggs and Torczon): a
// slot counts only if its node points back at it, so nothing is cleared between searches.
class NodeTable {
 public:
  void Reset(size_t id_count) {
    if (slots_.size() < id_count) slots_ = std::vector<uint32_t>(id_count);
    nodes_.clear();
  }

  // The node's index, or kNone.
  uint32_t Find(uint32_t id) const {
    const uint32_t slot = slots_[id];
    return slot < nodes_.size() && nodes_[slot].id == id ? slot : kNone;
  }

  uint32_t Add(const Node& node) {
    slots_[node.id] = nodes_.size();
    nodes_.push_back(node);
    return slots_[node.id];
  }

  Node& operator[](uint32_t index) { return nodes_[index]; }
  std::span<const Node> all() const { return nodes_; }
  uint32_t size() const { return nodes_.size(); }
  size_t Bytes() const {
    return slots_.capacity() * sizeof(uint32_t) + nodes_.capacity() * sizeof(Node);
  }

 private:
  std::vector<uint32_t> slots_;
  std::vector<Node> nodes_;
};

// Where a search may end, for goal number `goal`.
struct Target {
  Spot spot;
  uint32_t goal = 0;
};

// A point of a path, and how it is reached from the one before.
struct Step {
  Vec at;
  float rate = 0;
  uint32_t hop = kNone;
  bool needed = false;
};

struct MeshScratch final : Workspace::Part {
  size_t Bytes() const override {
    const auto held = []<class T>(const std::vector<T>& v) { return v.capacity() * sizeof(T); };
    return sizeof(*this) + locator.Bytes() + nodes.Bytes() + heap_budget.used + held(numbers) +
           held(islands) + held(goals) + held(targets) + held(steps);
  }

  Locator locator;
  NodeTable nodes;
  MemoryBudget heap_budget;  // Only counts; a Scene applies the cap, by the number of nodes.
  Heap<uint64_t> heap{heap_budget};
  std::vector<uint32_t> numbers;
  std::vector<uint32_t> islands;
  std::vector<Vec> goals;
  std::vector<Target> targets;
  std::vector<Step> steps;
};

// All that one query works with: a mover on its surface, an instance's doors, and a workspace.
class Scene {
 public:
  enum class Halt { kNo, kLimit, kCancelled };

  Scene(const NavMesh& of, const Mover& as, const ShutSet& shut, Workspace& workspace)
      : mesh(of),
        mover(as),
        surface(*as.surface),
        scratch(workspace.Get<MeshScratch>()),
        locator(scratch.locator),
        nodes(scratch.nodes),
        shut_(shut),
        workspace_(workspace) {
    scratch.locator.Bind(surface);
    // A node may cost its place in the table, the heap and the path, in vectors that double.
    constexpr size_t kNodeBytes = 2 * (sizeof(Node) + 2 * sizeof(uint64_t) + sizeof(Step));
    const size_t slot_bytes = sizeof(uint32_t) * (surface.node_count() + 1);
    max_nodes_ = (std::max(workspace.max_bytes(), slot_bytes) - slot_bytes) / kNodeBytes;
    if (max_nodes_ == 0) halt = Halt::kLimit;
  }

  bool IsOpen(uint32_t polygon) const {
    return mover.RateOn(polygon) > 0 && !shut_.Contains(polygon);
  }
  bool IsOpen(const Hop& hop) const {
    return mover.CanTake(hop) && !shut_.Contains(surface.polygon_count() + hop.link) &&
           IsOpen(hop.to.polygon);
  }

  // The open ground that a mover at `point` stands on, if any.
  Spot Stand(Vec point) const {
    const Spot spot = locator.Under(point, [&](uint32_t polygon) { return IsOpen(polygon); });
    return spot && IsOpen(spot.polygon) ? spot : Spot{};
  }

  // Moves a spot that is on the rim of its polygon a little way in, if a mover there could be taken
  // to stand on another. Where shut polygons meet at a corner, that one may be beyond them.
  Spot Settle(Spot spot) const {
    if (Stand(spot.at).polygon == spot.polygon) return spot;
    const std::span<const Vec> corners = surface.corners(spot.polygon);
    Vec middle;
    for (const Vec corner : corners)
      middle = middle + corner * (1.0F / static_cast<float>(corners.size()));
    const float step = 4 * surface.tolerance();
    const float t = step / std::max(PlanDistance(spot.at, middle), step);
    return {spot.polygon, surface.Closest(spot.polygon, Lerp(spot.at, middle, t))};
  }

  // Why a mover cannot be at `point`: `blocked`, or kOutOfBounds if it is well clear of the mesh.
  Outcome Refusal(Vec point, Outcome blocked) const {
    const float margin = 2 * surface.body().radius + surface.body().height;
    const Bounds bounds = surface.bounds().Grown({margin, kMaxCoordinate, margin});
    return bounds.Contains(point) ? blocked : Outcome::kOutOfBounds;
  }

  // Empties the node table, and enters a first node.
  void Begin(const Node& first) {
    nodes.Reset(surface.node_count() + 1);  // Islands, which count from 1, fit too.
    nodes.Add(first);
  }

  // Adds to the table, by their own numbers, the open neighbours of a node whose portals `pass`.
  template <class Pass>
  void FloodFrom(uint32_t index, Pass pass) {
    const uint32_t polygon = nodes[index].polygon;
    const uint32_t end = surface.polygon(polygon + 1).first_arc;
    for (uint32_t a = surface.polygon(polygon).first_arc; a < end; ++a) {
      const uint32_t next = surface.arc(a).polygon;
      if (nodes.Find(next) == kNone && pass(surface.portal(a)) && IsOpen(next)) {
        nodes.Add({next, next, index, a});
      }
    }
  }

  // Counts one expansion. False, with `halt` set, if the query must stop instead.
  bool Proceed() {
    if (expanded >= max_expansions || nodes.size() > max_nodes_) [[unlikely]] {
      halt = Halt::kLimit;
      return false;
    }
    return ++expanded % kExpansionsPerPoll != 0 || Poll();
  }

  bool Poll() {
    if (workspace_.ShouldStop()) halt = Halt::kCancelled;
    return halt != Halt::kCancelled;
  }

  const NavMesh& mesh;
  const Mover& mover;
  const Surface& surface;
  MeshScratch& scratch;
  const Locator& locator;
  NodeTable& nodes;
  uint64_t expanded = 0;
  uint64_t max_expansions = std::numeric_limits<uint64_t>::max();
  Halt halt = Halt::kNo;

 private:
  static constexpr uint64_t kExpansionsPerPoll = 1024;

  const ShutSet& shut_;
  const Workspace& workspace_;
  size_t max_nodes_ = 0;
};

}  // namespace jerboa::navmesh
