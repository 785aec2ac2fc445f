#pragma once

#include "absl/status/statusor.h"
#include "solvers/world.h"

namespace jerboa {

// World::FindRoute on a map that has FindPath: the path, with a leg on either side of each link.
absl::StatusOr<Route> RouteByPath(const World& world, const RouteQuery& query,
                                  Workspace& workspace);

// The same of a path that has been found.
Route RouteOfPath(const WorldInfo& map, const Path& path);

}  // namespace jerboa
