#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "maps/graph/waypoints.h"
#include "maps/venue/plan.h"
#include "solvers/world.h"

namespace jerboa {

// On a waypoint graph, a position stands for the node that is nearest to it.
std::shared_ptr<const World> MakeWorld(Waypoints waypoints, const MapSource& source);

namespace indoor {

// A venue answers FindRoute. `source` is what `data` was read from.
absl::StatusOr<std::shared_ptr<const World>> MakeWorld(VenueData data, const MapSource& source);

}  // namespace indoor
}  // namespace jerboa
