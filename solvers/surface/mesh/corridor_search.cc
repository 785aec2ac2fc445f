#include "solvers/surface/mesh/corridor_search.h"

#include <bit>

namespace jerboa::navmesh {
namespace {

// Keeps rounding from making the estimate too high.
constexpr float kEstimateScale = 0.999F;
// With more targets than this, the estimate is the distance to the box around them.
constexpr size_t kTargetsEstimated = 8;

uint32_t PolygonOfTarget(const Target& target) { return target.spot.polygon; }

class CorridorSearch {
 public:
  CorridorSearch(Scene& scene, Spot start, float max_cost)
      : scene_(scene),
        surface_(scene.surface),
        mover_(scene.mover),
        nodes_(scene.nodes),
        heap_(scene.scratch.heap),
        targets_(scene.scratch.targets),
        start_(start),
        scale_(kEstimateScale * mover_.lowest_rate) {
    std::ranges::sort(targets_, {},
                      [](const Target& t) { return std::pair(t.spot.polygon, t.goal); });
    for (const Target& target : targets_) goal_box_.Add(target.spot.at);
    ceiling_ = kEstimateScale * CostByCheapLink(mover_, goal_box_);
    if (ceiling_ > max_cost) max_length_ = max_cost / scale_;
  }

  Arrival Run(std::vector<Point>* trace) {
    scene_.Begin({.id = start_.polygon, .polygon = start_.polygon, .at = start_.at});
    heap_.Clear();
    Push(0);
    for (uint64_t key = heap_.Pop(); key != Heap<uint64_t>::kNone; key = heap_.Pop()) {
      if (std::bit_cast<float>(static_cast<uint32_t>(key >> 32)) >= best_cost_) break;
      const auto index = static_cast<uint32_t>(key);
      if (nodes_[index].closed()) continue;
      if (!scene_.Proceed()) return {};

      if (trace != nullptr) trace->push_back(scene_.mesh.frame.Out(nodes_[index].at));
      Expand(index);
    }
    return arrival_;
  }

 private:
  float Estimate(Vec from) const {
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

  // Floats that are not negative sort as their bits do. A node is pushed again when it gets
  // cheaper, and its older entries are skipped.
  void Push(uint32_t index) {
    const float total = nodes_[index].cost + Estimate(nodes_[index].at);
    const bool pushed = heap_.Push(uint64_t{std::bit_cast<uint32_t>(total)} << 32 | index);
    if (!pushed) scene_.max_expansions = 0;  // Ends the search as a limit does.
  }

  void Improve(uint32_t index, uint32_t parent, uint32_t via, float cost) {
    Node& node = nodes_[index];
    if (cost >= node.cost) return;
    node.parent = parent;
    node.via = via;
    node.cost = cost;
    Push(index);
  }

  // The costs between middles overstate what the funnel will give, so only this bound is safe.
  bool IsTooFar(uint32_t arc) const {
    const Vec middle = surface_.arc(arc).middle;
    const Portal& portal = surface_.portal(arc);
    const float slack =
        std::max(PlanDistance(middle, portal.left), PlanDistance(middle, portal.right));
    return PlanDistance(start_.at, middle) + PlanDistance(middle, goal_box_.Clamp(middle)) >
           max_length_ + 2 * slack;
  }

  void Expand(uint32_t index) {
    const Node node = nodes_[index];
    nodes_[index].cost = -node.cost;
    const float rate = mover_.RateOn(node.polygon);
    const auto cost_to = [&](Vec point) { return node.cost + Distance(node.at, point) * rate; };
    for (const Target& target :
         std::ranges::equal_range(targets_, node.polygon, {}, PolygonOfTarget)) {
      if (cost_to(target.spot.at) < best_cost_) {
        best_cost_ = cost_to(target.spot.at);
        arrival_.node = index;
        arrival_.target = target;
      }
    }

    const Surface::Polygon& polygon = surface_.polygon(node.polygon);
    const Surface::Polygon& after = surface_.polygon(node.polygon + 1);
    const uint32_t came_from = (node.via & kViaHop) != 0 ? kNone : nodes_[node.parent].polygon;
    for (uint32_t a = polygon.first_arc; a < after.first_arc; ++a) {
      const Surface::Arc& arc = surface_.arc(a);
      if (arc.polygon == came_from) continue;
      const uint32_t known = nodes_.Find(arc.node);
      if (known != kNone ? nodes_[known].closed() : !scene_.IsOpen(arc.polygon)) continue;
      if (max_length_ != kInfinity && IsTooFar(a)) {
        arrival_.pruned = true;
      } else if (known != kNone) {
        Improve(known, index, a, cost_to(nodes_[known].at));
      } else {
        Push(nodes_.Add({arc.node, arc.polygon, index, a, arc.middle, cost_to(arc.middle)}));
      }
    }
    for (uint32_t h = polygon.first_hop; h < after.first_hop; ++h) {
      const Hop& hop = surface_.hops()[h];
      if (!scene_.IsOpen(hop)) continue;
      const float cost = cost_to(hop.from.at) + mover_.CostOf(hop);
      const uint32_t id = surface_.NodeOfHop(h);
      if (const uint32_t known = nodes_.Find(id); known == kNone) {
        Push(nodes_.Add({id, hop.to.polygon, index, h | kViaHop, hop.to.at, cost}));
      } else {
        Improve(known, index, h | kViaHop, cost);
      }
    }
  }

  Scene& scene_;
  const Surface& surface_;
  const Mover& mover_;
  NodeTable& nodes_;
  Heap<uint64_t>& heap_;
  std::vector<Target>& targets_;
  const Spot start_;
  const float scale_;
  Bounds goal_box_;
  float ceiling_ = kInfinity;  // On the estimate.
  float max_length_ = kInfinity;
  float best_cost_ = kInfinity;
  Arrival arrival_;
};

}  // namespace

Arrival SearchCorridor(Scene& scene, Spot start, float max_cost, std::vector<Point>* trace) {
  return CorridorSearch(scene, start, max_cost).Run(trace);
}

float CostByCheapLink(const Mover& mover, const Bounds& goal) {
  float least = kInfinity;
  for (const uint32_t h : mover.cheap_hops) {
    const Hop& hop = mover.surface->hops()[h];
    least = std::min(
        least, mover.CostOf(hop) + Distance(hop.to.at, goal.Clamp(hop.to.at)) * mover.lowest_rate);
  }
  return least;
}

}  // namespace jerboa::navmesh
