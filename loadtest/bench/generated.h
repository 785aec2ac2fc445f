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

// INVALID_ARGUMENT unless `name` is one of VariantNames(), or several joined by "+".
absl::Status CheckVariantName(const std::string& name);

// `grid` with each of those changes in turn, as docs/benchmark.md describes them. The seed places
// links and mud.
absl::StatusOr<GridData> VariantOf(GridData grid, const std::string& name, uint64_t seed = 1);

}  // namespace jerboa
