#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"
#include "maps/map_source.h"

namespace jerboa {

// Reads a grid with its settings: a Tiled map if the file ends in .tmx, .tmj or .json, and
// otherwise a Moving AI map. Bad content is INVALID_ARGUMENT, with the file, the place and the
// cause; errors of `source.read` pass through.
absl::StatusOr<GridData> ReadGrid(const MapSource& source);

// A grid from rows of symbols, top row first, and the text of a settings file:
//
//   GridFromRows({"..#.", "rrrr"}, R"({"terrain": {"r": {"cost": 0.5}}})")
absl::StatusOr<GridData> GridFromRows(const std::vector<std::string>& rows,
                                      std::string_view settings = "", const MapLimits& limits = {});

}  // namespace jerboa
