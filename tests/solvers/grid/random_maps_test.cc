// The jump solvers and the index on many more plain maps than tests/conformance has time for, as
// their faults hide in rare patterns of walls.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

// Compares `path` with the cheapest of `costs`, which are from its start, among the cells in
// `ends`.
void ExpectCheapest(const Reference& rules, const std::vector<double>& costs,
                    const std::vector<Cell>& ends, const Path& path) {
  double cheapest = kNoWay;
  for (const Cell end : ends) cheapest = std::min(cheapest, costs[rules.IndexOf(end)]);
  if (cheapest == kNoWay) {
    ASSERT_TRUE(path.outcome == Outcome::kUnreachable || path.outcome == Outcome::kGoalBlocked);
    ASSERT_EQ(path.expanded, 0);
    return;
  }
  ASSERT_EQ(path.outcome, Outcome::kFound) << NameOf(path.solver);
  ASSERT_NEAR(path.cost, cheapest, 1e-7 * (1 + cheapest)) << NameOf(path.solver);
  ASSERT_TRUE(rules.Walks(path)) << NameOf(path.solver);
  ASSERT_NE(std::ranges::find(ends, AsCell(path.points.back())), ends.end());
}

// Calls check(scene, rules, start, random) for several free starts on each of so many indexed maps.
template <class Check>
void OnPlainMaps(uint32_t maps, int longest_side, Check check) {
  for (uint32_t seed = 0; seed < maps && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    std::mt19937 random(seed);
    const Cell size{1 + Pick(random, longest_side), 1 + Pick(random, longest_side)};
    const Scene scene = Draw(RandomRows(random, size.x, size.y));
    ASSERT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
    const Reference rules = scene.Rules();
    for (int i = 0; i < 4; ++i) {
      const Cell start = RandomCell(random, rules);
      if (rules.IsFree(start)) check(scene, rules, start, random);
    }
  }
}

TEST(RandomMaps, EveryJumpSolverMatchesDijkstra) {
  OnPlainMaps(
      200, 140, [](const Scene& scene, const Reference& rules, Cell start, std::mt19937& random) {
        const std::vector<double> costs = rules.CostsFrom(start);
        for (int i = 0; i < 25; ++i) {
          std::vector<Cell> ends = {RandomCell(random, rules)};
          PathQuery query{.shape = i % 3 == 0 ? Shape::kCells : Shape::kCorners};
          for (int more = i % 5 == 0 ? i : 0; more > 0; --more) {
            query.other_goals.push_back(AsPoint(ends.emplace_back(RandomCell(random, rules))));
          }
          for (const Solver solver :
               {Solver::kJps, Solver::kJpsBit, Solver::kJpsBitPrune, Solver::kJpsBitPre,
                Solver::kJpsBitPrunePre, Solver::kIndex, Solver::kAuto}) {
            query.solver = solver;
            ExpectCheapest(rules, costs, ends, scene.Find(start, ends[0], query));
          }
        }
      });
}

TEST(RandomMaps, TheIndexGivesTheSameCostWithoutUnpacking) {
  OnPlainMaps(60, 100,
              [](const Scene& scene, const Reference& rules, Cell start, std::mt19937& random) {
                const Cell goal = RandomCell(random, rules);
                const Path bare =
                    scene.Find(start, goal, {.solver = Solver::kIndex, .shape = Shape::kCostOnly});
                EXPECT_EQ(bare.cost, scene.Find(start, goal, {.solver = Solver::kAStar}).cost);
                EXPECT_TRUE(bare.points.empty());
              });
}

TEST(RandomMaps, JumpingToARangesRimMatchesAStar) {
  int jumped = 0;
  OnPlainMaps(
      60, 130, [&](const Scene& scene, const Reference& rules, Cell start, std::mt19937& random) {
        for (int i = 0; i < 8; ++i) {
          const Cell goal = RandomCell(random, rules);
          PathQuery query{
              .range = GoalRange{Pick(random, 2) * 1.5, 1.5 + Pick(random, 32) * 0.5, i % 2 == 0}};
          const Path path = scene.Find(start, goal, query);
          query.solver = Solver::kAStar;
          const Path plain = scene.Find(start, goal, query);
          ASSERT_EQ(path.outcome, plain.outcome);
          ASSERT_EQ(path.cost, plain.cost);
          jumped += path.solver != Solver::kAStar ? 1 : 0;
        }
      });
  EXPECT_GT(jumped, 100);
}

}  // namespace
}  // namespace jerboa
