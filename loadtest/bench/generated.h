#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// "open:SIDE" is a grid with no walls, and "town:SIDE" a level. Any other name gives nothing, as
// does a side past what the default MapLimits allow.
std::optional<MapSource> GenerateBenchMap(const std::string& name);

std::vector<std::string> VariantNames();

// `grid` with generated costs on its free cells, or, for "tiled", repeated four times each way.
absl::StatusOr<GridData> VariantOf(GridData grid, const std::string& name);

}  // namespace jerboa
