#pragma once

#include "absl/status/statusor.h"
#include "maps/grid/grid_layer.h"
#include "maps/grid/grid_units.h"
#include "solvers/flow_query.h"
#include "solvers/map_view.h"
#include "solvers/search/grid/grid_regions.h"
#include "solvers/small_queries.h"
#include "solvers/workspace.h"

// World's queries on a grid, other than FindPath. World has checked their numbers.

namespace jerboa {

// What a query is asked of, and where it may write.
struct GridContext {
  // A point that is on no cell, for an answer.
  Point AsGiven(const Point& point) const {
    return {point.x, point.y, units.has_floors() ? point.z : 0};
  }

  const GridLayer& layer;
  const GridUnits& units;
  const GridRegions& regions;
  Workspace& workspace;
  bool has_smoke = true;  // False promises that no terrain is both walkable and opaque.
};

// The ray runs between the centres of two cells. An end that stops rays makes it not clear.
RayResult AnswerOnGrid(const GridContext& grid, const RayQuery& query);

// A segment holds if a walking ray along it is clear, or if it takes a link that joins its ends.
absl::StatusOr<CheckPathResult> AnswerOnGrid(const GridContext& grid, const CheckPathQuery& query);

// The point's own cell if that is free; the first, row by row, of several that are equally near.
PointResult AnswerOnGrid(const GridContext& grid, const NearestQuery& query);

// Every reachable cell whose centre is within the radius is equally likely.
absl::StatusOr<PointResult> AnswerOnGrid(const GridContext& grid, const RandomPointQuery& query);

// The mover keeps its speed along each axis, but for as long as a wall holds it back along that
// one. So it never gets further than it would in the open, and never searches for a way round.
SlideResult AnswerOnGrid(const GridContext& grid, const SlideQuery& query);

// Goals that cannot be stood on are left out. The workspace's cap covers the answer too.
absl::StatusOr<FlowField> AnswerOnGrid(const GridContext& grid, const FlowQuery& query);

// World::View on a grid.
absl::StatusOr<MapView> ViewGrid(const GridRegions& regions, const ViewQuery& query);

}  // namespace jerboa
