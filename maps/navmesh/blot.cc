#include "maps/navmesh/blot.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace jerboa::navmesh {
namespace {

// A blot has an inside even for a mover with no width.
float AtLeastAHair(float radius, const Surface& surface) {
  return std::max(radius, 8 * surface.tolerance());
}

}  // namespace

Blot Blot::OfBox(const Bounds& box, const Surface& surface) {
  const float radius = AtLeastAHair(surface.body().radius, surface);
  // Far beyond the mesh, floats are too coarse to keep the corners apart.
  const Bounds room = surface.bounds().Grown({3 * radius, 0, 3 * radius});
  const Vec low = room.Clamp(box.min);
  const Vec high = room.Clamp(box.max);
  const float lap = radius * (std::numbers::sqrt2_v<float> - 1);
  Blot blot;
  blot.outline.corners = {{low.x - radius, 0, low.z - lap},   {low.x - radius, 0, high.z + lap},
                          {low.x - lap, 0, high.z + radius},  {high.x + lap, 0, high.z + radius},
                          {high.x + radius, 0, high.z + lap}, {high.x + radius, 0, low.z - lap},
                          {high.x + lap, 0, low.z - radius},  {low.x - lap, 0, low.z - radius}};
  blot.box = GroundIn(box, surface.body().height).Grown({radius, 0, radius});
  return blot;
}

Blot Blot::OfDisc(Vec center, float radius, float rise, int sides, const Surface& surface,
                  double facing) {
  const Bounds& all = surface.bounds();
  const float whole = PlanDistance(center, all.Clamp(center)) + 2 * PlanDistance(all.min, all.max);
  const double step = 2 * std::numbers::pi / sides;
  const double outer = AtLeastAHair(std::min(radius, whole), surface) / std::cos(step / 2);
  Blot blot;
  for (int i = 0; i < sides; ++i) {
    const double angle = facing - step * (i + 0.5);
    blot.outline.corners.push_back({static_cast<float>(center.x + outer * std::cos(angle)), 0,
                                    static_cast<float>(center.z + outer * std::sin(angle))});
  }
  const Vec out{static_cast<float>(outer), rise, static_cast<float>(outer)};
  blot.box = GroundIn({center - out, center + out}, surface.body().height);
  return blot;
}

}  // namespace jerboa::navmesh
