#pragma once

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/json_reader.h"
#include "maps/formats/grid/grid_links.h"
#include "maps/grid/grid_data.h"
#include "maps/map_source.h"

// What the readers of grids share.

namespace jerboa {

// Fills in the size and symbols of a grid that has its profiles and frame; and any layout, walls
// and links that its own file gives.
using CellReader = absl::FunctionRef<absl::Status(const Json& settings, GridData& grid,
                                                  std::vector<LinkDraft>& links)>;

// Reads the settings' rules, then the cells, and then the links between them.
absl::StatusOr<GridData> ReadGridWith(const MapSource& source, CellReader read_cells);

// Gives `grid` a layout of these sheets and the size of its plane, or says which limit forbids it.
// Its symbols and walls stay as they are.
absl::Status SetGridLayout(std::vector<Sheet> sheets, const Tiling& tiling, bool has_floors,
                           const MapLimits& limits, GridData& grid);

// Makes a grid whose cells were read as squares one of interlocking cells, with these numbers.
absl::Status Interlock(const Tiling& tiling, const Box& numbers, const MapLimits& limits,
                       GridData& grid);

// Lays the cells of each sheet in turn, row by row, on the plane of a grid that has its layout.
std::vector<uint8_t> OnPlane(const GridData& grid, std::span<const uint8_t> cells);

// Gives `grid` its size, or says which limit forbids it. Allocates nothing.
absl::Status SetGridSize(int64_t width, int64_t height, const MapLimits& limits, GridData& grid);

}  // namespace jerboa
