#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

// Plane geometry in metres.

namespace jerboa::indoor {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Vec {
  double x = 0;
  double y = 0;

  bool operator==(const Vec&) const = default;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
inline Vec operator*(Vec a, double factor) { return {a.x * factor, a.y * factor}; }
inline double Dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline double Cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
inline double Length(Vec a) { return std::sqrt(Dot(a, a)); }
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

struct Bounds {
  Vec min{kInfinity, kInfinity};
  Vec max{-kInfinity, -kInfinity};

  void Add(Vec point) {
    min = {std::min(min.x, point.x), std::min(min.y, point.y)};
    max = {std::max(max.x, point.x), std::max(max.y, point.y)};
  }
  bool Meets(const Bounds& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
           other.min.y <= max.y;
  }
  bool Contains(Vec point) const { return Meets({point, point}); }
};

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
