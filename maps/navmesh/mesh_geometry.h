#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/vector.h"
#include "maps/geometry.h"

// Geometry in Recast's frame, where y is up. "Plan" means as seen from above: x and z alone.

namespace jerboa::navmesh {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// No mesh reaches farther from the origin than this.
inline constexpr float kMaxCoordinate = 1e6F;

using Vec = Vector<float, 3>;
using Bounds = BoundsOf<Vec>;

// From and to the triples that Recast and Detour take.
inline Vec VecOf(const float* xyz) { return {xyz[0], xyz[1], xyz[2]}; }
inline std::array<float, 3> TripleOf(Vec v) { return {v.x, v.y, v.z}; }

inline float PlanDot(Vec a, Vec b) { return a.x * b.x + a.z * b.z; }
inline float PlanDistance(Vec a, Vec b) { return std::sqrt(PlanDot(b - a, b - a)); }

inline Vec Cross(Vec a, Vec b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Twice the plan area of a triangle; positive if `c` lies to the right of the way from `a` to `b`.
// A mesh polygon is to the right of each of its edges.
inline double Turn(Vec a, Vec b, Vec c) {
  return (double{c.x} - a.x) * (double{b.z} - a.z) - (double{b.x} - a.x) * (double{c.z} - a.z);
}

// The point of a segment that is nearest to `point` in plan.
inline Vec NearestOnSegment(Vec a, Vec b, Vec point) {
  const float along = PlanDot(point - a, b - a);
  const float whole = PlanDot(b - a, b - a);
  if (along <= 0) return a;
  return along >= whole ? b : Lerp(a, b, along / whole);
}

// The corners of a convex polygon.
struct Outline {
  // Four cuts of a hexagon leave at most 28 corners, even if a damaged file made it concave.
  std::array<Vec, 28> corners;
  int size = 0;

  Vec next(int i) const { return corners[i + 1 == size ? 0 : i + 1]; }

  // The part of a mesh polygon that lies within `box` in plan.
  Outline Within(const Bounds& box) const;
  double PlanArea() const;
};

// How a map's coordinates turn into Recast's. A level far from the origin is moved near it, where
// floats are fine enough for tiles to join.
struct Frame {
  bool z_up = false;
  Point offset;  // In Recast's axes.

  // A rotation, so that winding is kept.
  Point Upright(const Point& p) const { return z_up ? Point{p.x, p.z, -p.y} : p; }

  // Absurd coordinates are brought in to where their squares still fit a float.
  Vec In(const Point& point) const {
    const auto bounded = [](double v) { return static_cast<float>(std::clamp(v, -1e9, 1e9)); };
    const Point p = Upright(point);
    return {bounded(p.x - offset.x), bounded(p.y - offset.y), bounded(p.z - offset.z)};
  }

  // The box with these two opposite corners.
  Bounds In(const Point& a, const Point& b) const {
    Bounds box;
    box.Add(In(a));
    box.Add(In(b));
    return box;
  }

  Point Out(Vec v) const {
    const Point p{v.x + offset.x, v.y + offset.y, v.z + offset.z};
    return z_up ? Point{p.x, 0 - p.z, p.y} : p;
  }
};

// Where the ground must be for a mover of this height to stand in `box`.
inline Bounds GroundIn(Bounds box, float height) {
  box.max.y = std::max(box.max.y, box.min.y + height / 2);
  box.min.y -= height / 2;
  return box;
}

}  // namespace jerboa::navmesh
