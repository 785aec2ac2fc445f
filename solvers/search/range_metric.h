#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/vector.h"
#include "solvers/path_query.h"

namespace jerboa {

inline double SquaredLength(const Point& way, RangeMetric metric) {
  if (metric == RangeMetric::kEuclidean) return Dot(way, way);
  const Point sides{std::abs(way.x), std::abs(way.y), std::abs(way.z)};
  const double length = metric == RangeMetric::kChebyshev ? std::max({sides.x, sides.y, sides.z})
                                                          : sides.x + sides.y + sides.z;
  return length * length;
}

// Nothing in range is further in a straight line, in a plane or in space.
inline double OuterRadius(const GoalRange& range, bool in_plane) {
  if (range.metric != RangeMetric::kChebyshev) return range.max;
  return range.max * (in_plane ? std::numbers::sqrt2 : std::numbers::sqrt3) * (1 + 1e-6);
}

}  // namespace jerboa
