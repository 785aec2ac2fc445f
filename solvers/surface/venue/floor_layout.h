#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/venue/floor.h"
#include "maps/venue/plan.h"
#include "solvers/surface/venue/doors.h"

namespace jerboa::indoor {

// Corners are rounded at this many times the clearance, so that few straight edges can go round
// them and still keep it.
inline constexpr double kCornerRadius = 1.12;

// A point where a way may have to turn.
struct Corner {
  Vec at;
  bool needed;  // Otherwise it serves only to get into or through a tight place.
};

// A point in one separate stretch of ground on which a mover fits.
struct Middle {
  Vec at;
  bool roomy;  // More than a nook.
};

// All that is learnt of one floor from its polygons. It points into the plan.
struct FloorLayout {
  struct Ground {
    const Area* area;
    double size;
    Vec inner;  // A point of it that no smaller area covers, if there is one.
    bool walled;
    PolygonLocator locator;
  };

  // The smallest area that holds the point, or null.
  const Ground* AreaAt(Vec point) const;
  const Ground& Of(const Area& area) const;

  std::vector<Ground> areas;  // Smallest first.
  std::vector<Doorway> doorways;
  std::vector<Segment> walls;    // With the doorways cut out, and without obstacles.
  std::vector<Segment> borders;  // Where cost or access changes in the open.
  std::vector<Corner> corners;
  std::vector<Middle> middles;
  std::vector<Access> access;  // By room.
};

// Fills all of `floor` but the nodes and zones of its rooms.
absl::StatusOr<FloorLayout> LayOutFloor(const PlanFloor& plan, const Settings& settings, Pace& pace,
                                        Floor& floor, MapReport& report);

}  // namespace jerboa::indoor
