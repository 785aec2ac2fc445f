#include <array>

#include "base/vector.h"
#include "maps/formats/grid/read_grid.h"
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
  // Gives the map a layout, once it has been varied.
  std::function<void(std::mt19937&, GridData&)> lay_out = [](std::mt19937&, GridData&) {};
  bool keyed = false;  // Whether links need words, of which the queries have some.
};

void ExamineGrid(const World& world, const GridState& grid, const Examine& examine) {
  const std::string& profile = grid.data.profiles.back().name;
  examine({world, GridModel(grid, profile), DescribeGrid(grid, profile), profile, false, grid.has});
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

// Moves it from cells that are counted from 0 to the map's own numbers, and to some of its floors.
void PlacePatch(std::mt19937& random, const GridLayout& layout, Patch& patch) {
  if (layout.plain() || !patch.min) return;
  Point shift = AsPoint(layout.extent().min);
  shift.z = layout.floors().min + Pick(random, layout.floors().count());
  *patch.min = *patch.min + shift;
  if (layout.has_floors() && OneIn(random, 4)) ++shift.z;
  if (patch.max) *patch.max = *patch.max + shift;
}

// Patches come, go and replace one another, and now and then move to the bare map afresh.
void ExamineRevisions(std::mt19937& random, const std::shared_ptr<const World>& bare,
                      GridState grid, const Examine& examine) {
  GridData numbers = grid.data;
  if (const GridLayout& layout = grid.data.layout; !layout.plain()) {
    numbers = {.width = layout.extent().width(),
               .height = layout.extent().height(),
               .profiles = numbers.profiles,
               .links = numbers.links};
  }
  const Reference rules(numbers);
  std::shared_ptr<const World> world = bare;
  for (int revision = 1; revision <= 20; ++revision) {
    Patch patch = RandomPatch(random, rules, grid.painted);
    if (grid.tolled) VaryPatch(random, numbers, patch);
    PlacePatch(random, grid.data.layout, patch);
    const std::vector<std::string> gone = {std::to_string(Pick(random, 12))};
    std::erase_if(grid.patches,
                  [&](const Patch& p) { return p.id == gone[0] || p.id == patch.id; });
    grid.patches.push_back(patch);
    world = world->Change(gone, {patch}).value();
    if (revision % 7 == 0) world = bare->Under(world->patches());
    if (revision % 6 == 2) ExamineGrid(*world, grid, examine);
  }
}

void Lock(std::mt19937& random, GridState& grid) {
  for (const char* word : {"iron", "gold", "pass"}) {
    for (GridLink& link : grid.data.links) {
      if (OneIn(random, 3)) link.needs.emplace_back(word);
    }
    if (!OneIn(random, 3)) grid.has.emplace_back(word);
  }
}

Subject Grids(std::string name, const GridRecipe& recipe) {
  const auto draw = [recipe](std::mt19937& random, const Examine& examine) {
    const Cell size{1 + Pick(random, recipe.longest_side), 1 + Pick(random, recipe.longest_side)};
    GridState grid{.data = RandomGrid(random, size, PickFrom(random, recipe.grounds)),
                   .painted = recipe.painted,
                   .tolled = recipe.tolled};
    recipe.vary(random, grid.data);
    recipe.lay_out(random, grid.data);
    if (recipe.keyed) Lock(random, grid);
    const std::shared_ptr<const World> world = MakeGridWorld(grid.data);
    if (grid.painted.empty()) ExamineGrid(*world, grid, examine);
    grid.indexed = grid.painted.empty() || OneIn(random, 2);
    if (grid.indexed) {
      ASSERT_EQ(world->BuildIndex({}), absl::OkStatus());
    }
    grid.painted.empty() ? ExamineGrid(*world, grid, examine)
                         : ExamineRevisions(random, world, grid, examine);
  };
  if (recipe.keyed)
    return {std::move(name), {"FindPath", "FindRoute", "CheckPath"}, recipe.seeds, draw, true};
  return {std::move(name),
          {"FindPath", "FindRoute", "CheckPath", "Raycast", "NearestWalkable", "RandomPoint",
           "GetFlowField", "Reach", "Flee", "Surround", "GetCosts"},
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

void VaryAnythingAmongForcedLinks(std::mt19937& random, GridData& data) {
  if (OneIn(random, 2)) VaryMover(random, AddMover(data));
  if (data.profiles.size() > 1) data.profiles.back().takes_links = !OneIn(random, 4);
  if (OneIn(random, 4)) AddFrame(random, data);
  if (OneIn(random, 3)) AddWalls(random, data);
  AddForcedLinks(random, data);
}

void VaryWithHierarchyOfCorners(std::mt19937& random, GridData& data) {
  VaryAnythingAmongForcedLinks(random, data);
  if (OneIn(random, 2)) AddPuddles(random, data);
  data.most_labelled_corners = 0;
}

// Takes the links to where the layout has put their cells, or drops them with those.
void MoveLinks(GridData& data, const std::function<std::optional<Cell>(Cell)>& moved) {
  const auto move_all = [&](std::vector<Cell>& cells) {
    std::erase_if(cells, [&](Cell cell) { return !moved(cell); });
    for (Cell& cell : cells) cell = moved(cell).value();
  };
  std::erase_if(data.links,
                [&](const GridLink& link) { return !moved(link.from) || !moved(link.to); });
  for (GridLink& link : data.links) {
    link.from = moved(link.from).value();
    link.to = moved(link.to).value();
    move_all(link.also_from);
  }
  move_all(data.forced);
}

// Its rows become those of up to three floors, which begin far from 0,0,0.
void SplitIntoFloors(std::mt19937& random, GridData& data) {
  const int32_t count = std::min(2 + Pick(random, 2), data.height);
  const int32_t rows = data.height / count;
  const Cell first = OneIn(random, 2) ? Cell{} : Cell{32'000, -7};
  std::vector<Sheet> sheets(count,
                            {.numbers = {first, {first.x + data.width - 1, first.y + rows - 1}}});
  for (int32_t i = 0; i < count; ++i) sheets[i].floor = i - 1;
  ASSERT_EQ(SetGridLayout(sheets, {}, /*has_floors=*/true, {}, data), absl::OkStatus());
  data.symbols = OnPlane(data, data.symbols);
  if (!data.walls.empty()) data.walls = OnPlane(data, data.walls);
  MoveLinks(data, [&](Cell cell) {
    return data.layout.Find({first.x + cell.x, first.y + cell.y % rows}, cell.y / rows - 1);
  });
}

template <Lattice kLattice>
void InterlockCells(std::mt19937& random, GridData& data) {
  data.frame.reset();
  data.walls.clear();
  for (Profile& mover : data.profiles)
    mover.size = kLattice == Lattice::kHexagonal ? 1 : mover.size;
  const Tiling tiling{kLattice, OneIn(random, 2), OneIn(random, 2)};
  ASSERT_EQ(Interlock(tiling, {{}, {data.width - 1, data.height - 1}}, {}, data), absl::OkStatus());
  MoveLinks(data, [&](Cell cell) { return data.layout.Find(cell, 0); });
}

// With any kind of link, and bare or under patches.
GridRecipe LaidOutBy(void (*lay_out)(std::mt19937&, GridData&), bool patched = false) {
  const auto vary = [](std::mt19937& random, GridData& data) {
    OneIn(random, 2) ? VaryAnything(random, data) : VaryAnythingAmongForcedLinks(random, data);
  };
  return {.seeds = patched ? 16U : 30U,
          .vary = vary,
          .painted = patched ? "#.a" : "",
          .tolled = patched,
          .lay_out = lay_out};
}

const Enrolment kGrids({
    Grids("GridsWithForcedLinks", {.seeds = 60, .vary = VaryAnythingAmongForcedLinks}),
    Grids("GridInstancesWithForcedLinks",
          {.vary = VaryAnythingAmongForcedLinks, .painted = "#.a", .tolled = true}),
    Grids(
        "WideGridsWithForcedLinks",
        {.seeds = 10, .longest_side = 150, .grounds = {"."}, .vary = VaryAnythingAmongForcedLinks}),
    Grids("GridsWithKeys", {.seeds = 40, .vary = VaryAnythingAmongForcedLinks, .keyed = true}),
    Grids("GridInstancesWithKeys",
          {.vary = VaryAnythingAmongForcedLinks, .painted = "##.", .tolled = true, .keyed = true}),
    Grids("GridsWithHierarchies",
          {.seeds = 30, .grounds = {"."}, .vary = VaryWithHierarchyOfCorners}),
    Grids("GridInstancesWithHierarchies",
          {.seeds = 16, .grounds = {"."}, .vary = VaryWithHierarchyOfCorners, .painted = "##."}),
    Grids("GridsWithHierarchiesAndKeys",
          {.grounds = {"."}, .vary = VaryWithHierarchyOfCorners, .keyed = true}),
    Grids("GridsWithFloors", LaidOutBy(SplitIntoFloors)),
    Grids("GridInstancesWithFloors", LaidOutBy(SplitIntoFloors, true)),
    Grids("Hexagons", LaidOutBy(InterlockCells<Lattice::kHexagonal>)),
    Grids("HexagonInstances", LaidOutBy(InterlockCells<Lattice::kHexagonal>, true)),
    Grids("StaggeredGrids", LaidOutBy(InterlockCells<Lattice::kStaggered>)),
    Grids("StaggeredInstances", LaidOutBy(InterlockCells<Lattice::kStaggered>, true)),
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
