#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"
#include "solvers/avoid.h"

namespace jerboa {

// The enums here have the numbers of their namesakes in the gRPC API, which documents each value.

enum class Solver {
  kAuto = 0,
  kDijkstra = 1,
  kBfs = 2,
  kGreedy = 3,
  kAStar = 4,
  kJps = 5,
  kJpsBit = 6,
  kJpsBitPrune = 7,
  kJpsBitPre = 8,
  kJpsBitPrunePre = 9,
  kIndex = 10,
  kHpa = 11,
  kAnyAngle = 12,
};

enum class Heuristic {
  kAuto = 0,
  kZero = 1,
  kManhattan = 2,
  kEuclidean = 3,
  kChebyshev = 4,
  kOctile = 5,
};

enum class Shape { kCorners = 1, kCells = 2, kSmooth = 3, kCostOnly = 4 };

enum class Outcome {
  kFound = 1,
  kPartial = 2,
  kUnreachable = 3,
  kLimitReached = 4,
  kStartBlocked = 5,
  kGoalBlocked = 6,
  kOutOfBounds = 7,
};

enum class RangeMetric { kEuclidean = 1, kChebyshev = 2, kManhattan = 3 };

// Ends a path anywhere between `min` and `max` from the goal, instead of on it.
struct GoalRange {
  double min = 0;
  double max = 0;
  bool needs_sight = false;
  RangeMetric metric = RangeMetric::kEuclidean;
};

inline constexpr size_t kMaxGoals = 1024;
inline constexpr size_t kMaxWords = 4096;  // That a query has.

// Positions, distances and costs are in the map's units.
struct PathQuery {
  Point start;
  Point goal;
  Solver solver = Solver::kAuto;
  Heuristic heuristic = Heuristic::kAuto;
  Shape shape = Shape::kCorners;
  std::string profile;
  // Moves a start or goal that is not walkable to the nearest place within this radius that is.
  double snap_radius = 0;
  bool allow_partial = false;
  uint64_t max_expansions = 0;  // 0 for no limit.
  double max_cost = 0;          // 0 for no limit.
  // With these, the path leads to whichever goal is cheapest to reach.
  std::vector<Point> other_goals;
  std::optional<GoalRange> range;
  bool trace = false;  // Fills Path::trace.
  std::vector<AvoidedArea> avoid;
  const Crowd* crowd = nullptr;  // It must outlive the call.
  // Gives only as much of the best path as costs no more than this; 0 for all of it.
  double clip_cost = 0;
  std::vector<std::string> has;  // A link that needs words is taken only if all are here.
  // Fills Path::trace too. With `trace` a search answers, so that there is something to show; this
  // leaves the choice of solver alone.
  bool observe = false;
};

// The segment from points[segment] to points[segment + 1] takes the link `id`.
struct LinkUse {
  uint32_t segment = 0;
  std::string id;

  bool operator==(const LinkUse&) const = default;
};

// Reuse one across queries, and its vectors stop allocating.
struct Path {
  Outcome outcome = Outcome::kUnreachable;
  double cost = 0;  // Summed from the path; 0 where there is none.
  std::vector<Point> points;
  std::vector<LinkUse> links;
  Solver solver = Solver::kAuto;  // The one that ran.
  uint64_t expanded = 0;
  uint32_t goal_index = 0;   // 0 for `goal`, i + 1 for other_goals[i].
  std::vector<Point> trace;  // The nodes that were expanded.
  // In a few words, why the fastest solver did not answer; else empty. A static string.
  const char* note = "";
  // With a clip_cost: whether the path was cut, and what all of it costs.
  bool clipped = false;
  double total_cost = 0;

  // Back to "no path", keeping the vectors' memory.
  void Clear() {
    outcome = Outcome::kUnreachable;
    cost = 0;
    points.clear();
    links.clear();
    solver = Solver::kAuto;
    expanded = 0;
    goal_index = 0;
    trace.clear();
    note = "";
    clipped = false;
    total_cost = 0;
  }
};

}  // namespace jerboa
