#include "loadtest/bench/generated.h"

#include <cmath>
#include <functional>
#include <random>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "loadtest/bench/referee.h"
#include "loadtest/navmesh/level_maker.h"

namespace jerboa {
namespace {

// Costs follow random heights, which are drawn at every `wavelength` cells and blended between.
struct Hills {
  std::vector<double> costs;
  int32_t wavelength;
};

// A new symbol, for ground of this cost to every mover.
absl::StatusOr<uint8_t> AddTerrain(GridData& grid, double cost) {
  const TerrainTable& terrain = grid.profiles[0].terrain;
  const size_t spare = std::ranges::find(terrain, false, &Terrain::defined) - terrain.begin();
  if (spare == terrain.size()) return absl::NotFoundError("the map has too many terrains to add");
  for (Profile& profile : grid.profiles) profile.terrain[spare] = {true, false, false, cost};
  return spare;
}

absl::Status PaintHills(const Hills& hills, GridData& grid, uint64_t /*seed*/) {
  const TerrainTable& terrain = grid.profiles[0].terrain;
  std::vector<uint8_t> paints;
  for (const double cost : hills.costs) {
    JERBOA_ASSIGN_OR_RETURN(paints.emplace_back(), AddTerrain(grid, cost));
  }
  const int32_t wave = hills.wavelength;
  const int32_t across = grid.width / wave + 2;
  std::vector<double> heights(static_cast<size_t>(across) * (grid.height / wave + 2));
  std::mt19937 random(wave);
  for (double& height : heights) height = static_cast<double>(random()) * 0x1p-32;
  uint8_t* symbol = grid.symbols.data();
  Box{{0, 0}, {grid.width - 1, grid.height - 1}}.ForEach([&](Cell cell) {
    const double* const at = &heights[cell.y / wave * across + cell.x / wave];
    const double right = 1.0 * (cell.x % wave) / wave;
    const double height =
        std::lerp(std::lerp(at[0], at[1], right), std::lerp(at[across], at[across + 1], right),
                  1.0 * (cell.y % wave) / wave);
    if (!terrain[*symbol].blocked) *symbol = paints[static_cast<size_t>(height * paints.size())];
    ++symbol;
  });
  return absl::OkStatus();
}

absl::Status PaintMud(GridData& grid, uint64_t seed) {
  const std::vector<Cell> free = Referee(grid).FreeCells();
  JERBOA_ASSIGN_OR_RETURN(const uint8_t mud, AddTerrain(grid, 3));
  const Box whole{{0, 0}, {grid.width - 1, grid.height - 1}};
  uint64_t random = ~seed;  // Or the mud would lie on the links.
  for (size_t left = (free.size() + 99) / 100; left > 0;) {
    const Cell at = free[SplitMix(random) % free.size()];
    const auto radius = static_cast<int32_t>(2 + SplitMix(random) % 5);
    const Box round{{at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}};
    whole.Intersect(round).ForEach([&](Cell cell) {
      uint8_t& symbol = grid.symbols[static_cast<size_t>(cell.y) * grid.width + cell.x];
      if (left == 0 || symbol == mud || grid.profiles[0].terrain[symbol].blocked ||
          std::hypot(cell.x - at.x, cell.y - at.y) > radius + 0.3) {
        return;
      }
      symbol = mud;
      --left;
    });
  }
  return absl::OkStatus();
}

absl::Status AddRandomLinks(GridData& grid, uint64_t seed) {
  constexpr int kLinks = 100;
  const std::vector<Cell> free = Referee(grid).FreeCells();
  if (free.size() < 2 || std::ssize(grid.links) + kLinks > kMaxLinks) {
    return absl::NotFoundError("the map has no room for links");
  }
  uint64_t random = SplitMix(seed);  // Or they would join the ends of the drawn queries.
  for (int i = 0; i < kLinks; ++i) {
    const size_t from = SplitMix(random) % free.size();
    const size_t to = (from + 1 + SplitMix(random) % (free.size() - 1)) % free.size();
    const double cost = i % 4 == 0 ? 0 : static_cast<double>(1 + SplitMix(random) % 20);
    grid.links.push_back(
        {absl::StrCat("bench-", grid.links.size()), free[from], free[to], cost, i % 3 != 0});
  }
  return absl::OkStatus();
}

absl::Status TileGrid(GridData& grid, uint64_t /*seed*/) {
  if (!grid.walls.empty()) return absl::NotFoundError("walls between cells cannot be tiled");
  const int32_t width = std::exchange(grid.width, 4 * grid.width);
  const int32_t height = std::exchange(grid.height, 4 * grid.height);
  const std::vector<uint8_t> tile = std::exchange(grid.symbols, {});
  if (std::max(grid.width, grid.height) > kMaxGridSide ||
      16 * std::ssize(tile) > MapLimits().max_cells) {
    return absl::NotFoundError("the map is too large to be tiled");
  }
  Box{{0, 0}, {grid.width - 1, grid.height - 1}}.ForEach(
      [&](Cell cell) { grid.symbols.push_back(tile[cell.y % height * width + cell.x % width]); });
  return absl::OkStatus();
}

using GridChange = std::function<absl::Status(GridData& grid, uint64_t seed)>;

template <class Value>
GridChange EveryMover(Value Profile::* rule, Value value) {
  return [=](GridData& grid, uint64_t /*seed*/) {
    for (Profile& profile : grid.profiles) profile.*rule = value;
    return absl::OkStatus();
  };
}

std::vector<std::pair<std::string, GridChange>> VariantTable() {
  const auto hills = [](Hills shape) { return std::bind_front(PaintHills, std::move(shape)); };
  return {{"plain", [](GridData&, uint64_t) { return absl::OkStatus(); }},
          {"diagonal-1", EveryMover(&Profile::diagonal_cost, 1.0)},
          {"diagonal-1.4", EveryMover(&Profile::diagonal_cost, 1.4)},
          {"diagonal-2", EveryMover(&Profile::diagonal_cost, 2.0)},
          {"diagonal-2.5", EveryMover(&Profile::diagonal_cost, 2.5)},
          {"four-moves", EveryMover(&Profile::moves, 4)},
          {"corners-both-free", EveryMover(&Profile::corners, CornerRule::kBothFree)},
          {"corners-one-free", EveryMover(&Profile::corners, CornerRule::kOneFree)},
          {"corners-always", EveryMover(&Profile::corners, CornerRule::kAlways)},
          {"links", AddRandomLinks},
          {"mud", PaintMud},
          {"broad-patches", hills({{1, 2, 3, 5}, 64})},
          {"small-patches", hills({{0.5, 1, 1, 4, 10}, 12})},
          {"noise", hills({{1, 2, 3, 4, 5, 6, 7, 8, 9}, 1})},
          {"sparse-marsh", hills({{1, 1, 1, 3}, 24})},
          {"tiled", TileGrid}};
}

absl::StatusOr<std::vector<GridChange>> ChangesOf(const std::string& variant) {
  const auto table = VariantTable();
  std::vector<GridChange> changes;
  for (const absl::string_view name : absl::StrSplit(variant, '+')) {
    const auto row = std::ranges::find_if(table, [&](auto& each) { return each.first == name; });
    if (row == table.end()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "no variant is named \"", name, "\"; there are ", absl::StrJoin(VariantNames(), ", ")));
    }
    changes.push_back(row->second);
  }
  return changes;
}

}  // namespace

