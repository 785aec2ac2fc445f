// Landmarks and HPA.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "solvers/world/grid/grid_world.h"
#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa {
namespace {

using testing::HasSubstr;

constexpr char kMud[] = R"({"terrain":{"m":{"cost":3},"r":{"cost":0.5}}})";

Scene Indexed(Scene scene) {
  const absl::Status status = scene.world->BuildIndex({});
  EXPECT_TRUE(status.ok()) << status;
  return scene;
}

// A wall with its gap far from the straight way, between two corners of a field with a puddle.
Rows Detour() {
  Rows rows(100, std::string(100, '.'));
  for (size_t y = 0; y < 95; ++y) rows[y][50] = '#';
  rows[0][0] = 'S';
  rows[0][99] = 'G';
  rows[99][0] = 'm';
  return rows;
}

// Builds the index, perhaps adds patches, and calls check(path, least cost) for several
// queries that have a way, to one goal or more. The others must be known to have none.
template <class Check>
void OnQueries(VariedMap& map, PathQuery query, bool may_ease, Check check) {
  ASSERT_TRUE(map.scene.world->BuildIndex({}).ok());
  if (Pick(map.random, 3) == 0) map.AddPatches(may_ease);
  const Cell start = map.FreeCell();
  if (!map.rules.IsFree(start)) return;
  const std::vector<double> costs = map.rules.CostsFrom(start);
  for (int i = 0; i < 12; ++i) {
    std::vector<Cell> goals = {map.FreeCell()};
    query.other_goals.clear();
    for (int more = i % 4 == 0 ? 2 * i : 0; more > 0; --more) {
      query.other_goals.push_back(AsPoint(goals.emplace_back(map.AnyCell())));
    }
    double least = kNoWay;
    map.bounds().ForEach([&](Cell cell) {
      const GoalRange range = query.range.value_or(GoalRange{});
      for (const Cell goal : goals) {
        const double squared = std::pow(cell.x - goal.x, 2) + std::pow(cell.y - goal.y, 2);
        if (squared < range.min * range.min || squared > range.max * range.max) continue;
        least = std::min(least, costs[map.rules.IndexOf(cell)]);
      }
    });
    const Path path = map.scene.Find(start, goals[0], query);
    ASSERT_EQ(path.outcome == Outcome::kFound, least != kNoWay);
    if (least == kNoWay) continue;
    ASSERT_TRUE(map.rules.Walks(path));
    ASSERT_EQ(path.points.front(), AsPoint(start));
    if (!query.range) {
      ASSERT_EQ(path.points.back(), AsPoint(goals[path.goal_index]));
    }
    check(path, least);
  }
}

void ExpectExact(const Path& path, double least) {
  EXPECT_NEAR(path.cost, least, 1e-7 * (1 + least));
}

TEST(Landmarks, KeepAutoExact) {
  OnVariedMaps(300, 70, [](VariedMap& map) {
    PathQuery query;
    if (Pick(map.random, 3) == 0) query.range = {1.0 * Pick(map.random, 3), 6.5};
    OnQueries(map, query, Pick(map.random, 2) == 0, ExpectExact);
  });
}

TEST(Landmarks, KeepAutoExactWhereCostsAreOddOrHuge) {
  OnVariedMaps(120, 60, [](VariedMap& map) {
    TerrainTable& terrain = map.scene.data.profiles[0].terrain;
    if (Pick(map.random, 2) == 0) {
      terrain['a'].cost = std::exp(-1.0);
      terrain['b'].cost = std::sqrt(7.0);
    } else {
      terrain['c'].cost = 1e6;
    }
    map.scene.world = MakeGridWorld(map.scene.data);
    map.rules = map.scene.Rules();
    OnQueries(map, {}, false, ExpectExact);
  });
}

TEST(Landmarks, GuideAutoButNotANamedAStar) {
  for (const Rows& rows : Symmetries(Detour())) {
    const Scene scene = Draw(rows, kMud);
    const uint64_t plain = scene.Find({.solver = Solver::kAStar}).expanded;
    EXPECT_EQ(Indexed(scene).Find({.solver = Solver::kAStar}).expanded, plain);
    EXPECT_LT(scene.Find().expanded, plain / 10);
    EXPECT_LT(scene.Find({.range = GoalRange{0, 3}}).expanded, plain / 2);
    EXPECT_LT(scene.With({Wall("rock", {30, 31}, {30, 31})}).Find().expanded, plain / 10);
  }
}

TEST(Landmarks, AreFewerInASmallBudget) {
  const Scene scene = Draw(Detour(), kMud);
  const double cost = scene.Find().cost;
  const size_t ample = Indexed(Draw(Detour(), kMud)).world->IndexBytes();
  EXPECT_TRUE(absl::IsCancelled(scene.world->BuildIndex({.should_stop = [] { return true; }})));
  EXPECT_EQ(scene.world->IndexBytes(), 0);
  EXPECT_TRUE(absl::IsResourceExhausted(scene.world->BuildIndex({ample / 10})));
  EXPECT_EQ(scene.Find({.solver = Solver::kHpa}).outcome, Outcome::kFound) << "needs far less";
  EXPECT_TRUE(scene.world->BuildIndex({ample / 3}).ok());
  EXPECT_LE(scene.world->IndexBytes(), ample / 3);
  EXPECT_NEAR(scene.Find().cost, cost, 1e-9);
}

TEST(Hpa, FindsALegalWayWheneverThereIsOne) {
  double ratios = 0;
  double count = 0;
  OnVariedMaps(160, 130, [&](VariedMap& map) {
    const auto bare = map.scene.world;
    OnQueries(map, {.solver = Solver::kHpa}, false, [&](const Path& path, double cost) {
      EXPECT_GE(path.cost, cost * (1 - 1e-9));
      EXPECT_TRUE(path.solver == Solver::kHpa || map.scene.world != bare);
      if (cost == 0) return;
      ratios += path.cost / cost;
      ++count;
    });
  });
  EXPECT_LT(ratios / count, 1.03);
}

TEST(Hpa, CrossesLinesAtTheirCorners) {
  for (const int32_t side : {32, 33, 34, 65, 66}) {
    Rows diagonal(side, std::string(side, '#'));
    for (int32_t i = 0; i < side; ++i) diagonal[i][i] = i == 0 ? 'S' : i == side - 1 ? 'G' : '.';
    for (const Rows& rows : Symmetries(diagonal)) {
      const Scene scene = Indexed(Draw(rows, R"({"profiles":{"rat":{"corner_rule":"always"}}})"));
      const Path path = scene.Find({.solver = Solver::kHpa, .profile = "rat"});
      EXPECT_EQ(path.solver, Solver::kHpa);
      EXPECT_NEAR(path.cost, (side - 1) * std::sqrt(2.0), 1e-9);
    }
  }
}

TEST(Hpa, GivesWayToAnExactSearchWhenADoorShutsItsRoute) {
  Rows rows = Detour();
  rows[0][50] = '.';
  const Scene open = Indexed(Draw(rows, kMud));
  EXPECT_EQ(open.Find({.solver = Solver::kHpa}).cost, 99);
  const Scene shut = open.With({Wall("door", {50, 0}, {50, 0})});
  const Path path = shut.Find({.solver = Solver::kHpa});
  EXPECT_EQ(path.solver, Solver::kAStar);
  EXPECT_NEAR(path.cost, shut.Find({.solver = Solver::kDijkstra}).cost, 1e-9);
}

TEST(Hpa, ServesProfilesThatShareItsGatesAtOtherPrices) {
  const Scene scene = Indexed(Draw({"S" + std::string(99, '.') + "G"}, R"({"profiles":{"snail":
      {"terrain":{".":{"cost":5},"S":{"cost":5},"G":{"cost":5}}}}})"));
  const Path path = scene.Find({.solver = Solver::kHpa, .profile = "snail"});
  EXPECT_EQ(path.solver, Solver::kHpa);
  EXPECT_EQ(path.cost, 500);
}

TEST(Hpa, RefusesWhatItCannotHonour) {
  const Scene scene = Draw(Detour(), kMud);
  const PathQuery hpa{.solver = Solver::kHpa};
  EXPECT_TRUE(absl::IsFailedPrecondition(scene.Refusal(hpa)));
  const auto expect_refused = [](const absl::Status& status, const char* cause) {
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    EXPECT_THAT(std::string(status.message()), HasSubstr(cause));
  };
  expect_refused(Indexed(scene).Refusal({.solver = Solver::kHpa, .range = GoalRange{0, 2}}),
                 "range");
  expect_refused(scene.Refusal({.solver = Solver::kHpa, .max_expansions = 9}), "max_expansions");
  expect_refused(scene.Refusal({.solver = Solver::kHpa, .heuristic = Heuristic::kZero}),
                 "heuristic");
  expect_refused(scene.With({{.id = "road", .min = Point{3, 3}, .terrain = "r"}}).Refusal(hpa),
                 "cheaper");
  EXPECT_EQ(scene.Find({.solver = Solver::kHpa, .max_cost = 50}).outcome, Outcome::kLimitReached);
}

}  // namespace
}  // namespace jerboa
