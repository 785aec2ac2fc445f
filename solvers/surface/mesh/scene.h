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
    return sizeof(*this) + locator.Bytes() + reachable.Bytes() + held(numbers) + held(targets) +
           held(steps);
  }

  Locator locator;
  Reachable reachable;
  std::vector<uint32_t> numbers;
  std::vector<Target> targets;
  std::vector<Step> steps;
};

// All that one query works with: a mover on its surface, an instance's doors, and a workspace.
class Scene : public MeshTopology {
 public:
  Scene(const NavMesh& of, const Mover& as, const ShutSet& shut, Workspace& in)
      : MeshTopology(of, as, shut, in.Get<MeshScratch>().locator),
        workspace(in),
        scratch(in.Get<MeshScratch>()),
        nodes(in.Get<SearchSpace>().nodes<float>()),
        space_(in.Get<SearchSpace>()) {}

  // Of the workspace's cap, what a search leaves for the steps of its path.
  size_t spare_bytes() const { return workspace.max_bytes() / 2; }

  uint32_t PolygonAt(uint32_t index) const { return nodes[index].entrance.area; }

  // Moves a spot that is on the rim of its polygon a little way in, if a mover there could be taken
  // to stand on another. Where shut polygons meet at a corner, that one may be beyond them.
  Spot Settle(Spot spot) const {
    if (Stand(spot.at).polygon == spot.polygon) return spot;
    const Vec middle = MiddleOf(spot.polygon);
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

  // Begins a walk from polygon to polygon, in which the nodes are their own queue. There is a first
  // unless the scene has halted.
  void Begin(uint32_t polygon) {
    if (!space_.Reset(extent(), workspace.max_bytes() - spare_bytes())) halt = SearchEnd::kLimit;
    if (!halt) Enter(polygon, MeshNode::kNoParent, kNoArc, [] { return true; });
  }

  // Adds to the nodes the open neighbours of one of them whose portals `pass`.
  template <class Pass>
  void FloodFrom(uint32_t index, Pass pass) {
    for (const uint32_t a : surface.ArcsFrom(PolygonAt(index))) {
      const uint32_t next = surface.arc(a).polygon;
      Enter(next, index, a, [&] { return pass(surface.portal(a)) && IsOpen(next); });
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
  template <class Admit>
  void Enter(uint32_t polygon, uint32_t parent, uint32_t via, Admit admit) {
    uint32_t* const slot = space_.Slot(extent(), polygon);
    if (slot != nullptr && (*slot != 0 || !admit())) return;
    if (slot == nullptr || !nodes.Reserve(1)) [[unlikely]] {
      halt = SearchEnd::kLimit;
      return;
    }
    *slot = nodes.Add({0, polygon, MeshNode::LinkTo(parent), {polygon, via}}) + 1;
  }

  SearchSpace& space_;
};

}  // namespace jerboa::navmesh
