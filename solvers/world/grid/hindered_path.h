#pragma once

#include "base/status_macros.h"
#include "solvers/world/grid/grid_ground.h"

namespace jerboa {

// World::FindPath among the query's areas and bodies, which `hindrance` holds. `path` is clear.
absl::Status FindHinderedPath(const AidedLayer& aided, const GridHindrance& hindrance,
                              const PathQuery& query, Workspace& workspace, Path& path);

// The same, with null for none.
inline absl::Status FindPathAmong(const AidedLayer& aided, const GridHindrance* hindrance,
                                  const PathQuery& query, Workspace& workspace, Path& path) {
  if (hindrance != nullptr) return FindHinderedPath(aided, *hindrance, query, workspace, path);
  PathPlan plan;
  JERBOA_RETURN_IF_ERROR(PlanOnGrid(query, aided.regions.layer(), aided.aids, plan));
  return FindGridPath(aided, query, plan, workspace, path);
}

}  // namespace jerboa
