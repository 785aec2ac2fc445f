#include "maps/formats/read_grid.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "maps/formats/grid_settings.h"
#include "maps/formats/moving_ai.h"
#include "maps/formats/tiled/read_tiled.h"
#include "maps/json_reader.h"
#include "maps/status_macros.h"

namespace jerboa {
namespace {

// Completes a grid whose cells have been read.
absl::StatusOr<GridData> FinishGrid(const Json& settings, GridData grid) {
  JERBOA_RETURN_IF_ERROR(ReadGridLinks(settings, grid));
  const TerrainTable& terrain = grid.profiles.front().terrain;
  const auto blocked =
      std::ranges::count_if(grid.symbols, [&](uint8_t symbol) { return terrain[symbol].blocked; });
  grid.report.notes.push_back(
      absl::StrCat(grid.width, "x", grid.height, " cells, ", blocked, " blocked"));
  if (!grid.links.empty()) grid.report.notes.push_back(absl::StrCat("links: ", grid.links.size()));
  return grid;
}

}  // namespace

absl::StatusOr<GridData> ReadGrid(const MapSource& source) {
  const Json settings = Json::ParseSettings(source.settings);
  GridData grid;
  JERBOA_RETURN_IF_ERROR(ReadGridRules(settings, grid));
  const auto ends_in = [&](const char* end) { return absl::EndsWithIgnoreCase(source.file, end); };
  if (ends_in(".tmx") || ends_in(".tmj") || ends_in(".json")) {
    JERBOA_RETURN_IF_ERROR(ReadTiled(source, settings["tiled"], grid));
  } else {
    if (settings["tiled"].present()) settings["tiled"].Fail("only a Tiled map takes this key");
    JERBOA_ASSIGN_OR_RETURN(const std::string text, source.read(source.file));
    JERBOA_RETURN_IF_ERROR(ReadMovingAi(text, source.file, source.limits, grid));
  }
  return FinishGrid(settings, std::move(grid));
}

absl::StatusOr<GridData> GridFromRows(const std::vector<std::string>& rows,
                                      std::string_view settings, const MapLimits& limits) {
  const Json json = Json::ParseSettings(settings);
  GridData grid;
  JERBOA_RETURN_IF_ERROR(ReadGridRules(json, grid));
  const auto width = static_cast<int64_t>(rows.empty() ? 0 : rows.front().size());
  JERBOA_RETURN_IF_ERROR(SetGridSize(width, std::ssize(rows), limits, grid));
  for (const std::string& row : rows) JERBOA_RETURN_IF_ERROR(AppendGridRow(row, grid));
  return FinishGrid(json, std::move(grid));
}

}  // namespace jerboa
