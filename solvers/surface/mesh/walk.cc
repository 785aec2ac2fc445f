#include <optional>

#include "solvers/surface/mesh/mesh_queries.h"

namespace jerboa::navmesh {
namespace {

// A line in plan, as wide as a surface's tolerance on each side.
class Strip {
 public:
  // Distances along the line; empty if `from` is above `to`.
  struct Stretch {
    double from = kInfinity;
    double to = -kInfinity;
  };

  Strip(Vec start, Vec goal, double half_width) : start_(start), half_width_(half_width) {
    const double x = double{goal.x} - start.x;
    const double z = double{goal.z} - start.z;
    length_ = std::sqrt(x * x + z * z);
    if (length_ > 0) {
      x_ = x / length_;
      z_ = z / length_;
    }
  }

  double length() const { return length_; }

  Vec At(double distance) const {
    return {static_cast<float>(start_.x + x_ * distance), start_.y,
            static_cast<float>(start_.z + z_ * distance)};
  }

  // Where a segment lies within the strip.
  Stretch Across(Vec a, Vec b) const {
    const double a_aside = Aside(a);
    const double b_aside = Aside(b);
    if (std::min(a_aside, b_aside) > half_width_ || std::max(a_aside, b_aside) < -half_width_) {
      return {};
    }
    const auto inside = [&](Vec end, double aside, Vec other, double other_aside) {
      const double excess = aside - std::clamp(aside, -half_width_, half_width_);
      if (excess == 0) return Along(end);
      return Along(end) + (Along(other) - Along(end)) * excess / (aside - other_aside);
    };
    const double first = inside(a, a_aside, b, b_aside);
    const double second = inside(b, b_aside, a, a_aside);
    return {std::min(first, second), std::max(first, second)};
  }

 private:
  double Along(Vec p) const {
    return (double{p.x} - start_.x) * x_ + (double{p.z} - start_.z) * z_;
  }
  double Aside(Vec p) const {
    return (double{p.x} - start_.x) * z_ - (double{p.z} - start_.z) * x_;
  }

