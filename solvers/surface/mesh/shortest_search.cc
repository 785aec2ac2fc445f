#include "solvers/surface/mesh/shortest_search.h"

#include <algorithm>

#include "base/cpu.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/goal_gauge.h"
#include "solvers/surface/mesh/lantern.h"

namespace jerboa::navmesh {
namespace {

// Its places are the corners, the landings of hops, the targets, the start, and last the cones. An
// entrance's `via` is the cone that saw the place. A cone's g is that of its root.
class ShortestRule {
 public:
  using Cost = float;
  static constexpr Ties kTies = Ties::kOlder;

  ShortestRule(Scene& scene, const MeshCorners& corners, double max_cost,
               absl::FunctionRef<bool(const Target&)> take)
      : scene_(scene),
        lantern_(scene, corners),
        cones_(lantern_.cones()),
        gauge_(scene),
        targets_(scene.scratch.targets),
        take_(take),
        rate_(scene.mover.lowest_rate),
        most_(max_cost * (1 + 1e-5) + 4 * rate_ * scene.surface.tolerance()),
        most_cones_(Lantern::MostCones(scene)),
        first_hop_(corners.size() +
                   (scene.is_reshaped() ? std::min(2 * scene.ground.arc_count(), most_cones_) : 0)),
        first_target_(first_hop_ + scene.surface.hops().size()),
        start_(first_target_ + targets_.size()) {}

  Place start() const { return start_; }
  bool pruned() const { return pruned_; }
  bool taken() const { return taken_; }
  bool full() const { return full_; }

  Numbered extent() const { return {start_ + 1 + most_cones_}; }
  bool IsGoal(Place /*place*/) const { return taken_ || full_; }

  Cost Estimate(const MeshNode& node) const {
    if (node.place > start_) return cones_[node.entrance.via].estimate;
    return IsTarget(node.place) ? 0 : static_cast<float>(gauge_.From(node.entrance.at));
  }

  void Expand(const MeshNode& node, auto emit) {
    if (IsTarget(node.place)) {
      Trace(node);
      taken_ = !take_(targets_[node.place - first_target_]);
      return;
    }
    Seer<decltype(emit)> seer{*this, emit, node.g};
    size_t first = cones_.size();
    if (node.place > start_) {
      lantern_.Advance(node.entrance.via, seer);
      // Where a cone neither splits nor ends there is nothing to choose between.
      while (cones_.size() == first + 1 && first < most_cones_) lantern_.Advance(first++, seer);
    } else {
      const Vec at = node.entrance.at;
      lantern_.Radiate(
          {node.entrance.area, at},
          node.place < first_hop_
              ? lantern_.corner(node.place).ShadowOf(FlatOf(cones_[node.entrance.via].root, at))
              : Wedge{},
          seer);
    }
    full_ |= cones_.size() >= most_cones_;
    for (auto i = static_cast<uint32_t>(first); i < cones_.size() && !full_; ++i) {
      Cone& cone = cones_[i];
      if (cone.arc == nullptr) continue;
      cone.estimate = EstimateOf(cone);
      if (Admits(node.g + cone.estimate))
        emit(start_ + 1 + i, StepTo({cone.polygon, cone.arc->middle}, i, 0), 0);
    }
  }

 private:
  template <class Emit>
  struct Seer {
    void SeePolygon(uint32_t number) const {
      const Cone& cone = rule.cones_[number];
      const auto offer = [&](Place place, Vec by, Spot end, double more) {
        if (!rule.lantern_.Sees(cone, by)) return;
        const double cost = Length(FlatOf(cone.root, by)) * rule.rate_ + more;
        if (rule.Admits(g + cost)) emit(place, StepTo(end, number, cost), 0);
      };
      for (const Target& target : TargetsOn(rule.targets_, cone.polygon))
        offer(rule.first_target_ + (&target - rule.targets_.data()), target.spot.at, target.spot,
              0);
      rule.scene_.ForEachHopFrom(cone.polygon, [&](uint32_t h, const Hop& hop) {
        offer(rule.first_hop_ + h, hop.from.at, hop.to, rule.scene_.mover.CostOf(hop));
      });
    }

