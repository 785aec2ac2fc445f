// Terrain, links, profiles, goals and world coordinates, on small maps.

#include <gmock/gmock.h>

#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

void ExpectWeightedCost(const Rows& drawn, const std::string& settings, double cost) {
  for (const Rows& rows : Symmetries(drawn)) {
    const Scene scene = Draw(rows, settings);
    for (const Solver solver : {Solver::kAuto, Solver::kAStar, Solver::kDijkstra}) {
      const Path path = scene.Find({.solver = solver});
      EXPECT_NEAR(path.cost, cost, 1e-3);
      EXPECT_TRUE(scene.Rules().Walks(path));
      EXPECT_LE(scene.Find({.solver = solver, .shape = Shape::kSmooth}).cost, path.cost + 1e-9);
    }
  }
}

TEST(Terrain, ARoadUnderOneIsWorthTheDetour) {
  ExpectWeightedCost({"S.....G", ".......", "rrrrrrr"}, R"({"terrain": {"r": {"cost": 0.1}}})",
                     3.641);
}

TEST(Terrain, NeitherJumpsNorShortcutsCrossDearGround) {
  const std::string settings = R"({"terrain": {"9": {"cost": 9}}})";
  ExpectWeightedCost({"S9G", "..."}, settings, 2.828);
  const Scene scene = Draw({"S9G", "..."}, settings);
  EXPECT_EQ(scene.Find({.shape = Shape::kSmooth}).points.size(), 3);
  for (const Solver solver : {Solver::kJps, Solver::kJpsBitPrunePre}) {
    EXPECT_THAT(scene.Refusal({.solver = solver}).ToString(),
                testing::AllOf(HasSubstr("INVALID_ARGUMENT"), HasSubstr("terrain costs")));
  }
}

TEST(Terrain, LargeCostsDoNotWrap) {
  const Scene scene = Draw({std::string(301, 'x')}, R"({"terrain": {"x": {"cost": 255}}})");
  for (const Solver solver : {Solver::kAuto, Solver::kAStar, Solver::kDijkstra}) {
    EXPECT_EQ(scene.Find({0, 0}, {300, 0}, {.solver = solver}).cost, 76'500);
  }
  ExpectWeightedCost({"S" + std::string(300, 'x') + "G"}, R"({"terrain": {"x": {"cost": 1e6}}})",
                     300'000'001);
}

TEST(Links, AFreeTeleportBehindTheStartIsTaken) {
  const Scene scene = Draw({"..S................G"}, R"({"links": [
      {"id": "gate", "from": {"x": 0, "y": 0}, "to": {"x": 18, "y": 0}, "cost": 0}]})");
  const Path path = scene.Find();
  EXPECT_EQ(path.cost, 3);
  EXPECT_THAT(path.points, ElementsAre(Point{2, 0}, Point{0, 0}, Point{18, 0}, Point{19, 0}));
  EXPECT_THAT(path.links, ElementsAre(LinkUse{1, "gate"}));
  EXPECT_EQ(scene.Find({.shape = Shape::kSmooth}).links, path.links);
  EXPECT_THAT(scene.Find({.shape = Shape::kCells}).links, ElementsAre(LinkUse{2, "gate"}));
}

TEST(Links, ADropHasNoWayBackAndNeedsNoSearchToSaySo) {
  const Scene scene = Draw({"S.#.G"}, R"({"links": [
      {"id": "drop", "from": {"x": 1, "y": 0}, "to": {"x": 3, "y": 0}, "cost": 5}]})");
  EXPECT_EQ(scene.Find().cost, 7);
  const Path back = scene.Find(scene.goal, scene.start);
  EXPECT_EQ(back.outcome, Outcome::kUnreachable);
  EXPECT_EQ(back.expanded, 0);
}

TEST(Movers, ABigOneNeedsAWideGap) {
  const Scene scene = Draw({"S..#.G.", ".......", "...#...", ".......", "......."},
                           R"({"profiles": {"ogre": {"size": 2}, "giant": {"size": 3}}})");
  EXPECT_NEAR(scene.Find().cost, 5.828, 1e-3);
  EXPECT_NEAR(scene.Find({.profile = "ogre"}).cost, 9.828, 1e-3);
  EXPECT_EQ(scene.Find({.profile = "giant"}).outcome, Outcome::kGoalBlocked);
  const Scene walled = scene.With({Wall("rock", {3, 4}, {3, 4})});
  EXPECT_EQ(walled.Find({.profile = "ogre"}).outcome, Outcome::kUnreachable);
  EXPECT_NEAR(walled.With({}, {"rock"}).Find({.profile = "ogre"}).cost, 9.828, 1e-3);
  EXPECT_TRUE(absl::IsNotFound(scene.Refusal({.profile = "dragon"})));
}

