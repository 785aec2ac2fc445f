#include "maps/navmesh/locator.h"

#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/DetourNode.h>

namespace jerboa::navmesh {
namespace {

// Detour's own searches are not used, so its node pool is as small as it can be.
constexpr int kDetourNodes = 4;

class PolygonVisits final : public dtPolyQuery {
 public:
  PolygonVisits(const Surface& surface, Locator::Visitor visit)
      : surface_(surface), visit_(visit) {}

  void process(const dtMeshTile* /*tile*/, dtPoly** /*polygons*/, dtPolyRef* refs,
               int count) override {
    for (const dtPolyRef ref : std::span(refs, count)) {
      const uint32_t polygon = surface_.PolygonOf(ref);
      if (surface_.polygon(polygon).terrain != Surface::kDisabled) visit_(polygon);
    }
  }

 private:
  const Surface& surface_;
  Locator::Visitor visit_;
};

}  // namespace

Locator::Locator() : query_(std::make_unique<dtNavMeshQuery>()) {}
Locator::~Locator() = default;

void Locator::Bind(const Surface& surface) {
  surface_ = &surface;
  // The query keeps nothing of a mesh but its address, so one at a reused address is as good.
  if (query_->getAttachedNavMesh() != &surface.detour()) {
    query_->init(&surface.detour(), kDetourNodes);
  }
}

void Locator::ForEachNear(const Bounds& box, Visitor visit) const {
  static const dtQueryFilter every_polygon;
  const float slack = surface_->tolerance();
  const Bounds all = surface_->bounds().Grown({slack, slack, slack});
  if (!box.Meets(all)) return;
  const Vec low = all.Clamp(box.min);
  const Vec half = (all.Clamp(box.max) - low) * 0.5F;
  PolygonVisits visits(*surface_, visit);
  query_->queryPolygons(TripleOf(low + half).data(),
                        TripleOf(half + Vec{slack, slack, slack}).data(), &every_polygon, &visits);
}

// The common case of Under: the point is within a step of open ground right beneath it.
Spot Locator::Covering(Vec point, Filter open) const {
  const float climb = surface_->body().climb;
  Spot found;
  ForEachNear({point - Vec{0, climb, 0}, point + Vec{0, climb / 2, 0}}, [&](uint32_t polygon) {
    if (found) return;
    const std::span<const Vec> corners = surface_->corners(polygon);
    bool inside = true;
    Vec from = corners.back();
    for (const Vec to : corners) {
      inside &= Turn(from, to, point) > 0;
      from = to;
    }
    if (!inside || !open(polygon)) return;
    const float y = surface_->Height(polygon, point);
    if (point.y - y <= climb && y - point.y <= climb / 2) found = {polygon, {point.x, y, point.z}};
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
  ForEachNear(box, [&](uint32_t polygon) {
    const Vec ground = surface_->Closest(polygon, point);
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
    ForEachNear(Bounds{point, point}.Grown({reach, reach, reach}), [&](uint32_t polygon) {
      if (!open(polygon)) return;
      const Vec ground = surface_->Closest(polygon, point);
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
  ForEachNear(ground, [&](uint32_t polygon) {
    const Outline part = surface_->OutlineOf(polygon).Within(ground);
    if (part.size == 0) return;
    Bounds extent;
    Vec middle;
    for (const Vec corner : std::span(part.corners).first(part.size)) {
      extent.Add({corner.x, surface_->Height(polygon, corner), corner.z});
      middle = middle + corner * (1.0F / static_cast<float>(part.size));
    }
    extent.Add({middle.x, surface_->Height(polygon, middle), middle.z});
    if (extent.min.y <= ground.max.y && extent.max.y >= ground.min.y) visit(polygon);
  });
}

void Locator::ForEachInDoor(const Bounds& box, Visitor visit) const {
  ForEachIn(box, visit);
  const Bounds around = box.Grown({surface_->body().radius, 0, surface_->body().radius});
  ForEachIn(around, [&](uint32_t polygon) {
    const Outline whole = surface_->OutlineOf(polygon);
    if (whole.Within(around).PlanArea() > 0.75 * whole.PlanArea()) visit(polygon);
  });
}

size_t Locator::Bytes() const {
  constexpr size_t kFixedNodes = 64;  // A second pool, which Detour always makes.
  return sizeof(dtNavMeshQuery) + 2 * sizeof(dtNodePool) + sizeof(dtNodeQueue) +
         (kDetourNodes + kFixedNodes) * (sizeof(dtNode) + 2 * sizeof(dtNodeIndex));
}

}  // namespace jerboa::navmesh
