#include "solvers/surface/mesh/terrain_search.h"

#include <algorithm>
#include <cmath>

#include "base/cpu.h"
#include "solvers/surface/mesh/funnel.h"
#include "solvers/surface/mesh/goal_gauge.h"

namespace jerboa::navmesh {
namespace {

// Its places are some for each arc, then the hops, having arrived, and the start. As in the
// corridor search, the entrance of having arrived has the target's number.
class TerrainRule {
 public:
  using Cost = float;
  static constexpr Ties kTies = Ties::kOlder;

  // No way that is of use gets farther from the start than `reach`.
  TerrainRule(const Scene& scene, Vec start, float reach, float length)
      : scene_(scene),
        gauge_(scene),
        start_(start),
        goal_(scene.scratch.targets[0].spot.at),
        reach_(reach),
        per_spacing_(kSpacingsAlongAWay / std::max(length, scene.surface.tolerance())),
        first_hop_(scene.ground.arc_count() * kPlacesOfAnArc),
        arrived_(first_hop_ + scene.surface.hops().size()) {}

  Place start() const { return arrived_ + 1; }
  Numbered extent() const { return {arrived_ + 2}; }
  bool IsGoal(Place place) const { return place == arrived_; }
  Cost Estimate(const MeshNode& node) const {
    return node.place == arrived_ ? 0 : static_cast<float>(gauge_.From(node.entrance.at));
  }

  void Expand(const MeshNode& node, auto emit) const {
    const Entrance& here = node.entrance;
    const float rate = scene_.RateOn(here.area);
    const auto offer = [&](Place place, Vec by, Spot end, uint32_t via, float more) {
      emit(
          place,
          [&](Entrance& entrance, const MeshNode* known) {
            if (known != nullptr && known->closed()) return kInfinity;
            entrance = {end.polygon, via, end.at};
            return PlanDistance(here.at, by) * rate + more;
          },
          0);
    };
    const std::span<const Target> targets = scene_.scratch.targets;
    for (const Target& target : TargetsOn(targets, here.area))
      offer(arrived_, target.spot.at, target.spot, &target - targets.data(), 0);
    scene_.ForEachHopFrom(here.area, [&](uint32_t h, const Hop& hop) {
      offer(first_hop_ + h, hop.from.at, hop.to, h | kViaHop, scene_.mover.CostOf(hop));
    });
    const uint32_t came_from = (here.via & kViaHop) != 0 ? kNone : scene_.PolygonAt(node.parent());
    const std::span<const Arc> arcs = scene_.ground.ArcsFrom(here.area);
    for (uint32_t a = 0; a < arcs.size(); ++a) {
      const Arc& arc = arcs[a];
      if (!scene_.IsOpen(arc.polygon)) continue;
      // Going back pays only after a stretch along the cheaper side of a border.
      const float beyond = scene_.RateOn(arc.polygon);
      if (arc.polygon == came_from && beyond <= rate) continue;
      Place place = arc.id * kPlacesOfAnArc;
      ForEachPointOn(arc.portal, beyond != rate,
                     [&](Vec at) { offer(place++, at, {arc.polygon, at}, a, 0); });
    }
  }

 private:
  static constexpr uint32_t kPlacesOfAnArc = 16;
  static constexpr float kSpacingsAlongAWay = 48;

  void ForEachPointOn(const Portal& portal, bool is_border, auto visit) const {
    const float length = PlanDistance(portal.left, portal.right);
    if (length == 0) return visit(portal.left);
    const float foot = PlanDot(start_ - portal.left, portal.right - portal.left) / length;
    const float first = std::clamp(foot - reach_, 0.0F, length);
    const float last = std::clamp(foot + reach_, 0.0F, length);
    const float most = is_border ? kPlacesOfAnArc - 3 : 8;
    const auto gaps = static_cast<int>(std::min((last - first) * per_spacing_ + 2, most));
    const float gap = (last - first) / static_cast<float>(gaps);
    for (int i = 0; i <= gaps; ++i)
      visit(Lerp(portal.left, portal.right, (first + gap * static_cast<float>(i)) / length));
    if (!is_border) return;
    visit(NearestOnSegment(portal.left, portal.right, start_));
    visit(NearestOnSegment(portal.left, portal.right, goal_));
  }

