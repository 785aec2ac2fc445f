#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "absl/container/inlined_vector.h"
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

// A way in plan. Products of two are exact, or nearly.
using Flat = Vector<double, 2>;

inline Flat FlatOf(Vec from, Vec to) { return {double{to.x} - from.x, double{to.z} - from.z}; }

// Positive if `b` leads to the right of `a`.
inline double Turn(Flat a, Flat b) { return b.x * a.y - a.x * b.y; }

// Rises once round the circle, rightwards, and wraps with it. `per_length` is 1 / (|x| + |y|).
inline uint32_t AngleOf(Flat way, double per_length) {
  const double share = way.x * per_length;
  return static_cast<uint32_t>(static_cast<int64_t>((way.y >= 0 ? share : 2 - share) * 0x1p30));
}

inline uint32_t AngleOf(Flat way) {
  return AngleOf(way, 1 / (std::abs(way.x) + std::abs(way.y) + 1e-30));
}

// The corners of a convex polygon.
struct Outline {
  Outline() = default;
  explicit Outline(std::span<const Vec> of) : corners(of.begin(), of.end()) {}

  Vec next(size_t i) const { return corners[i + 1 == corners.size() ? 0 : i + 1]; }

  // The parts that lie within these in plan.
  Outline Within(const Bounds& box) const;
  Outline Within(const Outline& other) const;
  double PlanArea() const;

  absl::InlinedVector<Vec, 16> corners;
};

// The map's axis i is Recast's axis `from[i]`, times `sign[i]`.
struct Axes {
  static Axes ZUp() { return {{0, 2, 1}, {1, -1, 1}}; }  // A rotation, so that winding is kept.
  bool operator==(const Axes&) const = default;
  bool z_up() const { return from[2] == 1; }

  std::array<uint8_t, 3> from = {0, 1, 2};
  std::array<double, 3> sign = {1, 1, 1};
};

// How a map's coordinates turn into Recast's. A level far from the origin is moved near it, where
// floats are fine enough for tiles to join.
struct Frame {
  Axes axes;
  Point offset;  // In Recast's axes.

  Point Upright(const Point& p) const {
    std::array<double, 3> turned{};
    turned[axes.from[0]] = p.x * axes.sign[0];
    turned[axes.from[1]] = p.y * axes.sign[1];
    turned[axes.from[2]] = p.z * axes.sign[2];
    return {turned[0], turned[1], turned[2]};
  }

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
    const std::array p{v.x + offset.x, v.y + offset.y, v.z + offset.z};
    const auto axis = [&](int i) { return p[axes.from[i]] * axes.sign[i] + 0.0; };  // Never -0.
    return {axis(0), axis(1), axis(2)};
  }
};

// Where the ground must be for a mover of this height to stand in `box`.
inline Bounds GroundIn(Bounds box, float height) {
  box.max.y = std::max(box.max.y, box.min.y + height / 2);
  box.min.y -= height / 2;
  return box;
}

}  // namespace jerboa::navmesh
