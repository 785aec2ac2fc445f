// Varied ground: the hierarchy, and the landmarks that stand in where it does not fit.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "solvers/world/grid/grid_world.h"
#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa {
namespace {

constexpr char kMud[] = R"({"terrain":{"m":{"cost":3},"r":{"cost":0.5}}})";

Scene Indexed(Scene scene) {
  const absl::Status status = scene.world->BuildIndex({});
  EXPECT_TRUE(status.ok()) << status;
  return scene;
}

// A wall with its gap far from the straight way, between two corners of a field of stripes.
Rows Detour() {
  Rows rows(100, std::string(100, '.'));
  for (size_t y = 1; y < 100; y += 3) rows[y].assign(100, 'm');
  for (size_t y = 0; y < 95; ++y) rows[y][50] = '#';
  rows[0][0] = 'S';
  rows[0][99] = 'G';
  return rows;
}

// Room for landmarks on so many cells, but not for a hierarchy.
IndexBudget Tight(size_t cells) { return {100 * cells + 4000}; }

// Builds what the budget allows, perhaps adds patches, and calls check(path, least cost) for
// several queries that have a way, to one goal or more. The others must be known to have none.
template <class Check>
void OnQueries(VariedMap& map, PathQuery query, bool may_ease, Check check) {
  const IndexBudget budget =
      OneIn(map.random, 2) ? Tight(map.scene.data.symbols.size()) : IndexBudget();
  map.scene.world->BuildIndex(budget).IgnoreError();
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

TEST(VariedGround, AutoIsExact) {
  OnVariedMaps(300, 70, [](VariedMap& map) {
    PathQuery query;
    if (Pick(map.random, 3) == 0) query.range = {1.0 * Pick(map.random, 3), 6.5};
    OnQueries(map, query, Pick(map.random, 2) == 0, ExpectExact);
  });
}

TEST(VariedGround, AutoIsExactWhereCostsAreOddOrHuge) {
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

TEST(Hierarchy, AnswersWithNoSearchAndGuidesOneRoundPatches) {
  for (const Rows& rows : Symmetries(Detour())) {
    const Scene scene = Draw(rows, kMud);
    const Path plain = scene.Find();
    EXPECT_STREQ(plain.note, "no index yet");
    const Path stored = Indexed(scene).Find({.shape = Shape::kCells});
    EXPECT_EQ(stored.solver, Solver::kIndex);
    EXPECT_EQ(stored.expanded, 0);
    EXPECT_STREQ(stored.note, "");
    EXPECT_NEAR(stored.cost, plain.cost, 1e-9);
    EXPECT_EQ(scene.Find({.range = GoalRange{0, 40}}).solver, Solver::kIndex);

    const Cell midway = AsCell(stored.points[stored.points.size() / 3]);
    const Scene blocked = scene.With({Wall("rock", midway, midway)});
    const Scene breached =
        scene.With({{.id = "breach", .min = Point{49, 49}, .max = Point{50, 50}, .terrain = "."}});
    for (const Scene& instance : {blocked, breached}) {
      const Path path = instance.Find();
      const Path searched = instance.Find({.solver = Solver::kAStar});
      EXPECT_STREQ(path.note, "an instance's patches");
      EXPECT_NEAR(path.cost, searched.cost, 1e-9);
      EXPECT_LT(path.expanded, searched.expanded / 2);
    }
  }
}

TEST(Hierarchy, LeavesTheMapServingIfItIsStopped) {
  const Scene scene = Draw(Detour(), kMud);
  for (const int patience : {0, 10, 100}) {
    int asked = 0;
    EXPECT_TRUE(absl::IsCancelled(
        scene.world->BuildIndex({.should_stop = [&] { return ++asked > patience; }})));
    EXPECT_EQ(asked, patience + 1);
  }
  EXPECT_EQ(scene.world->IndexBytes(), 0);
  EXPECT_EQ(scene.Find().outcome, Outcome::kFound);
}

TEST(Landmarks, GuideAutoButNotANamedAStar) {
  for (const Rows& rows : Symmetries(Detour())) {
    const Scene scene = Draw(rows, kMud);
    const uint64_t plain = scene.Find({.solver = Solver::kAStar}).expanded;
    ASSERT_EQ(scene.world->BuildIndex(Tight(10'000)), absl::OkStatus());
    EXPECT_EQ(scene.Find({.solver = Solver::kAStar}).expanded, plain);
    EXPECT_STREQ(scene.Find().note, "too large for an index");
    EXPECT_LT(scene.Find().expanded, plain / 2);
    EXPECT_LT(scene.Find({.range = GoalRange{0, 3}}).expanded, plain / 2);
    EXPECT_LT(scene.With({Wall("rock", {30, 31}, {30, 31})}).Find().expanded, plain / 2);
  }
}

TEST(Landmarks, AreFewerInASmallBudget) {
  const Scene scene = Draw(Detour(), kMud);
  const double cost = scene.Find().cost;
  EXPECT_TRUE(absl::IsResourceExhausted(scene.world->BuildIndex({60'000})));
  EXPECT_TRUE(scene.world->BuildIndex({200'000}).ok());
  EXPECT_LE(scene.world->IndexBytes(), 200'000);
  EXPECT_NEAR(scene.Find().cost, cost, 1e-9);
}

TEST(Hpa, IsAnotherNameForTheIndexAndNeedsNone) {
  const Scene scene = Draw(Detour(), kMud);
  const Path searched = scene.Find({.solver = Solver::kHpa});
  EXPECT_EQ(searched.solver, Solver::kAStar);
  const Path stored = Indexed(scene).Find({.solver = Solver::kHpa});
  EXPECT_EQ(stored.solver, Solver::kHpa);
  EXPECT_NEAR(stored.cost, searched.cost, 1e-9);
  EXPECT_EQ(scene.Find({.solver = Solver::kHpa, .max_cost = 50}).outcome, Outcome::kLimitReached);
}

TEST(Index, ServesProfilesThatShareItAtOtherPrices) {
  const Scene scene = Indexed(
      Draw({"S" + std::string(99, '.') + "G", std::string(101, '.')}, R"({"profiles":{"snail":
      {"terrain":{".":{"cost":5},"S":{"cost":5},"G":{"cost":5}}}}})"));
  EXPECT_EQ(scene.Find({.shape = Shape::kCostOnly, .profile = "snail"}).cost, 500);
  const Path path = scene.With({Wall("door", {50, 0}, {50, 0})}).Find({.profile = "snail"});
  EXPECT_EQ(path.solver, Solver::kIndex);
  EXPECT_NEAR(path.cost, 5 * (98 + 2 * std::sqrt(2.0)), 1e-9);
}

}  // namespace
}  // namespace jerboa
