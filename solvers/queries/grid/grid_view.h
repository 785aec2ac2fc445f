#pragma once

#include "absl/status/statusor.h"
#include "maps/grid/grid_layer.h"
#include "maps/grid/grid_units.h"
#include "solvers/map_view.h"

namespace jerboa {

// The part of `window` that lies on the map, or all of the map if there is no window.
// INVALID_ARGUMENT if that is nothing.
absl::StatusOr<Box> ClipWindow(const GridLayer& layer, const std::optional<Box>& window);

// World::View on a grid.
absl::StatusOr<MapView> ViewGrid(const GridLayer& layer, const GridUnits& units,
                                 const ViewQuery& query);

}  // namespace jerboa
