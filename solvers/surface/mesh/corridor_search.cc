#include "solvers/surface/mesh/corridor_search.h"

#include "base/cpu.h"
#include "solvers/surface/mesh/mesh_queries.h"

namespace jerboa::navmesh {
namespace {

// Keeps rounding from making the estimate too high.
constexpr float kEstimateScale = 0.999F;
// With more targets than this, the estimate is the distance to the box around them.
constexpr size_t kTargetsEstimated = 8;

// No way to `goal` that takes a cheap link costs less than this.
float CostByCheapLink(const Mover& mover, const Bounds& goal) {
  float least = kInfinity;
  for (const uint32_t h : mover.cheap_hops) {
    const Hop& hop = mover.surface->hops()[h];
    least = std::min(
        least, mover.CostOf(hop) + Distance(hop.to.at, goal.Clamp(hop.to.at)) * mover.lowest_rate);
  }
  return least;
}

// Its places are the surface's search nodes, and one more for having arrived, whose entrance's
// `via` numbers the target. A node stays where it was first entered.
class CorridorRule {
 public:
  using Cost = float;
  static constexpr Ties kTies = Ties::kOlder;

  CorridorRule(const Scene& scene, Spot start, const SearchLimits& limits)
      : scene_(scene),
        surface_(scene.surface),
        mover_(scene.mover),
        targets_(scene.scratch.targets),
        start_(start),
        arrived_(surface_.node_count()),
        scale_(kEstimateScale * mover_.lowest_rate),
        to_goal_counts_(!limits.keep_best) {
    for (const Target& target : targets_) goal_box_.Add(target.spot.at);
    ceiling_ = kEstimateScale * CostByCheapLink(mover_, goal_box_);
    if (ceiling_ > limits.max_cost)
      max_length_ = static_cast<float>(std::min(limits.max_cost, 1e15)) / scale_;
  }

  bool pruned() const { return pruned_; }  // Whether some way was given up for its cost.

  Numbered extent() const { return {scene_.ground.node_count()}; }
  bool IsGoal(Place place) const { return place == arrived_; }

  Cost Estimate(const MeshNode& node) const {
    if (node.place == arrived_) return 0;
    const Vec from = node.entrance.at;
    float distance = kInfinity;
    if (targets_.size() == 1) {
      distance = Distance(from, goal_box_.min);
    } else if (targets_.size() <= kTargetsEstimated) {
      for (const Target& target : targets_) {
        distance = std::min(distance, Distance(from, target.spot.at));
      }
    } else {
      distance = Distance(from, goal_box_.Clamp(from));
    }
    return std::min(distance * scale_, ceiling_);
  }

  void Expand(const MeshNode& node, auto emit) {
    const Entrance& here = node.entrance;
    const float rate = scene_.RateOn(here.area);
    const auto cost_to = [&](Vec point) { return Distance(here.at, point) * rate; };
    // The step to a place that is entered at one point only.
    const auto step_to = [](Spot to, uint32_t via, float cost) {
      return [=](Entrance& entrance, const MeshNode*) {
        entrance = {to.polygon, via, to.at};
        return cost;
      };
    };
    for (const Target& target : TargetsOn(targets_, here.area)) {
      emit(arrived_, step_to(target.spot, &target - targets_.data(), cost_to(target.spot.at)), 0);
    }

    const uint32_t came_from = (here.via & kViaHop) != 0 ? kNone : scene_.PolygonAt(node.parent());
    const std::span<const Arc> arcs = scene_.ground.ArcsFrom(here.area);
    for (uint32_t a = 0; a < arcs.size(); ++a) {
      const Arc& arc = arcs[a];
      if (arc.polygon == came_from) continue;
      emit(
          arc.node,
          [&](Entrance& entrance, const MeshNode* known) {
            if (known != nullptr ? known->closed() : !scene_.IsOpen(arc.polygon)) return kInfinity;
            if (max_length_ != kInfinity && IsTooFar(arc)) {
              pruned_ = true;
              return kInfinity;
            }
            entrance = {arc.polygon, a, known != nullptr ? known->entrance.at : arc.middle};
            return cost_to(entrance.at);
          },
          0);
    }
    scene_.ForEachHopFrom(here.area, [&](uint32_t h, const Hop& hop) {
      emit(surface_.NodeOfHop(h),
           step_to(hop.to, h | kViaHop, cost_to(hop.from.at) + mover_.CostOf(hop)), 0);
    });
  }

