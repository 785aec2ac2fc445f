#include "loadtest/bench/generated.h"

#include <cmath>
#include <map>
#include <random>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "loadtest/navmesh/level_maker.h"

namespace jerboa {
namespace {

// Costs follow random heights, which are drawn at every `wavelength` cells and blended between.
struct Hills {
  std::vector<double> costs;
  int32_t wavelength;
};

const std::map<std::string, Hills> kHills = {{"broad-patches", {{1, 2, 3, 5}, 64}},
                                             {"small-patches", {{0.5, 1, 1, 4, 10}, 12}},
                                             {"noise", {{1, 2, 3, 4, 5, 6, 7, 8, 9}, 1}},
                                             {"sparse-marsh", {{1, 1, 1, 3}, 24}}};

absl::StatusOr<GridData> Painted(GridData grid, const Hills& hills) {
  const TerrainTable& terrain = grid.profiles[0].terrain;
  std::vector<uint8_t> paints;
  for (const double cost : hills.costs) {
    const size_t spare = std::ranges::find(terrain, false, &Terrain::defined) - terrain.begin();
    if (spare == terrain.size()) return absl::NotFoundError("the map has too many terrains to add");
    for (Profile& profile : grid.profiles) profile.terrain[spare] = {true, false, false, cost};
    paints.push_back(spare);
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
  return grid;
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
  std::vector<std::string> names = {"tiled"};
  for (const auto& [name, hills] : kHills) names.push_back(name);
  return names;
}

absl::StatusOr<GridData> VariantOf(GridData grid, const std::string& name) {
  if (kHills.contains(name)) return Painted(std::move(grid), kHills.at(name));
  if (name != "tiled") return absl::InvalidArgumentError("no variant is named " + name);
  const int32_t width = std::exchange(grid.width, 4 * grid.width);
  const int32_t height = std::exchange(grid.height, 4 * grid.height);
  const std::vector<uint8_t> tile = std::exchange(grid.symbols, {});
  if (std::max(grid.width, grid.height) > kMaxGridSide ||
      16 * std::ssize(tile) > MapLimits().max_cells) {
    return absl::NotFoundError("the map is too large to be tiled");
  }
  Box{{0, 0}, {grid.width - 1, grid.height - 1}}.ForEach(
      [&](Cell cell) { grid.symbols.push_back(tile[cell.y % height * width + cell.x % width]); });
  return grid;
}

}  // namespace jerboa
