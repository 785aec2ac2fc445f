// Small maps of the kinds that break pathfinders, for every solver and in every orientation.

#include <gmock/gmock.h>

#include <numbers>

#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class ExactSolver : public testing::TestWithParam<Solver> {
 protected:
  static Scene Indexed(const Rows& rows) {
    Scene scene = Draw(rows);
    if (GetParam() == Solver::kIndex) {
      EXPECT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
    }
    return scene;
  }

  static void ExpectCost(const Rows& drawn, double cost) {
    for (const Rows& rows : Symmetries(drawn)) {
      const Scene scene = Indexed(rows);
      const Path path = scene.Find({.solver = GetParam()});
      ASSERT_EQ(path.outcome, Outcome::kFound) << testing::PrintToString(rows);
      EXPECT_NEAR(path.cost, cost, 1e-3);
      EXPECT_TRUE(scene.Rules().Walks(path));
      EXPECT_EQ(path.points.front(), AsPoint(scene.start));
      EXPECT_EQ(path.points.back(), AsPoint(scene.goal));
      EXPECT_EQ(path.solver, GetParam());
    }
  }

  static void ExpectUnreachableWithoutSearch(const Rows& drawn) {
    for (const Rows& rows : Symmetries(drawn)) {
      const Path path = Indexed(rows).Find({.solver = GetParam()});
      EXPECT_EQ(path.outcome, Outcome::kUnreachable);
      EXPECT_EQ(path.expanded, 0);
      EXPECT_EQ(path.cost, 0);
      EXPECT_TRUE(path.points.empty());
    }
  }
};

