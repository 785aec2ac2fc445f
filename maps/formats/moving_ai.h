#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "maps/grid/grid_data.h"
#include "maps/map_source.h"

// Grids as rows of symbols, in the format of N. Sturtevant's Moving AI benchmarks.

namespace jerboa {

// Gives `grid` its size, or says which limit forbids it. Allocates nothing.
absl::Status SetGridSize(int64_t width, int64_t height, const MapLimits& limits, GridData& grid);

// Adds the next row to a grid that has its size and its profiles.
absl::Status AppendGridRow(absl::string_view row, GridData& grid);

// Fills in the size and symbols of a grid that has its profiles. `name` begins every message.
absl::Status ReadMovingAi(absl::string_view text, const std::string& name, const MapLimits& limits,
                          GridData& grid);

}  // namespace jerboa
