#include "maps/formats/grid/read_grid.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/formats/grid/grid_settings.h"

namespace jerboa {

absl::StatusOr<GridData> ReadGridWith(std::string_view settings_text, CellReader read_cells) {
  const Json settings = Json::ParseSettings(settings_text);
  GridData grid;
  JERBOA_RETURN_IF_ERROR(ReadGridRules(settings, grid));
  JERBOA_RETURN_IF_ERROR(read_cells(settings, grid));
  JERBOA_RETURN_IF_ERROR(ReadGridLinks(settings, grid));
  WarnOfNulls(settings, grid);
  const TerrainTable& terrain = grid.profiles.front().terrain;
  const auto blocked =
      std::ranges::count_if(grid.symbols, [&](uint8_t symbol) { return terrain[symbol].blocked; });
  grid.report.notes.push_back(
      absl::StrCat(grid.width, "x", grid.height, " cells, ", blocked, " blocked"));
  if (!grid.links.empty()) grid.report.notes.push_back(absl::StrCat("links: ", grid.links.size()));
  return grid;
}

absl::Status SetGridSize(int64_t width, int64_t height, const MapLimits& limits, GridData& grid) {
  const auto refuse = [&](const auto&... why) {
    return absl::InvalidArgumentError(
        absl::StrCat("a map of width ", width, " and height ", height, why...));
  };
  if (width < 1 || height < 1) return refuse(" has no cells");
  if (width > kMaxGridSide || height > kMaxGridSide || width * height > limits.max_cells) {
    return refuse(" is past the limit of ", limits.max_cells, " cells and ", kMaxGridSide,
                  " a side");
  }
  grid.width = static_cast<int32_t>(width);
  grid.height = static_cast<int32_t>(height);
  return absl::OkStatus();
}

}  // namespace jerboa