INSTANTIATE_TEST_SUITE_P(All, ExactSolver,
                         testing::Values(Solver::kDijkstra, Solver::kAStar, Solver::kJps,
                                         Solver::kJpsBit, Solver::kJpsBitPrune, Solver::kJpsBitPre,
                                         Solver::kJpsBitPrunePre, Solver::kIndex),
                         [](const auto& test) {
                           std::string name = NameOf(test.param);
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_P(ExactSolver, CutsNoCorner) {
  ExpectCost({"S#", ".G"}, 2);
  ExpectUnreachableWithoutSearch({"S#", "#G"});
}

TEST_P(ExactSolver, JumpsNoWall) { ExpectUnreachableWithoutSearch({"S.#.G"}); }

TEST_P(ExactSolver, DoesNotWrapRoundARow) { ExpectUnreachableWithoutSearch({".#S", "G#."}); }

TEST_P(ExactSolver, CrossesAMapThatIsNotSquare) { ExpectCost({"S.#..", "....G"}, 4.414); }

TEST_P(ExactSolver, GoesTheLongWayRound) { ExpectCost({"S#G", ".#.", ".#.", ".#.", "..."}, 10); }

TEST_P(ExactSolver, StaysPutWhenStartIsGoal) {
  const Path path = Indexed({"...", "..."}).Find({1, 1}, {1, 1}, {.solver = GetParam()});
  EXPECT_EQ(path.outcome, Outcome::kFound);
  EXPECT_EQ(path.cost, 0);
  EXPECT_THAT(path.points, ElementsAre(Point{1, 1}));
}

TEST_P(ExactSolver, FindsAGapAtAWordBoundary) {
  for (int width = 63; width <= 129; ++width) {
    for (const int gap : {55, 56, 63, 64}) {
      Rows rows(5, std::string(width, '.'));
      rows[2].assign(width, '#')[std::min(gap, width - 1)] = '.';
      rows[1][0] = 'S';
      rows[3][width - 1] = 'G';
      const Scene scene = Draw(rows);
      ExpectCost(rows, scene.Rules().Cost(scene.start, scene.goal));
    }
  }
}

TEST_P(ExactSolver, JumpsFurtherThanATableEntryHolds) {
  for (const int length : {125, 126, 127, 128, 129, 252, 253, 254, 255, 300}) {
    Rows rows(length + 3, std::string(length + 3, '.'));
    rows[length + 1].replace(0, length + 1, length + 1, '#');
    rows[length + 2][0] = 'G';
    for (const int y : {0, length}) {
      Rows marked = rows;
      marked[y][1] = 'S';
      const Scene scene = Indexed(marked);
      EXPECT_NEAR(scene.Find({.solver = GetParam()}).cost,
                  scene.Rules().Cost(scene.start, scene.goal), 1e-9);
    }
  }
}

TEST_P(ExactSolver, DoesNotFloodTowardsARingedGoal) {
  Rows rows(1024, std::string(1024, '.'));
  for (const int y : {699, 700, 701}) rows[y].replace(699, 3, y == 700 ? "#G#" : "###");
  const Path path = Indexed(rows).Find({.solver = GetParam()});
  EXPECT_EQ(path.outcome, Outcome::kUnreachable);
  EXPECT_EQ(path.expanded, 0);
}

TEST_P(ExactSolver, BreaksATieTheSameWayEveryTime) {
  const Rows rows = {"S..", ".#.", "..G"};
  ExpectCost(rows, 4);
  const Path first = Indexed(rows).Find({.solver = GetParam()});
  ExpectCost({"S#G", "..."}, 4);
  EXPECT_EQ(Indexed(rows).Find({.solver = GetParam()}).points, first.points);
}

TEST_P(ExactSolver, DoesNotSmoothBetweenDiagonalWalls) {
  const Rows drawn = {"S...", "..#.", ".#..", "...G"};
  ExpectCost(drawn, 6);
  for (const Rows& rows : Symmetries(drawn)) {
    const Path path = Indexed(rows).Find({.solver = GetParam(), .shape = Shape::kSmooth});
    EXPECT_GT(path.points.size(), 2);
    EXPECT_LE(path.cost, 6);
  }
}

TEST_P(ExactSolver, NamesWhatIsWrongWithAnEnd) {
  const Scene scene = Indexed({".#"});
  const PathQuery query{.solver = GetParam()};
  EXPECT_EQ(scene.Find({1, 0}, {0, 0}, query).outcome, Outcome::kStartBlocked);
  EXPECT_EQ(scene.Find({0, 0}, {1, 0}, query).outcome, Outcome::kGoalBlocked);
  EXPECT_EQ(scene.Find({-1, 0}, {0, 0}, query).outcome, Outcome::kOutOfBounds);
  EXPECT_EQ(scene.Find({0, 0}, {0, 1}, query).outcome, Outcome::kOutOfBounds);
}

TEST_P(ExactSolver, EndsBesideAGoalInAWall) {
  const Path path = Indexed({".....", "..#.S", "....."})
                        .Find({4, 1}, {2, 1}, {.solver = GetParam(), .allow_partial = true});
  EXPECT_EQ(path.outcome, Outcome::kPartial);
  EXPECT_THAT(path.points, ElementsAre(Point{4, 1}, Point{3, 1}));
  EXPECT_EQ(path.cost, 1);
}

TEST_P(ExactSolver, HoldsToMaxCost) {
  const Scene scene = Indexed({"S#G", ".#.", ".#.", ".#.", "..."});
  EXPECT_EQ(scene.Find({.solver = GetParam(), .max_cost = 10}).outcome, Outcome::kFound);
  const Path path = scene.Find({.solver = GetParam(), .max_cost = 9.99});
  EXPECT_EQ(path.outcome, Outcome::kLimitReached);
  EXPECT_TRUE(path.points.empty());
}

TEST_P(ExactSolver, GoesAsFarAsMaxCostAllowsIfAskedTo) {
  const Path path = Indexed({"S" + std::string(50, '.') + "G"})
                        .Find({.solver = GetParam(), .allow_partial = true, .max_cost = 7.5});
  EXPECT_EQ(path.outcome, Outcome::kLimitReached);
  EXPECT_THAT(path.points, ElementsAre(Point{0, 0}, Point{7, 0}));
}

// Its fixed-point cost does not fit 32 bits.
TEST_P(ExactSolver, MeasuresAVeryLongPath) {
  constexpr int kWidth = 20'000;
  Rows rows(33, std::string(kWidth, '.'));
  for (int y = 1; y < 33; y += 2) rows[y].assign(kWidth, '#')[y % 4 == 1 ? kWidth - 1 : 0] = '.';
  const Scene scene = Draw(rows);
  const Solver solver = GetParam() == Solver::kIndex ? Solver::kAuto : GetParam();
  if (GetParam() == Solver::kIndex) {
    EXPECT_TRUE(absl::IsResourceExhausted(scene.world->BuildIndex({})));
  }
  EXPECT_EQ(scene.Find({0, 0}, {kWidth - 1, 32}, {.solver = solver}).cost, 17 * (kWidth - 1) + 32);
}

TEST(Limits, ALimitIsNotReadAsNoPath) {
  const Scene scene = Draw({"S#G", ".#.", ".#.", ".#.", "..."});
  const Path path = scene.Find({.solver = Solver::kAStar, .max_expansions = 3});
  EXPECT_EQ(path.outcome, Outcome::kLimitReached);
  EXPECT_EQ(path.expanded, 3);
  EXPECT_TRUE(path.points.empty());
}

TEST(Limits, APartialSearchKeepsItsBestWay) {
  const Path path =
      Draw({"S........G"})
          .Find({.solver = Solver::kAStar, .allow_partial = true, .max_expansions = 3});
  EXPECT_EQ(path.outcome, Outcome::kLimitReached);
  EXPECT_THAT(path.points, ElementsAre(Point{0, 0}, Point{3, 0}));
}

TEST(Shapes, GiveTheSameWay) {
  const Scene scene = Draw({"S....", "....G"});
  EXPECT_THAT(scene.Find().points, ElementsAre(Point{0, 0}, Point{1, 1}, Point{4, 1}));
  EXPECT_THAT(scene.Find({.shape = Shape::kCells}).points,
              ElementsAre(Point{0, 0}, Point{1, 1}, Point{2, 1}, Point{3, 1}, Point{4, 1}));
  const Path smooth = scene.Find({.shape = Shape::kSmooth});
  EXPECT_THAT(smooth.points, ElementsAre(Point{0, 0}, Point{4, 1}));
  EXPECT_DOUBLE_EQ(smooth.cost, std::sqrt(17));
  const Path bare = scene.Find({.shape = Shape::kCostOnly});
  EXPECT_TRUE(bare.points.empty());
  EXPECT_DOUBLE_EQ(bare.cost, 3 + std::numbers::sqrt2);
}

TEST(Heuristics, OneThatCouldOverestimateIsRefused) {
  const Scene scene = Draw({"S.", ".G"}, R"({"profiles": {"rook": {"moves": 4},
                                             "king": {"diagonal_cost": 1}}})");
  const auto refusal = [&](Heuristic heuristic, const char* profile) {
    return scene.Refusal({.solver = Solver::kAStar, .heuristic = heuristic, .profile = profile});
  };
  EXPECT_THAT(refusal(Heuristic::kManhattan, "").ToString(), HasSubstr("overestimate"));
  EXPECT_TRUE(absl::IsInvalidArgument(refusal(Heuristic::kEuclidean, "king")));
  EXPECT_TRUE(refusal(Heuristic::kManhattan, "rook").ok());
  EXPECT_TRUE(refusal(Heuristic::kEuclidean, "").ok());
}

