#pragma once

#include "absl/status/statusor.h"
#include "solvers/map_view.h"
#include "solvers/search/grid/grid_regions.h"

namespace jerboa {

// The part of `window` that lies on the map, or all of the map if there is no window.
// INVALID_ARGUMENT if that is nothing.
absl::StatusOr<Box> ClipWindow(const GridLayer& layer, const std::optional<Box>& window);

// World::View on a grid.
absl::StatusOr<MapView> ViewGrid(const GridRegions& regions, const ViewQuery& query);

}  // namespace jerboa