  const Scene& scene_;
  const GoalGauge gauge_;
  const Vec start_;
  const Vec goal_;
  const float reach_;
  const float per_spacing_;
  const Place first_hop_;
  const Place arrived_;
};

// A part of a way that keeps to one cost.
struct EvenPart {
  Spot from;
  Arcs arcs;
  Vec to;
  float rate = 0;
  const Arc* border = nullptr;  // That it ends on, if any,
  uint32_t hop = kNone;         // or that follows it.
  Vec first_bend;
  Vec last_bend;
};

using EvenParts = absl::InlinedVector<EvenPart, 16>;

EvenParts PartsOfWayTo(Scene& scene, const MeshNode& arrived, Spot start) {
  absl::InlinedVector<const MeshNode*, 128> way;
  for (uint32_t i = arrived.parent(); !scene.nodes[i].is_start(); i = scene.nodes[i].parent())
    way.push_back(&scene.nodes[i]);
  std::vector<const Arc*>& corridor = scene.scratch.corridor;
  corridor.clear();
  corridor.reserve(way.size());
  EvenParts parts = {{.from = start, .rate = scene.RateOn(start.polygon)}};
  for (; !way.empty(); way.pop_back()) {
    const Entrance& entrance = way.back()->entrance;
    const float rate = scene.RateOn(entrance.area);
    EvenPart& part = parts.back();
    if ((entrance.via & kViaHop) != 0) {
      part.hop = entrance.via & ~kViaHop;
      part.to = scene.surface.hops()[part.hop].from.at;
    } else if (rate != part.rate) {
      part.border = &scene.ArcInto(*way.back());
      part.to = entrance.at;
    } else {
      corridor.push_back(&scene.ArcInto(*way.back()));
      part.arcs = Arcs(corridor).last(part.arcs.size() + 1);
      continue;
    }
    parts.push_back({.from = {entrance.area, entrance.at}, .rate = rate});
  }
  parts.back().to = arrived.entrance.at;
  return parts;
}

// Gives its cost in plan, and notes its bends. With none, they are its other ends.
double Tauten(EvenPart& part, float tolerance) {
  double length = 0;
  part.last_bend = part.from.at;
  for (Arcs arcs = part.arcs;;) {
    const Bend bend = NextBend(part.last_bend, arcs, part.to, tolerance);
    if (arcs.size() == part.arcs.size()) part.first_bend = bend.at;
    length += PlanDistance(part.last_bend, bend.at);
    if (bend.arc == arcs.size()) return length * part.rate;
    part.last_bend = bend.at;
    arcs = arcs.subspan(bend.arc + 1);
  }
}

// The point of a border by which it is cheapest to go from `a` to `b`.
Vec Refract(const Portal& border, Vec a, float before, Vec b, float after) {
  const Vec along = border.right - border.left;
  float low = 0;
  float high = 1;
  for (int i = 0; i < 14; ++i) {
    const float middle = (low + high) / 2;
    const Vec at = border.left + along * middle;
    const float slope = before * PlanDot(at - a, along) * PlanDistance(at, b) +
                        after * PlanDot(at - b, along) * PlanDistance(at, a);
    (slope > 0 ? high : low) = middle;
  }
  return low == 0 ? border.left : high == 1 ? border.right : border.left + along * low;
}

void SlideAlongBorders(EvenParts& parts, float tolerance) {
  constexpr int kMostRounds = 12;
  for (int round = 0; round < kMostRounds; ++round) {
    double gain = 0;
    double whole = 0;
    for (size_t i = 0; i + 1 < parts.size(); ++i) {
      if (parts[i].border == nullptr) continue;
      const double was = Tauten(parts[i], tolerance) + Tauten(parts[i + 1], tolerance);
      EvenPart before = parts[i];
      EvenPart after = parts[i + 1];
      const Vec best = Refract(before.border->portal, before.last_bend, before.rate,
                               after.first_bend, after.rate);
      // Moving so far may catch the way on another corner.
      for (const float share : {1.0F, 0.3F}) {
        before.to = after.from.at = share == 1 ? best : Lerp(parts[i].to, best, share);
        const double now = Tauten(before, tolerance) + Tauten(after, tolerance);
        if (now >= was) continue;
        parts[i] = before;
        parts[i + 1] = after;
        gain += was - now;
        break;
      }
      whole += was;
    }
    if (gain <= 1e-5 * whole) return;
  }
}

}  // namespace

Corridor SearchTerrain(Scene& scene, Spot start, double known, uint64_t max_expansions) {
  constexpr double kRoughness = 1.15;  // A way by the points may be so much dearer than when slid.
  SortByPolygon(scene.scratch.targets);
  const double reach = std::min(known / scene.mover.lowest_rate, 1e9);
  double length = 0;
  for (const Step* step = scene.scratch.steps.data(); step < &scene.scratch.steps.back(); ++step)
    length += step[1].hop == kNone ? PlanDistance(step[0].at, step[1].at) : 0;
  TerrainRule rule(scene, start.at,
                   scene.mover.cheap_hops.empty() ? static_cast<float>(reach) : 1e9F,
                   static_cast<float>(length));
  BestFirst search(
      rule, scene.workspace,
      {.limits = {max_expansions, known * kRoughness}, .spare_bytes = scene.spare_bytes()});
  Corridor found{RunTuned([&] {
    search.AddStart(rule.start(), [&](Entrance& entrance, const MeshNode*) {
      entrance = {start.polygon, kNoArc, start.at};
      return 0.0F;
    });
    return search.Run();
  })};
  if (found.result.end != SearchEnd::kGoal) return found;
  const MeshNode& arrived = scene.nodes[found.result.goal];
  found.end = scene.scratch.targets[arrived.entrance.via];
  EvenParts parts = PartsOfWayTo(scene, arrived, start);
  SlideAlongBorders(parts, scene.surface.tolerance());
  StringPuller puller(scene, start.at);
  for (EvenPart& part : parts) {
    if (part.border != nullptr) part.to.y = scene.ground.Height(part.border->polygon, part.to);
    puller.Pull(part.from, part.arcs, part.to);
    if (part.hop != kNone) puller.TakeHop(part.hop);
  }
  puller.Thin();
  return found;
}

}  // namespace jerboa::navmesh