std::optional<MapSource> GenerateBenchMap(const std::string& name) {
  const bool town = name.starts_with("town:");
  int side = 0;
  if (!(town || name.starts_with("open:")) || !absl::SimpleAtoi(name.substr(5), &side) ||
      side < 1 || side > (town ? 2048 : 8192)) {
    return std::nullopt;
  }
  std::string text = town ? navmesh::MakeTown(side, 1)
                          : absl::StrCat("width ", side, "\nheight ", side, "\nmap\n");
  for (int y = 0; y < side && !town; ++y) text.append(side, '.').append("\n");
  return MapSource{.file = name + (town ? ".obj" : ".map"),
                   .read = [text = std::move(text)](const std::string&) { return text; }};
}

std::vector<std::string> VariantNames() {
  std::vector<std::string> names;
  for (const auto& [name, change] : VariantTable()) names.push_back(name);
  return names;
}

absl::StatusOr<GridData> VariantOf(GridData grid, const std::string& name, uint64_t seed) {
  JERBOA_ASSIGN_OR_RETURN(const auto changes, ChangesOf(name));
  if (name != "plain" && !grid.layout.plain())
    return absl::NotFoundError("variants are for plain grids, and not floors or hexagons");
  for (const GridChange& change : changes) JERBOA_RETURN_IF_ERROR(change(grid, seed));
  return grid;
}

absl::Status CheckVariantName(const std::string& name) { return ChangesOf(name).status(); }

}  // namespace jerboa
