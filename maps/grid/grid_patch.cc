#include "maps/grid/grid_patch.h"

#include <array>
#include <bit>
#include <cmath>
#include <ranges>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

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

// A tile that is painted from the top patch down, so that each cell is written once.
struct TileCover {
  // Paints what `patch` covers of `box`, which lies in the tile, and nothing above it does.
  void PaintUnder(const Patch& patch, Cell origin, const Box& box, const TerrainTable& terrain,
                  SymbolGrid::Tile& symbols) {
    const uint32_t span = ((1U << box.width()) - 1) << (box.min.x & 15);
    const uint8_t fill = patch.terrain.empty() ? kWallSymbol : patch.terrain[0];
    for (int32_t y = box.min.y; y <= box.max.y; ++y) {
      for (uint32_t open = span & ~covered[y & 15]; open != 0; open &= open - 1, --uncovered) {
        const int32_t x = (box.min.x & ~15) + std::countr_zero(open);
        const uint8_t symbol = patch.rows.empty() ? fill : patch.rows[y - origin.y][x - origin.x];
        symbols[SymbolGrid::IndexInTile({x, y})] = terrain[symbol].defined ? symbol : kWallSymbol;
      }
      covered[y & 15] |= span;
    }
  }

  int32_t uncovered = 0;
  std::array<uint16_t, SymbolGrid::kTileSide> covered{};
};

Box TilesOf(const Box& cells) {
  return {SymbolGrid::TileOf(cells.min), SymbolGrid::TileOf(cells.max)};
}

int64_t AreaOf(const Box& box) { return int64_t{box.width()} * box.height(); }

}  // namespace

absl::Status CheckGridPatch(const Patch& patch, const Box& bounds, const TerrainTable& terrain) {
  if (!patch.feature.empty()) return BadPatch("a grid has no features: give min and max, or rows");
  if (!patch.min) return BadPatch("min is missing");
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
  if (box.Intersect(bounds) != box) {
    return BadPatch("cells ", box.min.x, ",", box.min.y, " to ", box.max.x, ",", box.max.y,
                    " leave the ", bounds.width(), "x", bounds.height(), " map");
  }
  return absl::OkStatus();
}

std::vector<PaintedTile> PaintPatches(const SymbolGrid& grid, const Box& bounds,
                                      const TerrainTable& terrain, const PatchSet& patches,
                                      std::span<const PatchSet::Entry> touched) {
  std::vector<PaintedTile> tiles;
  std::vector<TileCover> covers;
  absl::flat_hash_map<std::pair<int32_t, int32_t>, size_t> unfinished;
  Box all_tiles;
  Box widest{{0, 0}, {-1, -1}};  // Marked already, which makes a stack of large patches cheap.
  for (const PatchSet::Entry& patch : touched) {
    const Box cells = ExtentOf(*patch).Intersect(bounds);
    if (cells.empty()) continue;
    const Box box = TilesOf(cells);
    if (box.Intersect(widest) == box) continue;
    if (AreaOf(box) > AreaOf(widest)) widest = box;
    all_tiles = tiles.empty() ? box : all_tiles.Join(box);
    box.ForEach([&](Cell tile) {
      if (!unfinished.try_emplace({tile.x, tile.y}, tiles.size()).second) return;
      tiles.push_back({tile, grid.BaseTile(tile)});
      covers.push_back({static_cast<int32_t>(AreaOf(grid.BoxOfTile(tile)))});
    });
  }
  if (tiles.empty()) return tiles;

  const Box all_cells = grid.BoxOfTile(all_tiles.min).Join(grid.BoxOfTile(all_tiles.max));
  std::vector<const Patch*> stack;
  patches.ForEachMeeting(all_cells, [&](const Patch& patch) { stack.push_back(&patch); });
  std::vector<size_t> met;
  for (const Patch* patch : std::views::reverse(stack)) {
    const Box extent = ExtentOf(*patch);
    const Box box = TilesOf(extent.Intersect(all_cells));
    met.clear();
    if (AreaOf(box) > static_cast<int64_t>(unfinished.size())) {
      for (const auto& [tile, index] : unfinished) {
        if (box.Contains({tile.first, tile.second})) met.push_back(index);
      }
    } else {
      box.ForEach([&](Cell tile) {
        const auto found = unfinished.find({tile.x, tile.y});
        if (found != unfinished.end()) met.push_back(found->second);
      });
    }
    for (const size_t index : met) {
      auto& [tile, symbols] = tiles[index];
      const Box cells = extent.Intersect(grid.BoxOfTile(tile));
      covers[index].PaintUnder(*patch, extent.min, cells, terrain, symbols);
      if (covers[index].uncovered == 0) unfinished.erase({tile.x, tile.y});
    }
    if (unfinished.empty()) break;
  }
  return tiles;
}

}  // namespace jerboa
