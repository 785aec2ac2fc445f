#include "solvers/world/mesh/mesh_answers.h"

namespace jerboa::navmesh {

void HinderScene(std::span<const AvoidedArea> areas, const Crowd* crowd, uint64_t map,
                 std::span<const PointList> ends, Scene& scene) {
  const Frame& frame = scene.mesh.frame;
  const auto for_each_in_ball = [&](const Point& center, double radius, auto visit) {
    const Point out{radius, radius, radius};
    const Vec at = frame.In(center);
    scene.locator.ForEachIn(frame.In(center - out, center + out), [&](uint32_t polygon) {
      if (PlanDistance(at, scene.surface.Closest(polygon, at)) <=
          radius + scene.surface.tolerance())
        visit(polygon);
    });
  };
  const auto for_each_in = [&](const AvoidedArea& area, auto visit) {
    if (area.center) return for_each_in_ball(*area.center, area.radius, visit);
    scene.locator.ForEachIn(frame.In(*area.min, area.max.value_or(*area.min)), visit);
  };
  PlaceTolls& tolls = scene.workspace.Get<PlaceTolls>();
  tolls.Reset(areas, crowd, map, for_each_in, [&](const Point& body, auto visit) {
    for_each_in_ball(body, crowd->radius(), visit);
  });
  for (const PointList points : ends) {
    for (size_t i = 0; i < points.size() && crowd != nullptr; ++i) {
      if (i % 64 == 63) Checkpoint();
      const Spot spot = scene.Stand(frame.In(points[i]));
      if (!spot) continue;
      tolls.Exempt(spot.polygon, [&](const Point& body) {
        return PlanDistance(frame.In(body), spot.at) <= crowd->radius() + scene.surface.tolerance();
      });
    }
  }
  scene.tolls = &tolls;
}

}  // namespace jerboa::navmesh
