#pragma once

#include <vector>

#include "absl/status/status.h"
#include "maps/pace.h"
#include "maps/venue/plan.h"

namespace jerboa::indoor {

// Where a door, or one straight piece of a bent one, was found to lie.
struct Doorway {
  const Door* door;
  Segment line;
  double depth;  // It opens the walls that run beside it, up to this far away.
  double moved;  // How far it was drawn from its wall.
  double width;  // Of the whole door.
};

// Lays each door on the wall that it was drawn on or beside, or leaves it in the gap that it
// fills. Refuses one that is near no wall. A door's pieces follow each other.
absl::Status PlaceDoors(const std::vector<Door>& doors, const std::vector<Segment>& walls,
                        double tolerance, Pace& pace, std::vector<Doorway>& doorways);

// What is left of `walls` once the doorways are cut out of them.
std::vector<Segment> CutOut(std::vector<Segment> walls, const std::vector<Doorway>& doorways,
                            Pace& pace);

}  // namespace jerboa::indoor
