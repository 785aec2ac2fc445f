#include "base/random.h"
#include "solvers/surface/mesh/mesh_queries.h"

namespace jerboa::navmesh {
namespace {

// Most draws fall inside the circle, unless it only grazes the ground.
constexpr int kMaxDraws = 64;

float RadiusOrInfinity(double radius) {
  return radius > 0 && radius < 1e12 ? static_cast<float>(radius) : kInfinity;
}

// In [0, 1).
float Draw(uint64_t& state) { return static_cast<float>(SplitMix(state) >> 40) * 0x1p-24F; }

// The outline must have a corner.
Vec DrawInOutline(const Outline& outline, uint64_t& draws) {
  if (outline.corners.size() < 3) return outline.corners[0];
  const Vec apex = outline.corners[0];
  double left = 2 * outline.PlanArea() * Draw(draws);
  size_t i = 2;
  for (; i + 1 < outline.corners.size(); ++i) {
    left -= std::abs(Turn(apex, outline.corners[i - 1], outline.corners[i]));
    if (left < 0) break;
  }
  const Vec on_base = Lerp(outline.corners[i - 1], outline.corners[i], Draw(draws));
  return Lerp(apex, on_base, std::sqrt(Draw(draws)));
}

}  // namespace

PointResult NearestGround(Scene& scene, const NearestQuery& query) {
  const Vec point = scene.mesh.frame.In(query.point);
  const float radius = RadiusOrInfinity(query.radius);
  if (Distance(point, scene.surface.bounds().Clamp(point)) > kMaxCoordinate) {
    return {Outcome::kOutOfBounds};
  }
  Spot spot = scene.Stand(point);
  if (!spot || Distance(point, spot.at) > radius) {
    spot = scene.locator.Nearest(point, radius,
                                 [&](uint32_t polygon) { return scene.IsOpen(polygon); });
  }
  if (!spot) return {scene.Refusal(point, Outcome::kUnreachable)};
  return {Outcome::kFound, scene.mesh.frame.Out(spot.at)};
}

PointResult RandomGround(Scene& scene, const RandomPointQuery& query) {
  const Vec center = scene.mesh.frame.In(query.center);
  const Spot start = scene.Stand(center);
  if (!start) return {scene.Refusal(center, Outcome::kStartBlocked)};
  const float radius = RadiusOrInfinity(query.radius);
  const Bounds square = Bounds{center, center}.Grown({radius, radius, radius});
  const auto outline_of = [&](uint32_t polygon) {
    const Outline whole(scene.ground.corners(polygon));
    return radius == kInfinity ? whole : whole.Within(square);
  };

  // A node's g is the area of the polygons up to it.
  Pool<MeshNode>& nodes = scene.nodes;
  scene.Begin(start.polygon);
  double area = 0;
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    if (!scene.Proceed()) return {};
    area += outline_of(scene.PolygonAt(i)).PlanArea();
    nodes[i].g = static_cast<float>(area);
    scene.FloodFrom(i, [&](const Portal& portal) {
      return radius == kInfinity ||
             PlanDistance(NearestOnSegment(portal.left, portal.right, center), center) <= radius;
    });
  }

  if (scene.halt) return {};

  uint64_t draws = query.seed;
  // The margin keeps the point inside when it is rounded.
  const float inner = radius - scene.surface.tolerance();
  for (int draw = 0; draw < kMaxDraws; ++draw) {
    const double share = area * Draw(draws);
    const uint32_t chosen =
        std::ranges::upper_bound(nodes.begin(), nodes.end() - 1, share, {}, &MeshNode::g)->place;
    const Outline outline = outline_of(chosen);
    if (outline.corners.empty()) continue;
    Vec point = DrawInOutline(outline, draws);
    point.y = scene.ground.Height(chosen, point);
    if (Distance(point, center) <= inner) return {Outcome::kFound, scene.mesh.frame.Out(point)};
  }
  if (Distance(start.at, center) > radius) return {Outcome::kUnreachable};
  return {Outcome::kFound, scene.mesh.frame.Out(start.at)};
}

}  // namespace jerboa::navmesh
