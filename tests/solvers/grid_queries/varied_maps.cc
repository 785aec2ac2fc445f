#include "tests/solvers/grid_queries/varied_maps.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <string>

#include "solvers/world/grid/grid_world.h"

namespace jerboa {
namespace {

Scene DrawVaried(std::mt19937& random, int longest_side) {
  const Cell size{1 + Pick(random, longest_side), 1 + Pick(random, longest_side)};
  Scene scene{.data = RandomGrid(random, size, OneIn(random, 3) ? "." : ".abc")};
  if (!OneIn(random, 3)) VaryMover(random, scene.data.profiles[0]);
  const int has_links = Pick(random, 2);
  AddLinks(random, scene.data, has_links * Pick(random, 20));
  scene.world = MakeGridWorld(scene.data);
  return scene;
}

}  // namespace

GridData RandomGrid(std::mt19937& random, Cell size, const std::string& ground) {
  GridData data = Draw(RandomRows(random, size.x, size.y, ground),
                       R"({"terrain":{"a":{},"b":{},"c":{},"*":{"opaque":true},
                                      "~":{"blocked":true,"opaque":false}}})")
                      .data;
  TerrainTable& terrain = data.profiles[0].terrain;
  terrain['a'].cost = PickFrom(random, std::array{0.1, 0.7, 1.0});
  terrain['b'].cost = PickFrom(random, std::array{1.5, 3.0});
  terrain['c'].cost = PickFrom(random, std::array{5.0, 9.0, 400.0});
  return data;
}

void VaryMover(std::mt19937& random, Profile& mover) {
  mover.size = PickFrom(random, std::array{1, 1, 1, 2, 3});
  mover.moves = PickFrom(random, std::array{4, 8, 8, 8});
  mover.corners = static_cast<CornerRule>(Pick(random, 3));
  mover.diagonal_cost =
      PickFrom(random, std::array{std::numbers::sqrt2, 1.0, 1.4, 1.5, 2.0, 2.5, 3.5});
}

void AddLinks(std::mt19937& random, GridData& data, int count) {
  const Reference rules(data);
  std::vector<GridLink>& links = data.links;
  for (int more = count; more > 0; --more) {
    // Some links start where the last one ends, and so form chains.
    const Cell from = more % 3 == 0 && !links.empty() ? links.back().to : RandomCell(random, rules);
    const Cell to = RandomCell(random, rules);
    if (from == to) continue;
    links.push_back({std::to_string(more), from, to,
                     PickFrom(random, std::array{0.0, 0.0, 0.03, 4.5, 700.0}), OneIn(random, 2)});
  }
}

void AddForcedLinks(std::mt19937& random, GridData& data) {
  const Reference rules(data);
  AddLinks(random, data, 1 + Pick(random, 12));
  for (GridLink& link : data.links) {
    const bool forced = !OneIn(random, 4);
    const Box box = rules.bounds().Intersect(
        {link.from, {link.from.x + Pick(random, 4), link.from.y + Pick(random, 3)}});
    box.ForEach([&](Cell cell) {
      if (!link.two_way && cell != link.from) link.also_from.push_back(cell);
    });
    if (!forced) continue;
    data.forced.insert(data.forced.end(), link.also_from.begin(), link.also_from.end());
    data.forced.push_back(link.from);
    if (link.two_way) data.forced.push_back(link.to);
  }
  // As those of warps, which lead to no cell of this map.
  for (int more = Pick(random, 6); more > 0; --more)
    data.forced.push_back(RandomCell(random, rules));
}

void AddPuddles(std::mt19937& random, GridData& data) {
  const Reference rules(data);
  for (int more = 1 + Pick(random, 1 + data.symbols.size() / 400); more > 0; --more) {
    const Cell min = RandomCell(random, rules);
    const char symbol = "abbc"[Pick(random, 4)];
    rules.bounds()
        .Intersect({min, {min.x + Pick(random, 4), min.y + Pick(random, 4)}})
        .ForEach([&](Cell cell) {
          if (rules.IsFree(cell) && !OneIn(random, 6)) data.symbols[rules.IndexOf(cell)] = symbol;
        });
  }
}

void AddWalls(std::mt19937& random, GridData& data) {
  const Reference rules(data);
  data.walls.assign(data.symbols.size(), 0);
  const auto put = [&](Cell cell, uint32_t direction) {
    if (rules.bounds().Contains(cell)) data.walls[rules.IndexOf(cell)] |= 1 << direction;
  };
  const int longest = PickFrom(random, std::array{1, 6, 40});
  for (int runs = 1 + Pick(random, data.symbols.size() / (6 * static_cast<size_t>(longest)) + 2);
       runs > 0; --runs) {
    Cell cell = RandomCell(random, rules);
    const Direction across = PickFrom(random, std::array{kEast, kSouth, kWest, kNorth});
    const bool one_way = OneIn(random, 2);
    for (int left = 1 + Pick(random, longest); left > 0; --left) {
      put(cell, across);
      if (!one_way) put(Step(cell, across), Turn(across, 4));
      cell = Step(cell, Turn(across, 2));
    }
  }
}

Patch RandomPatch(std::mt19937& random, const Reference& rules, const std::string& symbols) {
  const Cell min = RandomCell(random, rules);
  const int longest = Pick(random, 8) == 0 ? 80 : 5;
  const Cell max{std::min(min.x + Pick(random, longest), rules.width() - 1),
                 std::min(min.y + Pick(random, longest), rules.height() - 1)};
  Patch patch = Wall(std::to_string(Pick(random, 12)), min, max);
  const int form = Pick(random, 3);
  if (form == 1) patch.terrain = symbols[Pick(random, symbols.size())];
  if (form == 2) {
    patch.max.reset();
    patch.rows.assign(max.y - min.y + 1, std::string(max.x - min.x + 1, '.'));
    for (std::string& row : patch.rows) {
      for (char& symbol : row) symbol = symbols[Pick(random, symbols.size())];
    }
  }
  return patch;
}

void VariedMap::AddPatches(bool may_ease) {
  for (int more = 1 + Pick(random, 6); more > 0; --more) {
    const Cell min = AnyCell();
    const Box box = bounds().Intersect({min, {min.x + Pick(random, 9), min.y + Pick(random, 9)}});
    Patch patch = Wall(std::to_string(random()), box.min, box.max);
    bool is_open = true;
    box.ForEach([&](Cell cell) { is_open = is_open && rules.IsFree(cell); });
    if (Pick(random, 2) == 0 && (may_ease || is_open)) patch.terrain += may_ease ? 'a' : 'c';
    rules.Paint(patch);
    scene = scene.With({patch});
  }
}

Cell VariedMap::FreeCell() {
  Cell cell = AnyCell();
  for (int tries = 0; tries < 50 && !rules.IsFree(cell); ++tries) cell = AnyCell();
  return cell;
}

void OnVariedMaps(uint32_t count, int longest_side, const std::function<void(VariedMap&)>& check) {
  for (uint32_t seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    std::mt19937 random(seed);
    const Scene scene = DrawVaried(random, longest_side);
    VariedMap map{random, scene, scene.Rules()};
    check(map);
  }
}

}  // namespace jerboa
