#include "maps/grid/grid_patch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/grid/grid_map.h"
#include "maps/grid/plane_patches.h"

namespace jerboa {
namespace {

template <class... Parts>
absl::Status BadPatch(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

absl::Status CheckCellNumbers(const Point& point, const char* name) {
  if (point.x == std::floor(point.x) && point.y == std::floor(point.y)) return absl::OkStatus();
  return BadPatch(name, " must be whole cell numbers, not ", point.x, ",", point.y);
}

absl::Status CheckPatchRows(const Patch& patch, const TerrainTable& terrain) {
  if (!patch.terrain.empty() || patch.max) return BadPatch("give rows without max or terrain");
  for (size_t y = 0; y < patch.rows.size(); ++y) {
    if (y % 64 == 63) Checkpoint();
    const std::string& row = patch.rows[y];
    if (row.empty()) return BadPatch("row ", y, " is empty");
    if (row.size() != patch.rows[0].size()) {
      return BadPatch("row ", y, " has ", row.size(), " symbols, but row 0 has ",
                      patch.rows[0].size());
    }
    for (const char symbol : row) {
      if (terrain[static_cast<uint8_t>(symbol)].defined) continue;
      return BadPatch("row ", y, " has the unknown symbol '", absl::CHexEscape({&symbol, 1}), "'");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckSheetsUnder(const Patch& patch, const GridLayout& layout) {
  for (const std::optional<Point>& end : {patch.min, patch.max}) {
    if (end && layout.has_floors() && end->z != std::floor(end->z))
      return BadPatch("z must be a floor's whole number, not ", end->z);
  }
  const Box box = ExtentOf(patch);
  const Floors floors = FloorsOf(patch, layout);
  if (floors.max < floors.min) return BadPatch("min.z lies beyond max.z");
  bool meets = false;
  layout.ForEachPart(box, floors, [&](const Sheet&, const Box&) { meets = true; });
  if (meets) return absl::OkStatus();
  return BadPatch("cells ", box.min.x, ",", box.min.y, " to ", box.max.x, ",", box.max.y,
                  layout.has_floors() ? absl::StrCat(" of floor ", floors.min) : "",
                  " are off the map");
}

// A tile that is painted from the top patch down, so that each cell is written once.
struct TileCover {
  // Paints what `patch` covers of `box`, which lies in the tile, and nothing above it does.
  void PaintUnder(const Patch& patch, Cell origin, const Box& box, const TerrainTable& terrain) {
    const uint32_t span = ((1U << box.width()) - 1) << (box.min.x & 15);
    const uint8_t fill = patch.terrain.empty() ? kWallSymbol : patch.terrain[0];
    for (int32_t y = box.min.y; y <= box.max.y; ++y) {
      if (span == 0xFFFF && covered[y & 15] == 0 && patch.rows.empty() && terrain[fill].defined) {
        std::fill_n(&symbols[SymbolGrid::IndexInTile({0, y})], box.width(), fill);
        uncovered -= box.width();
        covered[y & 15] = span;
      }
      for (uint32_t open = span & ~covered[y & 15]; open != 0; open &= open - 1, --uncovered) {
        const int32_t x = (box.min.x & ~15) + std::countr_zero(open);
        const uint8_t symbol = patch.rows.empty() ? fill : patch.rows[y - origin.y][x - origin.x];
        symbols[SymbolGrid::IndexInTile({x, y})] = terrain[symbol].defined ? symbol : kWallSymbol;
      }
      covered[y & 15] |= span;
    }
  }

  Cell tile;
  int32_t uncovered = 0;
  SymbolGrid::Tile symbols;
  std::array<uint16_t, SymbolGrid::kTileSide> covered{};
};

Box TilesOf(const Box& cells) {
  return {SymbolGrid::TileOf(cells.min), SymbolGrid::TileOf(cells.max)};
}

// The tiles in row `y` that any of the boxes of tiles meets. Their cells inside `changed`
// are as in the base, and the others are finished.
std::vector<TileCover> CoversInRow(const SymbolGrid& grid, std::span<const Box> boxes,
                                   const Box& changed, int32_t y) {
  const Box all = TilesOf(changed);
  std::vector<int32_t> steps(all.width() + 1);  // In the number of boxes, from the left.
  for (const Box& box : boxes) {
    if (y < box.min.y || y > box.max.y) continue;
    ++steps[box.min.x - all.min.x];
    --steps[box.max.x + 1 - all.min.x];
  }
  std::vector<TileCover> covers;
  for (int32_t x = all.min.x, depth = 0; x <= all.max.x; ++x) {
    depth += steps[x - all.min.x];
    if (depth == 0) continue;
    const Box cells = grid.BoxOfTile({x, y}).Intersect(changed);
    TileCover& cover = covers.emplace_back(
        TileCover{{x, y}, cells.width() * cells.height(), grid.CurrentTile({x, y})});
    cover.covered.fill(0xFFFF);
    for (Cell first = cells.min; first.y <= cells.max.y; ++first.y) {
      std::copy_n(grid.BaseFrom(first), cells.width(),
                  &cover.symbols[SymbolGrid::IndexInTile(first)]);
      cover.covered[first.y & 15] = ~(((1U << cells.width()) - 1) << (first.x & 15));
    }
  }
  return covers;
}

}  // namespace

absl::Status CheckGridPatch(const Patch& patch, const GridMap& map) {
  const TerrainTable& terrain = map.profiles()[0].terrain;
  const bool paints = !patch.terrain.empty() || !patch.rows.empty();
  if (!patch.feature.empty()) {
    if (patch.min || patch.max || paints || patch.cost != 0)
      return BadPatch("give a feature without min, max, terrain, rows or cost");
    if (map.all_links().HasId(patch.feature)) return absl::OkStatus();
    return BadPatch("a grid's features are its links, and none is named ", Excerpt(patch.feature));
  }
  if (!patch.min) return BadPatch("min is missing");
  if (patch.cost != 0 && paints) return BadPatch("give cost without terrain or rows");
  if (patch.cost != 0 && (patch.cost < kMinTerrainCost || patch.cost > kMaxTerrainCost))
    return BadPatch("cost must be from ", kMinTerrainCost, " to ", kMaxTerrainCost);
  JERBOA_RETURN_IF_ERROR(CheckCellNumbers(*patch.min, "min"));
  JERBOA_RETURN_IF_ERROR(CheckCellNumbers(patch.max.value_or(*patch.min), "max"));
  if (!patch.rows.empty()) JERBOA_RETURN_IF_ERROR(CheckPatchRows(patch, terrain));
  if (!patch.terrain.empty() &&
      (patch.terrain.size() > 1 || !terrain[static_cast<uint8_t>(patch.terrain[0])].defined)) {
    return BadPatch("the map has no terrain \"", absl::CHexEscape(patch.terrain.substr(0, 32)),
                    "\"; give one of its symbols");
  }
  const Box box = ExtentOf(patch);
  if (box.empty()) return BadPatch("min lies beyond max");
  if (const GridLayout* layout = map.units().layout()) return CheckSheetsUnder(patch, *layout);
  const Box& bounds = map.bounds();
  if (box.Intersect(bounds).empty()) {
    return BadPatch("cells ", box.min.x, ",", box.min.y, " to ", box.max.x, ",", box.max.y,
                    " are off the ", bounds.width(), "x", bounds.height(), " map");
  }
  return absl::OkStatus();
}

void PaintPatches(const SymbolGrid& grid, const Box& bounds, const TerrainTable& terrain,
                  const PatchSet& patches, std::span<const PatchSet::Entry> touched,
                  absl::FunctionRef<void(Cell tile, const SymbolGrid::Tile& symbols)> take) {
  std::vector<Box> stale;  // Of tiles.
  Box changed;
  for (const PatchSet::Entry& patch : touched) {
    const Box cells = ExtentOf(*patch).Intersect(bounds);
    if (cells.empty() || patch->cost != 0) continue;
    changed = stale.empty() ? cells : changed.Join(cells);
    stale.push_back(TilesOf(cells));
  }
  if (stale.empty()) return;
  const Box all = TilesOf(changed);
  std::vector<std::pair<Box, const Patch*>> stack;
  patches.ForEachMeeting(changed, [&](const Patch& patch) {
    if (patch.cost == 0) stack.emplace_back(ExtentOf(patch), &patch);
  });

  // A patch costs only by its rim, as the tiles inside it are finished and never looked at again.
  for (int32_t y = all.min.y; y <= all.max.y; ++y) {
    Checkpoint();
    std::vector<TileCover> covers = CoversInRow(grid, stale, changed, y);
    std::vector<TileCover*> open(covers.size());
    std::iota(open.begin(), open.end(), covers.data());
    for (const auto& [extent, patch] : std::views::reverse(stack)) {
      if (open.empty()) break;
      const Box tiles = TilesOf(extent);
      if (y < tiles.min.y || y > tiles.max.y) continue;
      Checkpoint();
      const auto column = [](const TileCover* cover) { return cover->tile.x; };
      const auto first = std::ranges::lower_bound(open, tiles.min.x, {}, column);
      const auto last = std::ranges::upper_bound(open, tiles.max.x, {}, column);
      for (TileCover* cover : std::span(first, last)) {
        cover->PaintUnder(*patch, extent.min, extent.Intersect(grid.BoxOfTile(cover->tile)),
                          terrain);
      }
      open.erase(std::remove_if(first, last, [](auto* each) { return each->uncovered == 0; }),
                 last);
    }
    for (const TileCover& cover : covers) take(cover.tile, cover.symbols);
  }
}

}  // namespace jerboa
