#pragma once

#include "absl/status/status.h"
#include "maps/grid/grid_layer.h"
#include "maps/grid/grid_units.h"
#include "solvers/path_query.h"
#include "solvers/workspace.h"
#include "solvers/world/grid/layer_aids.h"

namespace jerboa {

// World::FindPath on a grid: settles where the path starts and where it may end, has a solver find
// the way, and writes it out. `aids` are those of the layer's base, and `path` is clear.
absl::Status FindGridPath(const GridLayer& layer, const GridUnits& units, const LayerAids& aids,
                          const PathQuery& query, Workspace& workspace, Path& path);

}  // namespace jerboa
