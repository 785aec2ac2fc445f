#pragma once

#include <memory>

#include "maps/graph/waypoints.h"
#include "solvers/world.h"

namespace jerboa {

// On a waypoint graph, a position stands for the node that is nearest to it.
std::shared_ptr<const World> MakeWorld(Waypoints waypoints, const MapSource& source);

}  // namespace jerboa
