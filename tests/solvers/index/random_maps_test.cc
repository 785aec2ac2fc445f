// The jump solvers and the indexes on many more maps than tests/conformance has time for, as their
// faults hide in rare patterns of walls. JERBOA_SEEDS multiplies the number.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "absl/strings/str_cat.h"
#include "solvers/world/grid/grid_world.h"
#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa {
namespace {

struct Recipe {
  uint32_t maps = 100;
  int longest_side = 90;
  std::string ground = ".";
  bool links = false;
  bool puddles = false;
  std::string painted;  // The symbols of an instance's patches.
  std::vector<Solver> solvers = {Solver::kIndex, Solver::kAuto};
};

void AddDoors(VariedMap& map, const std::string& symbols) {
  for (int more = 1 + Pick(map.random, 14); more > 0; --more) {
    const Cell min = map.AnyCell();
    Cell size{Pick(map.random, 2), Pick(map.random, 7)};
    if (OneIn(map.random, 2)) std::swap(size.x, size.y);
    Patch patch =
        Wall(std::to_string(more), min, map.bounds().Clamp({min.x + size.x, min.y + size.y}));
    patch.terrain = symbols[Pick(map.random, symbols.size())];
    map.rules.Paint(patch);
    map.scene = map.scene.With({patch});
    map.scene.Find(map.FreeCell(), map.FreeCell());  // What this works out may be inherited.
  }
}

bool IsAnEnd(const Reference& rules, const PathQuery& query, Cell cell, Cell goal) {
  if (!query.range) return cell == goal;
  const double distance = std::hypot(cell.x - goal.x, cell.y - goal.y);
  return distance >= query.range->min && distance <= query.range->max &&
         (!query.range->needs_sight || rules.Sees(cell, goal));
}

// Gives how often each solver answered.
std::map<Solver, int> ExpectDijkstrasCosts(const Recipe& recipe) {
  std::map<Solver, int> answered;
  const char* const times = std::getenv("JERBOA_SEEDS");
  const uint32_t maps = recipe.maps * (times != nullptr ? std::stoi(times) : 1);
  for (uint32_t seed = 0; seed < maps && !testing::Test::HasFailure(); ++seed) {
    std::mt19937 random(seed);
    const Cell size{1 + Pick(random, recipe.longest_side), 1 + Pick(random, recipe.longest_side)};
    Scene scene{.data = RandomGrid(random, size, recipe.ground)};
    if (recipe.puddles) AddPuddles(random, scene.data);
    if (!OneIn(random, 4)) VaryMover(random, scene.data.profiles[0]);
    if (recipe.links && !OneIn(random, 3)) AddLinks(random, scene.data, Pick(random, 16));
    scene.world = MakeGridWorld(scene.data);
    EXPECT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
    VariedMap map{random, scene, scene.Rules()};
    if (!recipe.painted.empty()) AddDoors(map, recipe.painted);
    const Profile& mover = map.rules.profile();
    SCOPED_TRACE(absl::StrCat("seed ", seed, ": size ", mover.size, ", moves ", mover.moves,
                              ", corners ", mover.corners, ", diagonal ", mover.diagonal_cost,
                              ", links ", scene.data.links.size()));
    for (int starts = 0; starts < 3; ++starts) {
      const Cell start = map.FreeCell();
      if (!map.rules.IsFree(start)) continue;
      const std::vector<double> costs = map.rules.CostsFrom(start);
      for (int i = 0; i < 24 && !testing::Test::HasFailure(); ++i) {
        std::vector<Cell> goals = {map.FreeCell()};
        PathQuery query{.shape = i % 3 == 0 ? Shape::kCells : Shape::kCorners};
        for (int more = i % 5 == 0 ? i / 2 : 0; more > 0; --more)
          query.other_goals.push_back(AsPoint(goals.emplace_back(map.AnyCell())));
        if (i % 7 == 3 || i == 5)
          query.range = {Pick(random, 2) * 1.5, 1.6 + Pick(random, 30), OneIn(random, 4)};
        double least = kNoWay;
        for (const Cell goal : goals) {
          Box{goal, goal}
              .Grown(query.range ? 32 : 0)
              .Intersect(map.bounds())
              .ForEach([&](Cell cell) {
                const double cost = costs[map.rules.IndexOf(cell)];
                if (cost < least && IsAnEnd(map.rules, query, cell, goal)) least = cost;
              });
        }
        for (const Solver solver : recipe.solvers) {
          if (query.range && solver != Solver::kIndex && solver != Solver::kAuto) continue;
          query.solver = solver;
          const Path path = map.scene.Find(start, goals[0], query);
          const auto asked = [&] {
            return absl::StrCat(NameOf(solver), " as ", NameOf(path.solver), ", query ", i,
                                " from ", start.x, ",", start.y, " to ", goals[0].x, ",",
                                goals[0].y);
          };
          EXPECT_EQ(path.outcome == Outcome::kFound, least != kNoWay) << asked();
          if (path.outcome != Outcome::kFound) continue;
          ++answered[path.solver];
          EXPECT_NEAR(path.cost, least, 1e-7 * (1 + least)) << asked();
          EXPECT_TRUE(map.rules.Walks(path)) << asked();
          EXPECT_EQ(AsCell(path.points.front()), start) << asked();
          EXPECT_TRUE(IsAnEnd(map.rules, query, AsCell(path.points.back()), goals[path.goal_index]))
              << asked();
        }
      }
    }
  }
  return answered;
}

void ExpectMostlyFromTheIndex(const Recipe& recipe) {
  std::map<Solver, int> answered = ExpectDijkstrasCosts(recipe);
  EXPECT_GT(answered[Solver::kIndex], 4 * answered[Solver::kAStar] + 1000);
}

TEST(RandomMaps, EveryJumpSolverMatchesDijkstraInEveryWayOfMoving) {
  ExpectMostlyFromTheIndex(
      {.maps = 200,
       .longest_side = 140,
       .solvers = {Solver::kJps, Solver::kJpsBit, Solver::kJpsBitPrune, Solver::kJpsBitPre,
                   Solver::kJpsBitPrunePre, Solver::kIndex, Solver::kAuto}});
}

TEST(RandomMaps, TheIndexTakesLinks) { ExpectMostlyFromTheIndex({.links = true}); }

TEST(RandomMaps, TheIndexCrossesALittleTerrain) {
  ExpectMostlyFromTheIndex({.links = true, .puddles = true});
}

TEST(RandomMaps, TheIndexCrossesVariedGround) {
  ExpectMostlyFromTheIndex({.ground = ".abc", .links = true});
}

TEST(RandomMaps, TheIndexGoesRoundShutDoors) {
  ExpectMostlyFromTheIndex({.links = true, .painted = "#"});
}

TEST(RandomMaps, TheIndexGoesThroughOpenedDoors) {
  ExpectMostlyFromTheIndex({.links = true, .painted = "#."});
}

TEST(RandomMaps, TheIndexServesAnyInstance) {
  ExpectMostlyFromTheIndex({.links = true, .puddles = true, .painted = "##..abc"});
}

TEST(RandomMaps, TheHierarchyGuidesAnyInstance) {
  std::map<Solver, int> answered = ExpectDijkstrasCosts(
      {.maps = 60, .longest_side = 70, .ground = ".abc", .links = true, .painted = "####c."});
  EXPECT_GT(answered[Solver::kIndex], 100);
  EXPECT_GT(answered[Solver::kAStar], 100);
}

}  // namespace
}  // namespace jerboa
