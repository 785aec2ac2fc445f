#pragma once

#include "absl/status/status.h"
#include "maps/grid/grid_data.h"
#include "maps/json_reader.h"
#include "maps/map_source.h"

namespace jerboa {

// Fills in the size, symbols and report of a grid that has its profiles and frame, from a map of
// the Tiled editor. `settings` is the member "tiled" of the map's settings. Moves the frame if the
// map does not begin at tile (0,0).
absl::Status ReadTiled(const MapSource& source, const Json& settings, GridData& grid);

}  // namespace jerboa
