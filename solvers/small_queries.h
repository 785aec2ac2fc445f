#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "maps/geometry.h"
#include "solvers/path_query.h"

// The questions that a game asks between searches. All are in the map's units.

namespace jerboa {

enum class RayMode { kWalk = 1, kSight = 2 };

struct RayQuery {
  Point start;
  Point goal;
  RayMode mode = RayMode::kWalk;
  std::string profile;
};

struct RayResult {
  bool clear = false;
  // The last free point on the way: the goal if the ray is clear, the start if that is not free.
  Point last;
};

struct NearestQuery {
  Point point;
  double radius = 0;  // 0 for no limit.
  std::string profile;
};

// A walkable point within `radius` of `center` that can be reached from it. One seed, one answer.
struct RandomPointQuery {
  Point center;
  double radius = 0;  // 0 for no limit.
  uint64_t seed = 0;
  std::string profile;
  // Unless it is 0, the point is one of those that Reach gives. The last two need it.
  double max_cost = 0;
  std::vector<AvoidedArea> avoid;
  const Crowd* crowd = nullptr;
};

struct PointResult {
  // kFound; kUnreachable if there is no such point; kStartBlocked or kOutOfBounds for a bad centre.
  Outcome outcome = Outcome::kUnreachable;
  Point point;
};

// A path as FindPath gave it, or what is left of it to walk.
struct CheckPathQuery {
  std::vector<Point> points;
  std::vector<LinkUse> links;
  std::string profile;
  std::vector<std::string> has;
};

struct CheckPathResult {
  bool valid = false;
  uint32_t failed_segment = 0;  // If not valid: the first that cannot be walked.
  Point last;                   // How far the path can be followed.
};

// A move towards `goal` that runs along the walls it meets.
struct SlideQuery {
  Point start;
  Point goal;
  std::string profile;
};

struct SlideResult {
  // kFound at the goal, kPartial short of it; kStartBlocked or kOutOfBounds for a bad start.
  Outcome outcome = Outcome::kPartial;
  Point end;
};

inline constexpr size_t kMaxReachedPlaces = 262'144;
inline constexpr size_t kMaxThreats = 256;
inline constexpr size_t kMaxMovers = 256;
inline constexpr size_t kMaxCostEnds = 16'384;  // Sources, or targets.
inline constexpr size_t kMaxCosts = 262'144;    // Sources times targets.

// Every place that costs no more than `max_cost` from the start.
struct ReachQuery {
  Point start;
  double max_cost = 0;
  std::string profile;
  std::vector<AvoidedArea> avoid;
  const Crowd* crowd = nullptr;
};

// Reuse one across queries, and its vectors stop allocating.
struct ReachResult {
  Outcome outcome = Outcome::kFound;  // Or kStartBlocked or kOutOfBounds, with no places.
  std::vector<Point> points;          // The cheapest first.
  std::vector<double> costs;
};

// The cheapest path to a place at least `distance` from every threat. It enters no place within
// `clearance` of a threat that is also nearer to that threat than the start is. If there is none,
// it is kPartial: the cheapest to a place whose nearest threat is farthest.
struct FleeQuery {
  Point start;
  std::vector<Point> threats;
  double distance = 0;
  double clearance = 0;           // 0 for none.
  double max_cost = 0;            // 0 for no limit.
  Shape shape = Shape::kCorners;  // Not kSmooth, which could cut through a clearance.
  std::string profile;
  std::vector<AvoidedArea> avoid;
  const Crowd* crowd = nullptr;
};

// A path for each mover to a place of its own in range of the target: for as many as can have one,
// and at the least total cost. The rest are kPartial, to places of their own as near to the target
// as there are; within `range.min` only if nothing else is left.
struct SurroundQuery {
  Point target;
  std::vector<Point> movers;
  GoalRange range;
  Shape shape = Shape::kCorners;
  std::string profile;
  std::vector<AvoidedArea> avoid;
  const Crowd* crowd = nullptr;
};

// The cost from each source to each target.
struct CostsQuery {
  std::vector<Point> sources;
  std::vector<Point> targets;
  double max_cost = 0;  // A dearer way counts as none. 0 for no limit.
  std::string profile;
  std::vector<AvoidedArea> avoid;
  const Crowd* crowd = nullptr;
};

}  // namespace jerboa
