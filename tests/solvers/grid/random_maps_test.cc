// Short cuts that are taken on plain maps.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

// Calls check(scene, rules, start, random) for several free starts on each of so many maps.
template <class Check>
void OnPlainMaps(uint32_t maps, int longest_side, bool indexed, Check check) {
  for (uint32_t seed = 0; seed < maps && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    std::mt19937 random(seed);
    const Cell size{1 + Pick(random, longest_side), 1 + Pick(random, longest_side)};
    const char* const diagonal =
        std::array{"1.4142135623730951", "1", "1.4", "1.00003", "1.7320508"}[seed % 5];
    const Scene scene = Draw(RandomRows(random, size.x, size.y),
                             absl::StrCat("{\"diagonal_cost\":", diagonal, "}"));
    if (indexed) {
      ASSERT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
    }
    const Reference rules = scene.Rules();
    for (int i = 0; i < 4; ++i) {
      const Cell start = RandomCell(random, rules);
      if (rules.IsFree(start)) check(scene, rules, start, random);
    }
  }
}

TEST(RandomMaps, TheIndexGivesTheSameCostWithoutUnpacking) {
  OnPlainMaps(100, 100, true,
              [](const Scene& scene, const Reference& rules, Cell start, std::mt19937& random) {
                const Cell goal = RandomCell(random, rules);
                const Path bare =
                    scene.Find(start, goal, {.solver = Solver::kIndex, .shape = Shape::kCostOnly});
                EXPECT_DOUBLE_EQ(bare.cost,
                                 scene.Find(start, goal, {.solver = Solver::kAStar}).cost);
                EXPECT_TRUE(bare.points.empty());
              });
}

TEST(RandomMaps, JumpingToARangesRimMatchesAStar) {
  int jumped = 0;
  OnPlainMaps(100, 130, false,
              [&](const Scene& scene, const Reference& rules, Cell start, std::mt19937& random) {
                for (int i = 0; i < 8; ++i) {
                  const Cell goal = RandomCell(random, rules);
                  PathQuery query{.range = GoalRange{Pick(random, 2) * 1.5,
                                                     1.5 + Pick(random, 32) * 0.5, i % 2 == 0}};
                  const Path path = scene.Find(start, goal, query);
                  query.solver = Solver::kAStar;
                  const Path plain = scene.Find(start, goal, query);
                  ASSERT_EQ(path.outcome, plain.outcome);
                  ASSERT_NEAR(path.cost, plain.cost, 1e-9);
                  jumped += path.solver != Solver::kAStar ? 1 : 0;
                }
              });
  EXPECT_GT(jumped, 100);
}

}  // namespace
}  // namespace jerboa
