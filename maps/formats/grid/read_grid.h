#pragma once

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/json_reader.h"
#include "maps/grid/grid_data.h"
#include "maps/map_source.h"

// What the readers of grids share.

namespace jerboa {

// Fills in the size and symbols of a grid that has its profiles and frame.
using CellReader = absl::FunctionRef<absl::Status(const Json& settings, GridData& grid)>;

// Reads the settings' rules, then the cells, and then the links between them.
absl::StatusOr<GridData> ReadGridWith(std::string_view settings_text, CellReader read_cells);

// Gives `grid` its size, or says which limit forbids it. Allocates nothing.
absl::Status SetGridSize(int64_t width, int64_t height, const MapLimits& limits, GridData& grid);

}  // namespace jerboa