 private:
  // The costs between middles overstate what the funnel will give, so only this bound is safe.
  bool IsTooFar(const Arc& arc) const {
    const Vec middle = arc.middle;
    const Portal& portal = arc.portal;
    const float slack =
        std::max(PlanDistance(middle, portal.left), PlanDistance(middle, portal.right));
    const float to_goal = to_goal_counts_ ? PlanDistance(middle, goal_box_.Clamp(middle)) : 0;
    return PlanDistance(start_.at, middle) + to_goal > max_length_ + 2 * slack;
  }

  const Scene& scene_;
  const Surface& surface_;
  const Mover& mover_;
  const std::vector<Target>& targets_;
  const Spot start_;
  const Place arrived_;
  const float scale_;
  const bool to_goal_counts_;
  Bounds goal_box_;
  float ceiling_ = kInfinity;  // On the estimate.
  float max_length_ = kInfinity;
  bool pruned_ = false;
};

// Open ground is where a corridor of portal middles bends for no reason, and where a look along
// the straight line is cheapest. Gives the node at its end, or kNone.
uint32_t TryStraightLine(Scene& scene, Spot start, Vec goal) {
  const Mover& mover = scene.mover;
  if (CostByCheapLink(mover, {goal, goal}) < Distance(start.at, goal) * mover.lowest_rate)
    return kNone;
  const WalkEnd end = Walk(scene, start, goal);
  if (!end.arrived) return kNone;
  for (uint32_t i = end.node; i != MeshNode::kNoParent; i = scene.nodes[i].parent()) {
    if (scene.RateOn(scene.PolygonAt(i)) > mover.lowest_rate) return kNone;
  }
  return end.node;
}

void EndAtNearest(const Scene& scene, Corridor& corridor) {
  const std::vector<Target>& targets = scene.scratch.targets;
  const auto closest = [&](uint32_t polygon, const Target& target) {
    return scene.ground.Closest(polygon, target.spot.at);
  };
  const auto gap = [&](uint32_t polygon, const Target& target) {
    return Distance(closest(polygon, target), target.spot.at);
  };
  corridor.node = BestSoFar(scene.nodes, targets.size(), [&](const MeshNode& node, size_t i) {
    return node.place == scene.surface.node_count() ? kInfinity
                                                    : gap(node.entrance.area, targets[i]);
  });
  const uint32_t polygon = scene.PolygonAt(corridor.node);
  const Target target =
      std::ranges::min(targets, {}, [&](const Target& each) { return gap(polygon, each); });
  corridor.end = {scene.Settle({polygon, closest(polygon, target)}), target.goal};
}

}  // namespace

Corridor SearchCorridor(Scene& scene, Spot start, const SearchLimits& limits,
                        std::vector<Point>* trace) {
  std::vector<Target>& targets = scene.scratch.targets;
  if (targets.size() == 1) {
    scene.expanded = 0;
    const uint32_t node = TryStraightLine(scene, start, targets[0].spot.at);
    if (scene.halt == SearchEnd::kStopped) return {{SearchEnd::kStopped}};
    if (node != kNone && scene.expanded <= limits.max_expansions) {
      for (size_t i = 0; trace != nullptr && i < scene.expanded; ++i) {
        const uint32_t polygon = scene.PolygonAt(std::min<size_t>(i, scene.nodes.size() - 1));
        trace->push_back(scene.mesh.frame.Out(scene.ground.Closest(polygon, targets[0].spot.at)));
      }
      return {{SearchEnd::kGoal, 0, scene.expanded}, node, targets[0]};
    }
  }
  SortByPolygon(targets);
  CorridorRule rule(scene, start, limits);
  BestFirst search(rule, scene.workspace,
                   {.limits = {limits.max_expansions},
                    .expansions_per_poll = Scene::kExpansionsPerPoll,
                    .spare_bytes = scene.spare_bytes()});
  Corridor corridor{RunTuned([&] {
    search.AddStart(scene.ground.NodeOf(start.polygon), [&](Entrance& entrance, const MeshNode*) {
      entrance = {start.polygon, kNoArc, start.at};
      return 0.0F;
    });
    return search.Run();
  })};
  for (size_t i = 0; trace != nullptr && i < scene.nodes.size(); ++i) {
    if (scene.nodes[i].closed()) trace->push_back(scene.mesh.frame.Out(scene.nodes[i].entrance.at));
  }
  SearchEnd& end = corridor.result.end;
  if (end == SearchEnd::kExhausted && rule.pruned()) end = SearchEnd::kLimit;
  if (end == SearchEnd::kGoal) {
    const MeshNode& arrived = scene.nodes[corridor.result.goal];
    corridor.node = arrived.parent();
    corridor.end = targets[arrived.entrance.via];
  } else if (end == SearchEnd::kLimit && limits.keep_best && scene.nodes.size() > 0) {
    EndAtNearest(scene, corridor);
  }
  return corridor;
}

}  // namespace jerboa::navmesh
