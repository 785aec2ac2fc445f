#include "solvers/surface/mesh/rings.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/checkpoint.h"
#include "solvers/search/range_metric.h"

namespace jerboa::navmesh {
namespace {

// The share of the way from `a` to `b`, just past one at which `holds` begins to.
float Onset(Vec a, Vec b, float low, float high, auto holds) {
  for (int i = 0; i < 14; ++i) {
    const float middle = (low + high) / 2;
    (holds(Lerp(a, b, middle)) ? high : low) = middle;
  }
  return high;
}

void ForEachInDirection(const Scene& scene, const Ring& ring, Vec way,
                        absl::FunctionRef<void(Spot)> visit) {
  way = way * (1 / ring.DistanceTo(ring.center + way * ring.radius) * ring.radius);
  scene.locator.ForEachAt(ring.center + way * ring.radius, ring.radius, [&](Spot spot) {
    // Ground that is above or below the centre meets the ring farther in.
    for (int round = 0; round < 3 && spot && ring.metric != RangeMetric::kChebyshev; ++round) {
      if (std::abs(ring.DistanceTo(spot.at) - ring.radius) <= scene.surface.tolerance()) break;
      const float rise = std::min(std::abs(spot.at.y - ring.center.y), ring.radius);
      const float out = ring.metric == RangeMetric::kManhattan
                            ? ring.radius - rise
                            : std::sqrt((ring.radius - rise) * (ring.radius + rise));
      spot = scene.Stand(ring.center + way * out + Vec{0, spot.at.y - ring.center.y, 0});
    }
    if (spot && scene.IsOpen(spot.polygon)) visit(spot);
  });
}

void ForEachOnEdges(const Scene& scene, const Ring& ring, absl::FunctionRef<void(Spot)> visit) {
  const auto is_inside = [&](Vec point) { return ring.DistanceTo(point) <= ring.radius; };
  size_t visited = 0;
  scene.ground.ForEachNear(
      Bounds{ring.center, ring.center}.Grown(Vec{1, 1, 1} * ring.radius), [&](uint32_t polygon) {
        if (++visited % 4096 == 0) Checkpoint();
        if (!scene.IsOpen(polygon)) return;
        const std::span<const Vec> corners = scene.ground.corners(polygon);
        Vec from = corners.back();
        for (const Vec to : corners) {
          if (const Vec nearest = NearestOnSegment(from, to, ring.center); is_inside(nearest)) {
            for (const Vec end : {from, to}) {
              if (!is_inside(end))
                visit({polygon,
                       scene.ground.Closest(
                           polygon, Lerp(end, nearest, Onset(end, nearest, 0, 1, is_inside)))});
            }
          }
          from = to;
        }
      });
}

}  // namespace

float Ring::DistanceTo(Vec point) const {
  const Vec way = point - center;
  return static_cast<float>(std::sqrt(SquaredLength({way.x, way.y, way.z}, metric)));
}

void ForEachOnRing(const Scene& scene, const Ring& ring, Vec towards, int count, bool on_edges,
                   absl::FunctionRef<void(Spot)> visit) {
  if (ring.radius <= 4 * scene.surface.tolerance()) {
    if (const Spot spot = scene.Stand(ring.center)) visit(spot);
    return;
  }
  const float first = std::atan2(towards.z - ring.center.z, towards.x - ring.center.x);
  for (int i = 0; i < count; ++i) {
    const float angle =
        first + 2 * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(count);
    ForEachInDirection(scene, ring, {std::cos(angle), 0, std::sin(angle)}, visit);
  }
  if (on_edges) ForEachOnEdges(scene, ring, visit);
}

void CutSteps(Scene& scene, size_t i, double t) {
  std::vector<Step>& steps = scene.scratch.steps;
  if (t < 1) steps[i].at = Lerp(steps[i - 1].at, steps[i].at, static_cast<float>(t));
  steps.resize(t > 0 ? i + 1 : i);
}

bool CutStepsWhere(Scene& scene, const Bounds& near, float spacing,
                   absl::FunctionRef<bool(Vec)> holds) {
  constexpr float kMostLooks = 256;
  const std::vector<Step>& steps = scene.scratch.steps;
  for (size_t i = 0; i < steps.size(); ++i) {
    const bool walked = i > 0 && steps[i].hop == kNone;
    const Vec from = steps[walked ? i - 1 : i].at;
    const Vec to = steps[i].at;
    Bounds box{from, from};
    box.Add(to);
    if (!box.Meets(near)) continue;
    const float length = Distance(from, to);
    const auto looks = static_cast<int>(std::min(length / spacing + 1, kMostLooks));
    const auto share = [&](int look) {
      return static_cast<float>(look) / static_cast<float>(looks);
    };
    for (int look = 1; look <= looks; ++look) {
      if (!holds(look == looks ? to : Lerp(from, to, share(look)))) continue;
      // A little farther in, so that it still holds when the point is rounded.
      const float margin =
          4 * scene.surface.tolerance() / std::max(length, scene.surface.tolerance());
      const float onset =
          walked ? Onset(from, to, share(look - 1), share(look), holds) + margin : 1;
      CutSteps(scene, i, onset < share(look) && holds(Lerp(from, to, onset)) ? onset : share(look));
      return true;
    }
  }
  return false;
}

}  // namespace jerboa::navmesh
