#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/vector.h"

// Plane geometry in metres.

namespace jerboa::indoor {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Vec = Vector<double, 2>;
using Bounds = BoundsOf<Vec>;

inline double Cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
inline Vec LeftOf(Vec direction) { return {-direction.y, direction.x}; }

// Along x for the zero vector.
inline Vec Unit(Vec a) {
  const double length = Length(a);
  return length > 0 ? a * (1 / length) : Vec{1, 0};
}

struct Segment {
  Vec a;
  Vec b;

  double length() const { return Length(b - a); }
  Vec direction() const { return Unit(b - a); }
  Vec At(double share) const { return a + (b - a) * share; }
  Vec NearestTo(Vec point) const {
    const double squared = Dot(b - a, b - a);
    return squared > 0 ? At(std::clamp(Dot(point - a, b - a) / squared, 0.0, 1.0)) : a;
  }
  double DistanceTo(Vec point) const { return Length(point - NearestTo(point)); }
};

using Line = std::vector<Vec>;

// The outer ring and then the holes. A ring ends with its first point.
using Polygon = std::vector<Line>;

inline void AppendSegments(const Line& line, std::vector<Segment>& segments) {
  for (size_t i = 1; i < line.size(); ++i) {
    if (line[i - 1] != line[i]) segments.push_back({line[i - 1], line[i]});
  }
}

inline void AppendSegments(const std::vector<Polygon>& polygons, std::vector<Segment>& segments) {
  for (const Polygon& polygon : polygons) {
    for (const Line& ring : polygon) AppendSegments(ring, segments);
  }
}

// Whether a ray from `point` towards -x crosses `edge`. Edges that share an end count once there.
inline bool CrossesLeftOf(const Segment& edge, Vec point) {
  return (edge.a.y > point.y) != (edge.b.y > point.y) &&
         (Cross(edge.b - edge.a, point - edge.a) < 0) == (edge.b.y > edge.a.y);
}

}  // namespace jerboa::indoor
