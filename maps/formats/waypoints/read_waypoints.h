#pragma once

#include "maps/graph/waypoints.h"

namespace jerboa {

// Reads a .graph.json file, as docs/venues.md describes it.
absl::StatusOr<Waypoints> ReadWaypoints(const MapSource& source);

}  // namespace jerboa
