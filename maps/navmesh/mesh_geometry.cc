#include "maps/navmesh/mesh_geometry.h"

namespace jerboa::navmesh {
namespace {

// The part of `whole` where `inside`, a linear function, is not negative.
template <class Inside>
Outline CutOutline(const Outline& whole, Inside inside) {
  Outline part;
  for (int i = 0; i < whole.size; ++i) {
    const float here = inside(whole.corners[i]);
    const float there = inside(whole.next(i));
    if (here >= 0) part.corners[part.size++] = whole.corners[i];
    if ((here >= 0) != (there >= 0)) {
      part.corners[part.size++] = Lerp(whole.corners[i], whole.next(i), here / (here - there));
    }
  }
  return part;
}

}  // namespace

Outline Outline::Within(const Bounds& box) const {
  Outline part = CutOutline(*this, [&](Vec p) { return p.x - box.min.x; });
  part = CutOutline(part, [&](Vec p) { return box.max.x - p.x; });
  part = CutOutline(part, [&](Vec p) { return p.z - box.min.z; });
  return CutOutline(part, [&](Vec p) { return box.max.z - p.z; });
}

double Outline::PlanArea() const {
  double twice = 0;
  for (int i = 2; i < size; ++i) twice += std::abs(Turn(corners[0], corners[i - 1], corners[i]));
  return twice / 2;
}

}  // namespace jerboa::navmesh
