#include "tests/solvers/grid_queries/varied_maps.h"

#include <array>
#include <numbers>
#include <string>

#include "solvers/world/grid/grid_world.h"

namespace jerboa {
namespace {

template <class T, size_t kCount>
T OneOf(std::mt19937& random, const std::array<T, kCount>& choices) {
  return choices[Pick(random, kCount)];
}

Scene DrawVaried(std::mt19937& random, int longest_side) {
  const Cell size{1 + Pick(random, longest_side), 1 + Pick(random, longest_side)};
  const char* const ground = Pick(random, 3) == 0 ? "." : ".abc";
  Scene scene =
      Draw(RandomRows(random, size.x, size.y, ground), R"({"terrain":{"a":{},"b":{},"c":{}}})");
  Profile& mover = scene.data.profiles[0];
  mover.terrain['a'].cost = OneOf(random, std::array{0.1, 0.7, 1.0});
  mover.terrain['b'].cost = OneOf(random, std::array{1.5, 3.0});
  mover.terrain['c'].cost = OneOf(random, std::array{5.0, 9.0, 400.0});
  if (Pick(random, 3) > 0) {
    mover.size = OneOf(random, std::array{1, 1, 1, 2, 3});
    mover.moves = OneOf(random, std::array{4, 8, 8, 8});
    mover.corners = static_cast<CornerRule>(Pick(random, 3));
    mover.diagonal_cost = OneOf(random, std::array{std::numbers::sqrt2, 1.0, 1.5, 2.0});
  }
  const Reference rules(scene.data);
  std::vector<GridLink>& links = scene.data.links;
  for (int more = Pick(random, 2) * Pick(random, 20); more > 0; --more) {
    // Some links start where the last one ends, and so form chains.
    const Cell from = more % 3 == 0 && !links.empty() ? links.back().to : RandomCell(random, rules);
    const Cell to = RandomCell(random, rules);
    if (from == to) continue;
    links.push_back({std::to_string(more), from, to,
                     OneOf(random, std::array{0.0, 0.0, 0.03, 4.5, 700.0}), Pick(random, 2) == 0});
  }
  scene.world = MakeGridWorld(scene.data);
  return scene;
}

}  // namespace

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
