#pragma once

#include <span>

#include "solvers/small_queries.h"
#include "solvers/world/grid/grid_ground.h"

// World's Reach, Flee, Surround and GetCosts on one layer. `hindrance` holds the query's areas and
// bodies, and is null if it has none.

namespace jerboa {

struct HinderedLayer {
  const AidedLayer& aided;
  const GridHindrance* hindrance;
  Workspace& workspace;
};

absl::Status AnswerOnBoard(const HinderedLayer& grid, const ReachQuery& query, ReachResult& result);
absl::Status AnswerOnBoard(const HinderedLayer& grid, const FleeQuery& query, Path& path);
absl::Status AnswerOnBoard(const HinderedLayer& grid, const SurroundQuery& query,
                           std::span<Path> paths);
absl::Status AnswerOnBoard(const HinderedLayer& grid, const CostsQuery& query,
                           std::span<double> costs);

}  // namespace jerboa
