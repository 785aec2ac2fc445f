#include "maps/formats/grid/read_grid.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/grid/grid_settings.h"
#include "maps/grid/direction.h"

namespace jerboa {

namespace {

// The rows are those of each floor in turn.
absl::Status SplitIntoFloors(const Json& floors, const MapLimits& limits, GridData& grid) {
  const auto count = static_cast<int32_t>(floors.Integer(1, 1000));
  if (!grid.layout.plain()) floors.Fail("only a map of squares on one floor can be split");
  if (grid.height % count != 0)
    floors.Fail(absl::StrCat("the map's ", grid.height, " rows are not a multiple of it"));
  JERBOA_RETURN_IF_ERROR(floors.status());
  std::vector<Sheet> sheets(count, {.numbers = {{}, {grid.width - 1, grid.height / count - 1}}});
  for (int32_t floor = 0; floor < count; ++floor) sheets[floor].floor = floor;
  JERBOA_RETURN_IF_ERROR(SetGridLayout(std::move(sheets), {}, /*has_floors=*/true, limits, grid));
  grid.symbols = OnPlane(grid, grid.symbols);
  if (!grid.walls.empty()) grid.walls = OnPlane(grid, grid.walls);
  return absl::OkStatus();
}

void NoteCells(GridData& grid) {
  const TerrainTable& terrain = grid.profiles.front().terrain;
  const auto free =
      std::ranges::count_if(grid.symbols, [&](uint8_t symbol) { return !terrain[symbol].blocked; });
  const GridLayout& layout = grid.layout;
  std::vector<std::string>& notes = grid.report.notes;
  if (layout.plain()) {
    notes.push_back(absl::StrCat(grid.width, "x", grid.height, " cells, ",
                                 std::ssize(grid.symbols) - free, " blocked"));
  } else {
    notes.push_back(absl::StrCat(
        layout.extent().width(), "x", layout.extent().height(), " cells",
        layout.has_floors()
            ? absl::StrCat(" on floors ", layout.floors().min, " to ", layout.floors().max)
            : "",
        ", ", free, " free; room is taken for ", grid.symbols.size()));
  }
  if (!grid.links.empty()) notes.push_back(absl::StrCat("links: ", grid.links.size()));
  if (!grid.exits.warps.empty()) notes.push_back(absl::StrCat("warps: ", grid.exits.warps.size()));
}

}  // namespace

absl::StatusOr<GridData> ReadGridWith(const MapSource& source, CellReader read_cells) {
  const Json settings = Json::ParseSettings(source.settings);
  GridData grid;
  std::vector<LinkDraft> own_links;
  JERBOA_RETURN_IF_ERROR(ReadGridRules(settings, grid));
  JERBOA_RETURN_IF_ERROR(read_cells(settings, grid, own_links));
  const int32_t rows = grid.height;
  if (settings["floors"].present())
    JERBOA_RETURN_IF_ERROR(SplitIntoFloors(settings["floors"], source.limits, grid));
  GridLinker linker(source.file, grid);
  linker.Read(settings["links"]);
  JERBOA_RETURN_IF_ERROR(settings.status());
  for (LinkDraft& link : own_links) {
    if (grid.layout.has_floors()) {
      const int32_t each = rows / grid.layout.floors().count();
      link.floor = link.from.min.y / each;
      link.from.min.y -= link.floor * each;
      link.from.max.y -= link.floor * each;
    }
    const std::string id = link.warp.id = linker.FreshId(link.warp.id);
    const std::string problem = linker.Add(std::move(link));
    if (!problem.empty())
      grid.report.warnings.push_back(
          absl::StrCat("warp ", Excerpt(id), " leads nowhere: ", problem));
  }
  WarnOfNulls(settings, grid);
  NoteCells(grid);
  return grid;
}

absl::Status SetGridLayout(std::vector<Sheet> sheets, const Tiling& tiling, bool has_floors,
                           const MapLimits& limits, GridData& grid) {
  grid.layout = GridLayout(std::move(sheets), tiling, has_floors, limits.max_cells);
  return SetGridSize(grid.layout.size().width, grid.layout.size().height, limits, grid);
}

std::vector<uint8_t> OnPlane(const GridData& grid, std::span<const uint8_t> cells) {
  std::vector<uint8_t> plane;
  ResizeInSteps(plane, static_cast<size_t>(grid.width) * grid.height, kVoidSymbol);
  auto next = cells.begin();
  for (const Sheet& sheet : grid.layout.sheets()) {
    sheet.numbers.ForEach([&](Cell number) {
      if (number.x == sheet.numbers.min.x) Checkpoint();
      const Cell cell = grid.layout.CellOf(sheet, number);
      plane[static_cast<size_t>(cell.y) * grid.width + cell.x] = *next++;
    });
  }
  return plane;
}

absl::Status Interlock(const Tiling& tiling, const Box& numbers, const MapLimits& limits,
                       GridData& grid) {
  if (grid.frame) {
    return absl::InvalidArgumentError(
        "settings: a hexagonal or staggered map takes no cell_size or origin: its points are "
        "columns and rows");
  }
  JERBOA_RETURN_IF_ERROR(
      SetGridLayout({{.numbers = numbers}}, tiling, /*has_floors=*/false, limits, grid));
  grid.symbols = OnPlane(grid, grid.symbols);
  if (tiling.lattice != Lattice::kHexagonal) return absl::OkStatus();

  // A hexagon is a square that cuts every corner for the price of a step, and has two ways barred.
  for (Profile& profile : grid.profiles) {
    if (profile.size > 1)
      return absl::InvalidArgumentError(absl::StrCat("settings: profiles.", profile.name,
                                                     ".size: a mover on hexagons has size 1"));
    profile.moves = 8;
    profile.corners = CornerRule::kAlways;
    profile.diagonal_cost = 1;
  }
  std::vector<uint8_t> barred;
  numbers.ForEach([&](Cell number) {
    const bool shifted =
        ((tiling.by_columns ? number.x : number.y) & 1) != int32_t{tiling.shifts_even};
    const Direction away = Turn(tiling.by_columns ? kSouth : kEast, shifted ? 4 : 0);
    CheckpointIfFull(barred);
    barred.push_back(1 << Turn(away, 1) | 1 << Turn(away, -1));
  });
  grid.walls = OnPlane(grid, barred);
  grid.walls_list_diagonals = true;
  return absl::OkStatus();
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
