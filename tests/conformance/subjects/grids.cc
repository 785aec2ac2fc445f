#include <array>

#include "solvers/world/grid/grid_world.h"
#include "tests/conformance/models/grid_model.h"
#include "tests/conformance/subject.h"
#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa::conformance {
namespace {

struct GridRecipe {
  uint32_t seeds = 24;
  int longest_side = 40;
  // The maps take turns at these sets of symbols. See RandomGrid.
  std::vector<std::string> grounds = {".", ".abc~*"};
  // Changes the map as drawn. Its last profile is the one that is examined.
  std::function<void(std::mt19937&, GridData&)> vary = [](std::mt19937&, GridData&) {};
  // If there are any, the map is examined as an instance, under patches of these symbols.
  std::string painted;
  bool tolled = false;  // As in GridState.
};

void ExamineGrid(const World& world, const GridState& grid, const Examine& examine) {
  const std::string& profile = grid.data.profiles.back().name;
  examine({world, GridModel(grid, profile), DescribeGrid(grid, profile), profile});
}

// Makes it one that multiplies costs or shuts a link, or moves it across an edge.
void VaryPatch(std::mt19937& random, const GridData& data, Patch& patch) {
  if (!data.links.empty() && OneIn(random, 4)) {
    patch = {.id = patch.id, .feature = PickFrom(random, data.links).id};
    return;
  }
  if (patch.rows.empty() && !OneIn(random, 3)) {
    patch.terrain.clear();
    patch.cost = PickFrom(random, std::array{0.5, 2.0, 3.0, 7.5});
  }
  if (!OneIn(random, 4)) return;
  if (patch.max) {
    OneIn(random, 2) ? patch.min->x = -3 : patch.max->y = data.height + 2;
  } else {
    patch.min = Point{1.0 - patch.rows[0].size(), data.height - 1.0};
  }
}

// Patches come, go and replace one another, and now and then move to the bare map afresh.
void ExamineRevisions(std::mt19937& random, const std::shared_ptr<const World>& bare,
                      GridState grid, const Examine& examine) {
  const Reference rules(grid.data);
  std::shared_ptr<const World> world = bare;
  for (int revision = 1; revision <= 20; ++revision) {
    Patch patch = RandomPatch(random, rules, grid.painted);
    if (grid.tolled) VaryPatch(random, grid.data, patch);
    const std::vector<std::string> gone = {std::to_string(Pick(random, 12))};
    std::erase_if(grid.patches,
                  [&](const Patch& p) { return p.id == gone[0] || p.id == patch.id; });
    grid.patches.push_back(patch);
    world = world->Change(gone, {patch}).value();
    if (revision % 7 == 0) world = bare->Under(world->patches());
    if (revision % 6 == 2) ExamineGrid(*world, grid, examine);
  }
}

Subject Grids(std::string name, const GridRecipe& recipe) {
  const auto draw = [recipe](std::mt19937& random, const Examine& examine) {
    const Cell size{1 + Pick(random, recipe.longest_side), 1 + Pick(random, recipe.longest_side)};
    GridState grid{.data = RandomGrid(random, size, PickFrom(random, recipe.grounds)),
                   .painted = recipe.painted,
                   .tolled = recipe.tolled};
    recipe.vary(random, grid.data);
    const std::shared_ptr<const World> world = MakeGridWorld(grid.data);
    if (grid.painted.empty()) ExamineGrid(*world, grid, examine);
    grid.indexed = grid.painted.empty() || OneIn(random, 2);
    if (grid.indexed) {
      ASSERT_EQ(world->BuildIndex({}), absl::OkStatus());
    }
    grid.painted.empty() ? ExamineGrid(*world, grid, examine)
                         : ExamineRevisions(random, world, grid, examine);
  };
  return {std::move(name),
          {"FindPath", "CheckPath", "Raycast", "NearestWalkable", "RandomPoint", "GetFlowField",
           "Reach", "Flee", "Surround", "GetCosts"},
          recipe.seeds,
          draw};
}

// A named profile beside the default one. It wades through the water that stops the other.
Profile& AddMover(GridData& data) {
  Profile& mover = data.profiles.emplace_back(data.profiles[0]);
  mover.name = "mover";
  mover.terrain['~'] = {.defined = true, .blocked = false, .opaque = false, .cost = 2};
  return mover;
}

template <class T>
GridRecipe MoversWith(T Profile::* rule, const std::vector<T>& choices) {
  return {.vary = [=](std::mt19937& random, GridData& data) {
    AddMover(data).*rule = PickFrom(random, choices);
  }};
}

void AddSomeLinks(std::mt19937& random, GridData& data) {
  AddLinks(random, data, 1 + Pick(random, 30));
}

void AddFrame(std::mt19937& random, GridData& data) {
  data.frame = {PickFrom(random, std::array{0.5, 2.0, 2.5}), {-10, 3.25}};
}

void VaryAnything(std::mt19937& random, GridData& data) {
  if (!OneIn(random, 3)) VaryMover(random, AddMover(data));
  if (OneIn(random, 3)) AddSomeLinks(random, data);
  if (OneIn(random, 3)) AddFrame(random, data);
}

void VaryAnythingAmongPuddles(std::mt19937& random, GridData& data) {
  AddPuddles(random, data);
  VaryAnything(random, data);
}

void VaryAnythingAmongWalls(std::mt19937& random, GridData& data) {
  VaryAnything(random, data);
  AddWalls(random, data);
}

const Enrolment kGrids({
    Grids("PlainGrids", {.grounds = {".", "..~*"}}),
    Grids("WidePlainGrids", {.seeds = 10, .longest_side = 140, .grounds = {"."}}),
    Grids("GridsWithTerrain", {.longest_side = 70, .grounds = {".abc~*"}}),
    Grids("GridsWithLinks", {.vary = AddSomeLinks}),
    Grids("GridsInWorldUnits", {.vary = AddFrame}),
    Grids("GridsWithOneFreeCorner", MoversWith(&Profile::corners, {CornerRule::kOneFree})),
    Grids("GridsWithCutCorners", MoversWith(&Profile::corners, {CornerRule::kAlways})),
    Grids("GridsWithFourMoves", MoversWith(&Profile::moves, {4})),
    Grids("GridsWithOtherDiagonals",
          MoversWith(&Profile::diagonal_cost, {1.0, 1.4, 1.7, 2.0, 2.5, 4.0})),
    Grids("GridsWithBigMovers", MoversWith(&Profile::size, {2, 2, 3})),
    Grids("GridsWithAnything", {.seeds = 60, .vary = VaryAnything}),
    Grids("GridsWithPuddles",
          {.longest_side = 70, .grounds = {"."}, .vary = VaryAnythingAmongPuddles}),
    Grids("GridInstancesWithPuddles", {.longest_side = 70,
                                       .grounds = {"."},
                                       .vary = VaryAnythingAmongPuddles,
                                       .painted = "##..abc"}),
    Grids("GridsWithWalls", {.vary = AddWalls}),
    Grids("GridsWithWallsAndAnything", {.seeds = 60, .vary = VaryAnythingAmongWalls}),
    Grids("GridInstancesWithWalls",
          {.seeds = 16, .vary = VaryAnythingAmongWalls, .painted = "#.abc~*"}),
    Grids("GridInstancesThatShut", {.seeds = 16, .longest_side = 80, .painted = "#"}),
    Grids("GridInstancesThatOpen",
          {.seeds = 8, .longest_side = 140, .grounds = {"."}, .painted = "#."}),
    Grids("GridInstancesWithTolls",
          {.seeds = 40, .vary = VaryAnything, .painted = "#.a", .tolled = true}),
    Grids("GridInstancesThatReprice",
          {.seeds = 40, .longest_side = 48, .vary = VaryAnything, .painted = "#.abc~*"}),
});

}  // namespace
}  // namespace jerboa::conformance
