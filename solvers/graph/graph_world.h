#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "maps/map_source.h"
#include "solvers/world.h"

namespace jerboa {

// A waypoint graph from a .graph.json, which answers FindPath, NearestWalkable, RandomPoint and
// CheckPath; or else a venue from a .geojson, a .zip or a folder, which answers FindRoute. Both
// take patches that shut a `feature`.
absl::StatusOr<std::shared_ptr<const World>> LoadGraphWorld(const MapSource& source);

}  // namespace jerboa
