#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

// A fifth of it is wall, which gives far more hubs than a hub table has slots at first.
Scene Rubble(int side) {
  std::mt19937 random(7);
  Rows rows(side, std::string(side, '.'));
  for (int y = 1; y < side - 1; ++y) {
    for (int x = 1; x < side - 1; ++x) rows[y][x] = Pick(random, 5) == 0 ? '#' : '.';
  }
  rows[0][1] = 'S';
  rows[side - 1][side - 5] = 'G';
  return Draw(rows);
}

TEST(Index, IsRefusedUntilBuiltAndThenChosenForFarGoals) {
  const Scene scene = Rubble(60);
  EXPECT_TRUE(absl::IsFailedPrecondition(scene.Refusal({.solver = Solver::kIndex})));
  const Path before = scene.Find();
  EXPECT_EQ(before.solver, Solver::kJpsBitPrunePre);
  EXPECT_EQ(scene.world->IndexBytes(), 0);

  ASSERT_TRUE(scene.world->BuildIndex({}).ok());
  EXPECT_GT(scene.world->IndexBytes(), 0);
  EXPECT_EQ(scene.Find().solver, Solver::kIndex);
  EXPECT_EQ(scene.Find().cost, before.cost);
  EXPECT_EQ(scene.Find({0, 0}, {5, 0}).solver, Solver::kJpsBitPrunePre);
  EXPECT_EQ(scene.Find({.max_expansions = 3}).outcome, Outcome::kLimitReached);
}

TEST(Index, KeepsToItsBudgetAndLeavesTheMapServing) {
  const Scene scene = Rubble(60);
  for (const size_t bytes : {0, 30'000, 300'000}) {
    EXPECT_TRUE(absl::IsResourceExhausted(scene.world->BuildIndex({.max_bytes = bytes}))) << bytes;
    EXPECT_LE(scene.world->IndexBytes(), bytes);  // HPA's clusters may fit where labels do not.
  }
  for (const int patience : {0, 10, 100}) {
    int asked = 0;
    EXPECT_TRUE(absl::IsCancelled(
        scene.world->BuildIndex({.should_stop = [&] { return ++asked > patience; }})));
    EXPECT_EQ(asked, patience + 1);
  }
  EXPECT_TRUE(absl::IsFailedPrecondition(scene.Refusal({.solver = Solver::kIndex})));
  EXPECT_EQ(scene.Find().outcome, Outcome::kFound);
}

TEST(Index, AnInstanceBorrowsOnlyWaysThatItsPatchesLeaveAlone) {
  const Scene scene = Rubble(60);
  ASSERT_TRUE(scene.world->BuildIndex({}).ok());
  const Path way = scene.Find({.shape = Shape::kCells});
  EXPECT_EQ(scene.With({Wall("aside", {0, 59}, {0, 59})}).Find().solver, Solver::kIndex);
  const Cell midway = AsCell(way.points[way.points.size() / 2]);
  EXPECT_EQ(scene.With({Wall("across", midway, midway)}).Find().solver, Solver::kJpsBitPrune);
  const Patch cleared{.id = "cleared", .min = Point{0, 0}, .max = Point{59, 59}, .terrain = "."};
  EXPECT_LT(scene.With({cleared}).Find().cost, way.cost);
}

// More queries than the hub table has stamps, from threads that see the index arrive.
TEST(Index, GivesTheCostsOfJpsOnEveryThreadWhileAndAfterItIsBuilt) {
  const Scene scene = Rubble(130);
  const Scene instance = scene.With({Wall("aside", {0, 129}, {0, 129})});
  std::atomic<bool> built = false;
  const auto ask = [&](uint32_t seed) {
    std::mt19937 random(seed);
    Workspace workspace;
    Path path;
    Path searched;
    for (int after = 0; after < 3500 && !HasFailure(); after += built ? 1 : 0) {
      const Point start{1.0 * Pick(random, 130), 1.0 * Pick(random, 50)};
      PathQuery query{start, {1.0 * Pick(random, 130), start.y + 35}};
      ASSERT_TRUE(instance.world->FindPath(query, workspace, path).ok());
      query.solver = Solver::kJpsBitPrunePre;
      ASSERT_TRUE(scene.world->FindPath(query, workspace, searched).ok());
      ASSERT_EQ(path.cost, searched.cost);
    }
  };
  const std::jthread first(ask, 1);
  const std::jthread second(ask, 2);
  EXPECT_TRUE(scene.world->BuildIndex({}).ok());
  built = true;
}

}  // namespace
}  // namespace jerboa
