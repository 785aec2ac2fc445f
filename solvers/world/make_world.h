#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "maps/graph/waypoints.h"
#include "maps/navmesh/tile_set.h"
#include "maps/venue/plan.h"
#include "solvers/world.h"

// The World of each kind of map data but a grid's, which can be linked alone. `source` is what the
// data was read from, and names it in errors.

namespace jerboa {

std::shared_ptr<const World> MakeWorld(Waypoints waypoints, const MapSource& source);

namespace indoor {
absl::StatusOr<std::shared_ptr<const World>> MakeWorld(VenueData data, const MapSource& source);
}  // namespace indoor

namespace navmesh {
absl::StatusOr<std::shared_ptr<const World>> MakeWorld(MeshData data, const MapSource& source);

// Bakes an .obj into the content of a .navmesh file. Tiles that have not changed since `earlier`,
// if that is the content of another, are taken from it.
absl::StatusOr<std::string> BakeMeshFile(const MapSource& source, MapReport& report,
                                         std::string_view earlier = {});
}  // namespace navmesh
}  // namespace jerboa
