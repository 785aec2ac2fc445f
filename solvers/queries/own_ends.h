#pragma once

#include <array>
#include <span>

#include "solvers/small_queries.h"

// A query's own starts and goals, at which it leaves a crowd's bodies out.

namespace jerboa {

using PointList = std::span<const Point>;

inline std::array<PointList, 3> OwnEndsOf(const PathQuery& query) {
  return {PointList(&query.start, 1), PointList(&query.goal, 1), query.other_goals};
}
inline std::array<PointList, 1> OwnEndsOf(const ReachQuery& query) {
  return {PointList(&query.start, 1)};
}
inline std::array<PointList, 1> OwnEndsOf(const FleeQuery& query) {
  return {PointList(&query.start, 1)};
}
inline std::array<PointList, 2> OwnEndsOf(const SurroundQuery& query) {
  return {PointList(&query.target, 1), query.movers};
}
inline std::array<PointList, 2> OwnEndsOf(const CostsQuery& query) {
  return {query.sources, query.targets};
}

}  // namespace jerboa
