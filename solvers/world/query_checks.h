#pragma once

#include "solvers/search/number_checks.h"
#include "solvers/small_queries.h"

// What must hold of a query's numbers on every kind of map.

namespace jerboa {

inline absl::Status CheckArea(const AvoidedArea& area) {
  JERBOA_RETURN_IF_ERROR(CheckAvoidedCost(area.cost, "avoid.cost"));
  if (area.center ? area.min || area.max : !area.min || area.radius != 0)
    return absl::InvalidArgumentError(
        "an area to avoid has center and radius, or else min and max");
  if (area.center) {
    JERBOA_RETURN_IF_ERROR(CheckPoint(*area.center, "avoid.center"));
    return CheckAmount(area.radius, "avoid.radius");
  }
  const Point& max = area.max ? *area.max : *area.min;
  JERBOA_RETURN_IF_ERROR(CheckPoint(*area.min, "avoid.min"));
  JERBOA_RETURN_IF_ERROR(CheckPoint(max, "avoid.max"));
  if (area.min->x <= max.x && area.min->y <= max.y && area.min->z <= max.z) return absl::OkStatus();
  return absl::InvalidArgumentError("avoid.min is above avoid.max on some axis");
}

inline absl::Status CheckAreas(std::span<const AvoidedArea> areas) {
  JERBOA_RETURN_IF_ERROR(CheckCount(areas.size(), 0, kMaxAvoidedAreas, "areas to avoid"));
  for (const AvoidedArea& area : areas) JERBOA_RETURN_IF_ERROR(CheckArea(area));
  return absl::OkStatus();
}

inline absl::Status CheckList(std::span<const Point> points, size_t least, size_t most,
                              const char* name) {
  JERBOA_RETURN_IF_ERROR(CheckCount(points.size(), least, most, name));
  return CheckPoints(points, name);
}

inline absl::Status CheckRange(const GoalRange& range) {
  JERBOA_RETURN_IF_ERROR(CheckAmount(range.min, "range.min"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(range.max, "range.max"));
  if (range.min <= range.max) return absl::OkStatus();
  return absl::InvalidArgumentError("range.min is above range.max");
}

inline absl::Status CheckNumbers(const PathQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckEnds(query.start, query.goal));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.snap_radius, "snap_radius"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.max_cost, "max_cost"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.clip_cost, "clip_cost"));
  JERBOA_RETURN_IF_ERROR(CheckCount(query.other_goals.size() + 1, 1, kMaxGoals, "goals"));
  JERBOA_RETURN_IF_ERROR(CheckPoints(query.other_goals, "other_goals"));
  if (query.range) JERBOA_RETURN_IF_ERROR(CheckRange(*query.range));
  JERBOA_RETURN_IF_ERROR(CheckCount(query.has.size(), 0, kMaxWords, "words in has"));
  return CheckAreas(query.avoid);
}

inline absl::Status CheckNumbers(const RouteQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckEnds(query.start.point(), query.goal.point()));
  return CheckCount(query.has.size(), 0, kMaxWords, "words in has");
}

inline absl::Status CheckNumbers(const RandomPointQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckPoint(query.center, "center"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.radius, "radius"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.max_cost, "max_cost"));
  if (query.max_cost > 0 || (query.avoid.empty() && query.crowd == nullptr))
    return absl::OkStatus();
  return absl::InvalidArgumentError("RandomPoint takes avoid and a crowd only with a max_cost");
}

inline absl::Status CheckNumbers(const ReachQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckPoint(query.start, "start"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.max_cost, "max_cost"));
  return CheckAreas(query.avoid);
}

inline absl::Status CheckNumbers(const FleeQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckPoint(query.start, "start"));
  JERBOA_RETURN_IF_ERROR(CheckList(query.threats, 1, kMaxThreats, "threats"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.distance, "distance"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.clearance, "clearance"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.max_cost, "max_cost"));
  if (query.shape == Shape::kSmooth)
    return absl::InvalidArgumentError("Flee does not take the shape smooth");
  return CheckAreas(query.avoid);
}

inline absl::Status CheckNumbers(const SurroundQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckPoint(query.target, "target"));
  JERBOA_RETURN_IF_ERROR(CheckList(query.movers, 0, kMaxMovers, "movers"));
  JERBOA_RETURN_IF_ERROR(CheckRange(query.range));
  if (query.range.max == 0) return absl::InvalidArgumentError("range.max must be above 0");
  return CheckAreas(query.avoid);
}

inline absl::Status CheckNumbers(const CostsQuery& query) {
  JERBOA_RETURN_IF_ERROR(CheckList(query.sources, 0, kMaxCostEnds, "sources"));
  JERBOA_RETURN_IF_ERROR(CheckList(query.targets, 0, kMaxCostEnds, "targets"));
  JERBOA_RETURN_IF_ERROR(CheckCount(query.sources.size() * query.targets.size(), 0, kMaxCosts,
                                    "pairs of sources and targets"));
  JERBOA_RETURN_IF_ERROR(CheckAmount(query.max_cost, "max_cost"));
  return CheckAreas(query.avoid);
}

}  // namespace jerboa
