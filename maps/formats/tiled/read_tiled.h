#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"
#include "maps/map_source.h"

namespace jerboa {

// A map of the Tiled editor, in XML or JSON. Its frame is moved if it does not begin at tile (0,0).
absl::StatusOr<GridData> ReadTiled(const MapSource& source);

// Whether `text` is a Tiled map, or looks like a damaged one.
bool IsTiledJson(std::string_view text);
inline constexpr std::string_view kTiledJsonRule =
    R"(a Tiled map, whose "type" is "map"; a graph's extension is graph.json)";

}  // namespace jerboa