TEST(Goals, ARangeMayNeedSight) {
  for (const Rows& rows : Symmetries({"S.#G", "..#.", "..#.", "...."})) {
    EXPECT_EQ(Draw(rows).Find({.range = GoalRange{.max = 2}}).cost, 1);
    EXPECT_NEAR(Draw(rows).Find({.range = GoalRange{0, 2, true}}).cost, 6.414, 1e-3);
  }
  const Scene scene = Draw({"S.#G", "..#.", "..#.", "...."});
  EXPECT_EQ(scene.Find({.range = GoalRange{.max = 2}}).points.back(), (Point{1, 0}));
  EXPECT_EQ(scene.Find({.range = GoalRange{0, 2, true}}).points.back(), (Point{3, 2}));
}

TEST(Goals, AnArcherBacksAwayToItsLeastRange) {
  const Path path = Draw({"......SG"}).Find({.range = GoalRange{4, 6}});
  EXPECT_THAT(path.points, ElementsAre(Point{6, 0}, Point{3, 0}));
}

TEST(Goals, ATargetSealedFromSightIsKnownWithoutASearch) {
  const Path path = Draw({"S...#.", "....#G"}).Find({.range = GoalRange{0, 3, true}});
  EXPECT_EQ(path.outcome, Outcome::kUnreachable);
  EXPECT_EQ(path.expanded, 0);
}

TEST(Goals, SnapToTheSideThatCanBeReached) {
  const Scene scene = Draw({"S..###.."});
  EXPECT_EQ(scene.Find({0, 0}, {5, 0}, {.snap_radius = 3}).points.back(), (Point{2, 0}));
  EXPECT_EQ(scene.Find({0, 0}, {5, 0}, {.snap_radius = 1}).outcome, Outcome::kUnreachable);
  EXPECT_EQ(scene.Find({0, 0}, {4, 0}, {.snap_radius = 1}).outcome, Outcome::kGoalBlocked);
  EXPECT_EQ(scene.Find({-2, 0}, {2, 0}, {.snap_radius = 2}).cost, 2);
}

TEST(Goals, TheNearestIsByPathAndBadOnesAreSkipped) {
  const Path path =
      Draw({"S#G", ".#.", "...", "..."}).Find({.other_goals = {{1, 0}, {9, 9}, {0, 3}}});
  EXPECT_EQ(path.cost, 3);
  EXPECT_EQ(path.goal_index, 3);
}

TEST(WorldUnits, FloorOnTheWayInAndCentresOnTheWayOut) {
  const Scene scene =
      Draw(Rows(8, "........"), R"({"cell_size": 2, "origin": {"x": -10, "y": -10}})");
  Workspace workspace;
  const auto find = [&](double from, double to) {
    Path path;
    EXPECT_TRUE(scene.world->FindPath({{from, -10}, {to, -10}}, workspace, path).ok());
    return path;
  };
  EXPECT_THAT(find(-10, -0.5).points, ElementsAre(Point{-9, -9}, Point{-1, -9}));
  EXPECT_EQ(find(-10, -0.5).cost, 8);
  EXPECT_EQ(find(-10.5, 0).outcome, Outcome::kOutOfBounds);
  EXPECT_EQ(find(0, 1e30).outcome, Outcome::kOutOfBounds);
}

TEST(BadNumbers, AreRefusedByName) {
  const Scene scene = Draw({"SG"});
  EXPECT_THAT(scene.Refusal({.snap_radius = -1}).ToString(), HasSubstr("snap_radius"));
  EXPECT_THAT(scene.Refusal({.max_cost = std::nan("")}).ToString(), HasSubstr("max_cost"));
  EXPECT_THAT(scene.Refusal({.other_goals = {{kNoWay, 0}}}).ToString(), HasSubstr("other_goals"));
  EXPECT_THAT(scene.Refusal({.range = GoalRange{3, 2}}).ToString(), HasSubstr("range.min"));
}

}  // namespace
}  // namespace jerboa
