#pragma once

#include "absl/status/status.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/grid_regions.h"
#include "solvers/world/grid/grid_aids.h"

namespace jerboa {

// World::FindPath on the layer of `regions`. `aids` are those of its base, and `path` is clear.
absl::Status FindGridPath(const AidedLayer& layer, const PathQuery& query, Workspace& workspace,
                          Path& path);

}  // namespace jerboa
