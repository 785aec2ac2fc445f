#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"
#include "maps/map_source.h"

// Grids as rows of symbols, in the format of N. Sturtevant's Moving AI benchmarks.

namespace jerboa {

absl::StatusOr<GridData> ReadMovingAi(const MapSource& source);

// A grid from rows of symbols, top row first, and the text of a settings file:
//
//   GridDataFromRows({"..#.", "rrrr"}, R"({"terrain": {"r": {"cost": 0.5}}})")
absl::StatusOr<GridData> GridDataFromRows(const std::vector<std::string>& rows,
                                          std::string_view settings = "");

}  // namespace jerboa
