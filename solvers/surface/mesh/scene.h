#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solvers/path_query.h"
#include "solvers/search/best_first.h"
#include "solvers/search/regions.h"
#include "solvers/surface/mesh/mesh_topology.h"

namespace jerboa::navmesh {

// Its entrance's area is a polygon.
using MeshNode = Node<float>;

// Where a search may end, for goal number `goal`.
struct Target {
  Spot spot;
  uint32_t goal = 0;
};

// Of some that are sorted by polygon, those on one.
inline std::span<const Target> TargetsOn(std::span<const Target> targets, uint32_t polygon) {
  if (targets.size() == 1) return targets.first(targets[0].spot.polygon == polygon ? 1 : 0);
  return std::ranges::equal_range(targets, polygon, {},
                                  [](const Target& each) { return each.spot.polygon; });
}
inline void SortByPolygon(std::vector<Target>& targets) {
  if (targets.size() > 1)
    std::ranges::stable_sort(targets, {},
                             [](const Target& t) { return std::pair(t.spot.polygon, t.goal); });
}

// A point of a path, and how it is reached from the one before.
struct Step {
  Vec at;
  float rate = 0;
  uint32_t hop = kNone;
  bool needed = false;
};

struct MeshScratch final : Workspace::Part {
  size_t Bytes() const override {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): one of them holds pointers.
    const auto held = []<class T>(const std::vector<T>& v) { return v.capacity() * sizeof(T); };
    return sizeof(*this) + reachable.Bytes() + held(numbers) + held(targets) + held(steps) +
           held(spare_steps) + held(corridor);
  }

  Reachable reachable;
  std::vector<uint32_t> numbers;
  std::vector<Target> targets;
  std::vector<Step> steps;
  std::vector<Step> spare_steps;
  std::vector<const Arc*> corridor;
};

// All that one query works with: a mover on its surface, an instance's patches, and a workspace.
class Scene : public MeshTopology {
 public:
  Scene(const NavMesh& of, const Mover& as, const ShutSet& shut, const CutSurface& on,
        Workspace& in)
      : MeshTopology(of, as, shut, on),
        workspace(in),
        scratch(in.Get<MeshScratch>()),
        nodes(in.Get<SearchSpace>().nodes<float>()),
        space_(in.Get<SearchSpace>()) {}

  // Of the workspace's cap, what a search leaves for the steps of its path.
  size_t spare_bytes() const { return workspace.max_bytes() / 2; }

  uint32_t PolygonAt(uint32_t index) const { return nodes[index].entrance.area; }

  // The arc by which a node was entered from its parent.
  const Arc& ArcInto(const MeshNode& node) const {
    return ground.ArcsFrom(PolygonAt(node.parent()))[node.entrance.via];
  }

  // Moves a spot that is on the rim of its polygon a little way in, if a mover there could be taken
  // to stand on another. Where shut polygons meet at a corner, that one may be beyond them.
  Spot Settle(Spot spot) const {
    if (Stand(spot.at).polygon == spot.polygon) return spot;
    const Vec middle = MiddleOf(spot.polygon);
    const float step = 4 * surface.tolerance();
    const float t = step / std::max(PlanDistance(spot.at, middle), step);
    return {spot.polygon, ground.Closest(spot.polygon, Lerp(spot.at, middle, t))};
  }

  // Why a mover cannot be at `point`: `blocked`, or kOutOfBounds if it is well clear of the mesh.
  Outcome Refusal(Vec point, Outcome blocked) const {
    const float margin = 2 * surface.body().radius + surface.body().height;
    const Bounds bounds = surface.bounds().Grown({margin, kMaxCoordinate, margin});
    return bounds.Contains(point) ? blocked : Outcome::kOutOfBounds;
  }

  // Begins a walk from polygon to polygon, in which the nodes are their own queue. There is a first
  // unless the scene has halted.
  void Begin(uint32_t polygon) {
    if (!space_.Reset(extent(), workspace.max_bytes() - spare_bytes())) halt = SearchEnd::kLimit;
    if (!halt) Enter(polygon, MeshNode::kNoParent, kNoArc);
  }

  // Adds to the nodes the open neighbours of one of them whose portals `pass`.
  template <class Pass>
  void FloodFrom(uint32_t index, Pass pass) {
    const std::span<const Arc> arcs = ground.ArcsFrom(PolygonAt(index));
    for (uint32_t a = 0; a < arcs.size(); ++a) {
      if (pass(arcs[a].portal) && IsOpen(arcs[a].polygon)) Enter(arcs[a].polygon, index, a);
    }
  }

  // Counts one step of a walk. False, with `halt` set, if the query must stop instead.
  bool Proceed() {
    if (++expanded % kExpansionsPerPoll == 0 && workspace.ShouldStop()) halt = SearchEnd::kStopped;
    return !halt;
  }

  static constexpr uint64_t kExpansionsPerPoll = 1024;

  Workspace& workspace;
  MeshScratch& scratch;
  Pool<MeshNode>& nodes;  // Of the last walk or search.
  uint64_t expanded = 0;
  std::optional<SearchEnd> halt;  // kLimit or kStopped.

 private:
  void Enter(uint32_t polygon, uint32_t parent, uint32_t via) {
    uint32_t* const slot = space_.Slot(extent(), polygon);
    if (slot != nullptr && *slot != 0) return;
    if (slot == nullptr || !nodes.Reserve(1)) [[unlikely]] {
      halt = SearchEnd::kLimit;
      return;
    }
    *slot = nodes.Add({0, polygon, MeshNode::LinkTo(parent), {polygon, via}}) + 1;
  }

  SearchSpace& space_;
};

}  // namespace jerboa::navmesh
