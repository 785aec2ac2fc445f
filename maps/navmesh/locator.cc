#include "maps/navmesh/locator.h"

namespace jerboa::navmesh {

bool Locator::Holds(uint32_t polygon, Vec point) const {
  const std::span<const Vec> corners = ground_.corners(polygon);
  bool inside = true;
  Vec from = corners.back();
  for (const Vec to : corners) {
    const double turn = Turn(from, to, point);
    inside &= turn > 0 || (turn == 0 && std::pair(from.x, from.z) < std::pair(to.x, to.z));
    from = to;
  }
  return inside;
}

void Locator::ForEachAt(Vec point, float rise, absl::FunctionRef<void(Spot)> visit) const {
  ground_.ForEachNear(Bounds{point, point}.Grown({0, rise, 0}), [&](uint32_t polygon) {
    if (!Holds(polygon, point)) return;
    const float y = ground_.Height(polygon, point);
    if (std::abs(y - point.y) <= rise) visit({polygon, {point.x, y, point.z}});
  });
}

// The common case of Under: the point is within a step of open ground right beneath it.
Spot Locator::Covering(Vec point, Filter open) const {
  const float climb = surface_->body().climb;
  Spot found;
  ground_.ForEachNear({point - Vec{0, climb, 0}, point + Vec{0, climb / 2, 0}},
                      [&](uint32_t polygon) {
                        if (found || !Holds(polygon, point) || !open(polygon)) return;
                        const float y = ground_.Height(polygon, point);
                        if (point.y - y <= climb && y - point.y <= climb / 2)
                          found = {polygon, {point.x, y, point.z}};
                      });
  return found;
}

Spot Locator::Under(Vec point, Filter open) const {
  if (const Spot spot = Covering(point, open)) return spot;
  const Body& body = surface_->body();
  const float reach = body.radius + surface_->tolerance();
  Spot best;
  float best_score = kInfinity;
  const Bounds box{point - Vec{reach, body.height, reach}, point + Vec{reach, Depth(), reach}};
  ground_.ForEachNear(box, [&](uint32_t polygon) {
    const Vec ground = ground_.Closest(polygon, point);
    const float aside = PlanDistance(point, ground);
    if (aside > reach || !SameStorey(point, ground)) return;
    // Feet are more often above the ground than in it, and within a step both are exact enough.
    const float gap = std::max(point.y - ground.y, 2 * (ground.y - point.y));
    const float score =
        aside + std::max(gap - body.climb, 0.0F) + (open(polygon) ? 0 : surface_->tolerance());
    if (score < best_score) {
      best_score = score;
      best = {polygon, ground};
    }
  });
  return best;
}

Spot Locator::Nearest(Vec point, float radius, Filter open) const {
  const Bounds& all = surface_->bounds();
  const float outside = Distance(point, all.Clamp(point));
  const float across = Distance(all.min, all.max);
  Spot best;
  float best_distance = radius;
  // The box grows until it holds the sphere through the best point so far.
  for (float margin = surface_->body().height;; margin *= 4) {
    const float reach = std::min(outside + margin, best_distance);
    ground_.ForEachNear(Bounds{point, point}.Grown({reach, reach, reach}), [&](uint32_t polygon) {
      if (!open(polygon)) return;
      const Vec ground = ground_.Closest(polygon, point);
      const float distance = Distance(point, ground);
      if (distance < best_distance || (!best && distance == best_distance)) {
        best_distance = distance;
        best = {polygon, ground};
      }
    });
    if (best_distance <= reach || margin > across) return best;
  }
}

void Locator::ForEachIn(const Bounds& box, Visitor visit) const {
  Bounds ground = GroundIn(box, surface_->body().height);
  // A box that only touches a polygon's edge spares it, unless the box is itself that thin.
  const float slack = surface_->tolerance();
  const auto inset = [&](float width) { return width > 4 * slack ? -slack : slack; };
  ground = ground.Grown({inset(box.max.x - box.min.x), 0, inset(box.max.z - box.min.z)});
  ground_.ForEachNear(ground, [&](uint32_t polygon) {
    const Outline part = Outline(ground_.corners(polygon)).Within(ground);
    if (part.corners.empty()) return;
    Bounds extent;
    Vec middle;
    for (const Vec corner : part.corners) {
      extent.Add({corner.x, ground_.Height(polygon, corner), corner.z});
      middle = middle + corner * (1.0F / static_cast<float>(part.corners.size()));
    }
    extent.Add({middle.x, ground_.Height(polygon, middle), middle.z});
    if (extent.min.y <= ground.max.y && extent.max.y >= ground.min.y) visit(polygon);
  });
}

void Locator::ForEachInDoor(const Bounds& box, Visitor visit) const {
  ForEachIn(box, visit);
  const Bounds around = box.Grown({surface_->body().radius, 0, surface_->body().radius});
  ForEachIn(around, [&](uint32_t polygon) {
    const Outline whole = Outline(ground_.corners(polygon));
    if (whole.Within(around).PlanArea() > 0.75 * whole.PlanArea()) visit(polygon);
  });
}

}  // namespace jerboa::navmesh