    void SeeCorner(uint32_t number, const Corner& corner, Flat /*way*/, double length,
                   uint32_t cone) const {
      rule.full_ |= number >= rule.first_hop_;
      // The polygon that the corner was found on may since have been cut.
      const Spot spot{rule.cones_[cone].polygon, corner.spot.at};
      if (!rule.full_ && rule.Admits(g + length * rule.rate_))
        emit(number, StepTo(spot, cone, length * rule.rate_), 0);
    }

    ShortestRule& rule;
    Emit& emit;
    float g;
  };

  struct StepTo {
    StepTo(Spot to, uint32_t cone, double step)
        : entrance{to.polygon, cone, to.at}, cost(static_cast<float>(step)) {}
    float operator()(Entrance& out, const MeshNode* /*known*/) const {
      out = entrance;
      return cost;
    }

    Entrance entrance;
    float cost;
  };

  bool IsTarget(Place place) const { return place - first_target_ < targets_.size(); }
  bool Admits(double cost) {
    pruned_ |= cost > most_;
    return cost <= most_;
  }

  float EstimateOf(const Cone& cone) const {
    const Flat left = FlatOf(cone.root, cone.arc->portal.left);
    const Flat right = FlatOf(cone.root, cone.arc->portal.right);
    const auto on_portal = [&](Flat side) {
      const double before = Turn(left, side);
      return Lerp(left, right,
                  std::clamp(before / std::max(before + Turn(side, right), 1e-300), 0.0, 1.0));
    };
    return static_cast<float>(
        gauge_.Through(cone.root, on_portal(cone.sides.left), on_portal(cone.sides.right)));
  }

  // Leaves the way to a node in scratch.steps.
  void Trace(const MeshNode& end) {
    absl::InlinedVector<const MeshNode*, 64> turns;
    const MeshNode* node = &end;
    for (; !node->is_start(); node = &scene_.nodes[node->parent()]) {
      if (node->place < start_) turns.push_back(node);
    }
    StringPuller puller(scene_, node->entrance.at);
    std::vector<const Arc*>& corridor = scene_.scratch.corridor;
    for (; !turns.empty(); turns.pop_back()) {
      const MeshNode& turn = *turns.back();
      const Cone* cone = &cones_[turn.entrance.via];
      for (corridor.clear(); cone->arc != nullptr; cone = &cones_[cone->behind])
        corridor.push_back(cone->arc);
      std::ranges::reverse(corridor);
      const uint32_t hop = turn.place - first_hop_;
      const bool hops = hop < scene_.surface.hops().size();
      puller.Follow({cone->polygon, cone->root}, corridor,
                    hops ? scene_.surface.hops()[hop].from.at : turn.entrance.at);
      if (hops) puller.TakeHop(hop);
    }
    puller.Straighten();
    puller.Thin();
  }

  Scene& scene_;
  Lantern lantern_;
  std::vector<Cone>& cones_;
  const GoalGauge gauge_;
  const std::span<const Target> targets_;
  const absl::FunctionRef<bool(const Target&)> take_;
  const double rate_;
  const double most_;
  const uint32_t most_cones_;
  const Place first_hop_;
  const Place first_target_;
  const Place start_;
  bool pruned_ = false;
  bool taken_ = false;
  bool full_ = false;
};

}  // namespace

ShortestResult SearchShortest(Scene& scene, const MeshCorners& corners, Spot start,
                              const SearchLimits& limits,
                              absl::FunctionRef<bool(const Target&)> take,
                              std::vector<Point>* trace) {
  SortByPolygon(scene.scratch.targets);
  ShortestRule rule(scene, corners, limits.max_cost, take);
  BestFirst search(rule, scene.workspace,
                   {.limits = {limits.max_expansions}, .spare_bytes = scene.spare_bytes()});
  SearchResult result = RunTuned([&] {
    search.AddStart(rule.start(), [&](Entrance& entrance, const MeshNode*) {
      entrance = {start.polygon, kNoArc, start.at};
      return 0.0F;
    });
    return search.Run();
  });
  if (rule.taken() || rule.full()) result.end = rule.taken() ? SearchEnd::kGoal : SearchEnd::kLimit;
  for (size_t i = 0; trace != nullptr && i < scene.nodes.size(); ++i) {
    if (scene.nodes[i].closed()) trace->push_back(scene.mesh.frame.Out(scene.nodes[i].entrance.at));
  }
  return {result, rule.pruned()};
}

}  // namespace jerboa::navmesh