TEST(Heuristics, TiesGoToTheLargerG) {
  const Scene scene = Draw(Rows(100, std::string(200, '.')));
  EXPECT_EQ(scene.Find({0, 0}, {199, 99}, {.solver = Solver::kAStar}).expanded, 199);
}

TEST(JumpVariants, PruningSkipsTheTurningPoints) {
  const Scene scene = Draw({"S.......", "........", "........", ".....#..", "......#G"});
  const auto expanded = [&](Solver solver) { return scene.Find({.solver = solver}).expanded; };
  EXPECT_EQ(expanded(Solver::kJps), expanded(Solver::kJpsBit));
  EXPECT_LT(expanded(Solver::kJpsBitPrune), expanded(Solver::kJpsBit));
  EXPECT_LT(expanded(Solver::kJpsBitPrunePre), expanded(Solver::kJpsBitPre));
}

TEST(Regions, JoinWhereFourTilesMeetBesideForcedLinks) {
  Rows rows(70, std::string(70, '#'));
  for (int y = 60; y < 68; ++y) rows[y].replace(60, 8, "........");
  const Scene scene =
      Draw(rows, R"({"links": [{"id": "pit", "from": {"x": 60, "y": 60}, "forced": true}]})");
  for (const Cell goal : {Cell{67, 67}, Cell{67, 60}, Cell{60, 67}})
    EXPECT_EQ(scene.Find({61, 61}, goal).outcome, Outcome::kFound);
}

}  // namespace
}  // namespace jerboa