  Vec start_;
  double half_width_;
  double length_ = 0;
  double x_ = 1;
  double z_ = 0;
};

// WalkCorridor by one portal after another, which is several times as quick. Nothing if it is
// stopped after coming so near the end of a portal that there may be another way.
std::optional<Spot> Stride(const Scene& scene, Spot start, Vec goal) {
  constexpr size_t kMostPortals = 1024;
  const Flat way = FlatOf(start.at, goal);
  const double length = Length(way);
  const double graze = scene.surface.tolerance() * length;
  std::vector<const Arc*>& corridor = scene.scratch.corridor;
  uint32_t polygon = start.polygon;
  for (bool in_doubt = length <= scene.surface.tolerance();;) {
    const Arc* next = nullptr;
    int crossed = 0;
    for (const Arc& arc : scene.ground.ArcsFrom(polygon)) {
      const double left = Turn(way, FlatOf(start.at, arc.portal.left));
      const double right = Turn(way, FlatOf(start.at, arc.portal.right));
      const bool crosses = left <= 0 && right > 0;
      in_doubt |= std::min(std::abs(left), std::abs(right)) <= graze;
      crossed += crosses ? 1 : 0;
      next = crosses ? &arc : next;
    }
    in_doubt |= crossed > 1 || corridor.size() == kMostPortals;
    if (next != nullptr && Turn(next->portal.left, next->portal.right, goal) < 0 &&
        scene.IsOpen(next->polygon) && corridor.size() < kMostPortals) {
      corridor.push_back(next);
      polygon = next->polygon;
      scene.surface.PrefetchHeights(scene.ground.WholeOf(polygon));
      continue;
    }
    const Spot end{polygon, scene.ground.ClosestInPlan(polygon, goal)};
    if (PlanDistance(end.at, goal) > scene.surface.tolerance())
      return in_doubt ? std::nullopt : std::optional(Spot{});
    // Most polygons are so low that all of one is on the goal's storey.
    const Bounds& box = scene.surface.grid().box(scene.ground.WholeOf(polygon));
    const bool is_there =
        (scene.locator.SameStorey(goal, box.min) && scene.locator.SameStorey(goal, box.max)) ||
        scene.locator.SameStorey(goal, scene.ground.Closest(polygon, goal));
    return is_there ? std::optional(end) : std::nullopt;
  }
}

// A spot nearer to `goal` on one of the polygons that touch `from`, if there is one.
Spot StepCloser(Scene& scene, Spot from, Vec goal) {
  const float tolerance = scene.surface.tolerance();
  const float distance = PlanDistance(from.at, goal);
  scene.Begin(from.polygon);
  for (uint32_t i = 0; i < scene.nodes.size() && scene.Proceed(); ++i) {
    const Vec closest = scene.ground.Closest(scene.PolygonAt(i), goal);
    if (PlanDistance(closest, goal) < distance && PlanDistance(closest, from.at) > tolerance) {
      return {scene.PolygonAt(i), closest};
    }
    scene.FloodFrom(i, [&](const Portal& portal) {
      return PlanDistance(NearestOnSegment(portal.left, portal.right, from.at), from.at) <=
             tolerance;
    });
  }
  return {};
}

// Where the link `id` lands, if it is open and leads from `from` to `to`.
Spot TakeLink(Scene& scene, const std::string& id, Vec from, Vec to) {
  const float near = 2 * scene.surface.tolerance();
  for (const Hop& hop : scene.surface.hops()) {
    if (!scene.Proceed()) break;
    if (PlanDistance(hop.from.at, from) <= near && PlanDistance(hop.to.at, to) <= near &&
        scene.locator.SameStorey(from, hop.from.at) && scene.locator.SameStorey(to, hop.to.at) &&
        hop.link->id == id && scene.IsOpen(hop)) {
      return scene.ground.Locate(hop.to);
    }
  }
  return {};
}

}  // namespace

WalkEnd Walk(Scene& scene, Spot start, Vec goal) {
  const double tolerance = scene.surface.tolerance();
  const Strip strip(start.at, goal, tolerance);
  // Polygons are convex, so those joined by portals on the line cover it without a gap.
  scene.Begin(start.polygon);
  if (scene.halt) return {false, start};
  double farthest = 0;
  uint32_t last = 0;
  // Sheets of a mesh may overlap within one storey, and then the nearest in height is meant.
  std::optional<WalkEnd> arrival;
  for (uint32_t i = 0; i < scene.nodes.size() && scene.Proceed(); ++i) {
    const uint32_t polygon = scene.PolygonAt(i);
    const std::span<const Vec> corners = scene.ground.corners(polygon);
    double exit = 0;
    Vec from = corners.back();
    for (const Vec to : corners) {
      exit = std::max(exit, strip.Across(from, to).to);
      from = to;
    }
    if (exit >= strip.length() - tolerance) {
      const Vec ground = scene.ground.Closest(polygon, goal);
      const float gap = std::abs(ground.y - goal.y);
      if (scene.locator.SameStorey(goal, ground) &&
          (!arrival || gap + tolerance < std::abs(arrival->spot.at.y - goal.y))) {
        arrival = {true, {polygon, ground}, i};
        if (gap <= tolerance) break;
      }
    }
    if (exit > farthest && farthest < strip.length()) {
      farthest = std::min(exit, strip.length());
      last = i;
    }
    scene.FloodFrom(i, [&](const Portal& portal) {
      const Strip::Stretch stretch = strip.Across(portal.left, portal.right);
      return stretch.to >= -tolerance && stretch.from <= strip.length() + tolerance;
    });
  }
  if (arrival) return *arrival;
  const uint32_t polygon = scene.PolygonAt(last);
  return {false, {polygon, scene.ground.Closest(polygon, strip.At(farthest))}, last};
}

Spot WalkCorridor(Scene& scene, Spot start, Vec goal) {
  std::vector<const Arc*>& corridor = scene.scratch.corridor;
  corridor.clear();
  if (const std::optional<Spot> end = Stride(scene, start, goal)) return *end;
  const WalkEnd end = Walk(scene, start, goal);
  if (!end.arrived) return {};
  corridor.clear();
  for (uint32_t i = end.node; !scene.nodes[i].is_start(); i = scene.nodes[i].parent())
    corridor.push_back(&scene.ArcInto(scene.nodes[i]));
  std::ranges::reverse(corridor);
  return end.spot;
}

RayResult CastRay(Scene& scene, const RayQuery& query) {
  const Frame& frame = scene.mesh.frame;
  const Spot start = scene.Stand(frame.In(query.start));
  if (!start) return {false, query.start};
  const WalkEnd end = Walk(scene, start, frame.In(query.goal));
  return {end.arrived, frame.Out((end.arrived ? end.spot : scene.Settle(end.spot)).at)};
}

SlideResult SlideAlong(Scene& scene, const SlideQuery& query) {
  const Frame& frame = scene.mesh.frame;
  const Vec goal = frame.In(query.goal);
  const Spot start = scene.Stand(frame.In(query.start));
  if (!start) return {scene.Refusal(frame.In(query.start), Outcome::kStartBlocked), query.start};
  Spot end = Walk(scene, start, goal).spot;
  while (const Spot closer = StepCloser(scene, end, goal)) end = closer;
  const bool arrived = PlanDistance(end.at, goal) <= 2 * scene.surface.tolerance() &&
                       scene.locator.SameStorey(goal, end.at);
  if (arrived) return {Outcome::kFound, frame.Out(end.at)};
  return {Outcome::kPartial, frame.Out(scene.Settle(end).at)};
}

CheckPathResult WalkPath(Scene& scene, const CheckPathQuery& query) {
  const Frame& frame = scene.mesh.frame;
  std::vector<uint32_t>& link_of_segment = scene.scratch.numbers;
  link_of_segment.assign(query.points.size(), kNone);
  for (uint32_t i = 0; i < query.links.size(); ++i) link_of_segment[query.links[i].segment] = i;

  Spot here = scene.Stand(frame.In(query.points[0]));
  if (!here) return {false, 0, query.points[0]};
  for (uint32_t i = 0; i + 1 < query.points.size(); ++i) {
    const Vec next = frame.In(query.points[i + 1]);
    if (link_of_segment[i] != kNone) {
      const Spot landing = TakeLink(scene, query.links[link_of_segment[i]].id, here.at, next);
      if (!landing) return {false, i, frame.Out(here.at)};
      here = landing;
    } else {
      const WalkEnd end = Walk(scene, here, next);
      if (!end.arrived) return {false, i, frame.Out(end.spot.at)};
      here = end.spot;
    }
    if (scene.halt) break;
  }
  return {true, 0, query.points.back()};
}

}  // namespace jerboa::navmesh
