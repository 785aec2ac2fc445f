#include "maps/navmesh/mesh_geometry.h"

namespace jerboa::navmesh {
namespace {

// The part of `whole` where `inside`, a linear function, is not negative.
template <class Inside>
Outline CutOutline(const Outline& whole, Inside inside) {
  Outline part;
  for (size_t i = 0; i < whole.corners.size(); ++i) {
    const auto here = inside(whole.corners[i]);
    const auto there = inside(whole.next(i));
    if (here >= 0) part.corners.push_back(whole.corners[i]);
    if ((here >= 0) != (there >= 0)) {
      part.corners.push_back(
          Lerp(whole.corners[i], whole.next(i), static_cast<float>(here / (here - there))));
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

Outline Outline::Within(const Outline& other) const {
  Outline part = *this;
  for (size_t i = 0; i < other.corners.size() && !part.corners.empty(); ++i)
    part = CutOutline(part, [&](Vec p) { return Turn(other.corners[i], other.next(i), p); });
  return part;
}

double Outline::PlanArea() const {
  double twice = 0;
  for (size_t i = 2; i < corners.size(); ++i)
    twice += std::abs(Turn(corners[0], corners[i - 1], corners[i]));
  return twice / 2;
}

}  // namespace jerboa::navmesh
