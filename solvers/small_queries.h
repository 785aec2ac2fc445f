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

}  // namespace jerboa
