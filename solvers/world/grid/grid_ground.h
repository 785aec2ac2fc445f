#pragma once

#include <optional>

#include "absl/status/status.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/hindrance.h"
#include "solvers/workspace.h"
#include "solvers/world/grid/grid_aids.h"
#include "solvers/world/planner.h"

namespace jerboa {

// What became of the way that was found, before any of it was cut off.
struct WayWatch {
  const GridHindrance* unmet = nullptr;  // What the way is held against, as the layer lacks it.
  std::optional<Box> hull;               // If there was a way.
  bool spoilt = false;                   // The path then means nothing.
};

// World::FindPath on one layer, by a plan for it, and but for the query's areas and crowd. `path`
// is clear.
absl::Status FindGridPath(const AidedLayer& layer, const PathQuery& query, PathPlan& plan,
                          Workspace& workspace, Path& path, WayWatch* watch = nullptr);

}  // namespace jerboa
