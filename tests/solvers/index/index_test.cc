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
  EXPECT_EQ(scene.Find({0, 0}, {5, 0}).solver, Solver::kJpsBit);
  EXPECT_EQ(scene.Find({.max_expansions = 3}).outcome, Outcome::kLimitReached);
}

TEST(Index, KeepsToItsBudgetAndLeavesTheMapServing) {
  const Scene scene = Rubble(60);
  for (const size_t bytes : {0, 30'000, 300'000}) {
    EXPECT_TRUE(absl::IsResourceExhausted(scene.world->BuildIndex({.max_bytes = bytes}))) << bytes;
    EXPECT_EQ(scene.world->IndexBytes(), 0);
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

TEST(Index, AnInstancePaysOnlyForThePatchesOnItsWay) {
  const Scene scene = Rubble(60);
  ASSERT_TRUE(scene.world->BuildIndex({}).ok());
  const Path way = scene.Find({.shape = Shape::kCells});
  const Path aside = scene.With({Wall("aside", {0, 59}, {0, 59})}).Find();
  EXPECT_EQ(aside.solver, Solver::kIndex);
  EXPECT_EQ(aside.expanded, 0);
  EXPECT_STREQ(aside.note, "");
  const Cell midway = AsCell(way.points[way.points.size() / 2]);
  const Path across = scene.With({Wall("across", midway, midway)}).Find();
  EXPECT_EQ(across.solver, Solver::kIndex);
  EXPECT_STREQ(across.note, "patches on the way");
  const Patch all{.id = "cleared", .min = Point{0, 0}, .max = Point{59, 59}, .terrain = "."};
  const Path cleared = scene.With({all}).Find();
  EXPECT_LT(cleared.cost, way.cost);
  EXPECT_STREQ(cleared.note, "an instance's patches");
}

TEST(Index, TakesAnOpeningThatOnlyShortensADetour) {
  // With the door at x = 30 shut, the way is by the far end of the wall, or by the gap at x = 40.
  Rows rows(81, std::string(80, '.'));
  rows[40].replace(0, 79, std::string(79, '#'))[30] = '.';
  rows[0][30] = 'S';
  rows[80][30] = 'G';
  const Scene map =
      Draw(rows, R"({"links": [{"id": "a", "from": {"x": 0, "y": 0}, "to": {"x": 1, "y": 0}}]})");
  ASSERT_TRUE(map.world->BuildIndex({}).ok());
  const std::vector<Patch> patches = {Wall("door", {30, 40}, {30, 40}),
                                      {.id = "gap", .min = Point{40, 40}, .terrain = "."}};
  Reference rules = map.Rules();
  for (const Patch& patch : patches) rules.Paint(patch);
  const Path path = map.With(patches).Find();
  EXPECT_EQ(path.solver, Solver::kIndex);
  EXPECT_NEAR(path.cost, rules.Cost(map.start, map.goal), 1e-9);
}

TEST(Index, GivesWayToScansInAClutter) {
  // One site, with a post at nearly every other cell.
  std::vector<Patch> clutter = {Wall("back", {20, 10}, {20, 60})};
  for (int32_t y = 20; y < 48; y += 2) {
    for (int32_t x = 22; x < 50; x += 2)
      clutter.push_back(Wall(std::to_string(x * 100 + y), {x, y}, {x, y}));
  }
  const Scene map = Draw(Rows(70, std::string(70, '.')));
  ASSERT_TRUE(map.world->BuildIndex({}).ok());
  Reference rules = map.Rules();
  for (const Patch& patch : clutter) rules.Paint(patch);
  const Path path = map.With(clutter).Find({19, 35}, {69, 35});
  EXPECT_EQ(path.solver, Solver::kJpsBitPrune);
  EXPECT_NEAR(path.cost, rules.Cost({19, 35}, {69, 35}), 1e-9);
}

TEST(Index, SeesThroughAPatchThatOnlyHindersWalking) {
  Rows rows(40, std::string(200, '.'));
  for (int y = 5; y <= 35; ++y) rows[y][180] = '#';
  Rows striped = rows;
  for (int y = 0; y < 40; y += 3) striped[y].replace(0, 100, 100, 'm');
  for (const Rows& each : {rows, striped}) {
    const Scene scene =
        Draw(each, R"({"terrain": {"m": {"cost": 2}, "g": {"blocked": true, "opaque": false}}})");
    const Scene glazed =
        scene.With({Wall("stone", {0, 0}, {0, 0}),
                    {.id = "glass", .min = Point{180, 5}, .max = Point{180, 35}, .terrain = "g"}});
    const PathQuery query{.range = GoalRange{0, 10, true}};
    EXPECT_EQ(glazed.Find({5, 20}, {184, 20}, query).cost, 169);
    ASSERT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
    EXPECT_EQ(glazed.Find({5, 20}, {184, 20}, query).cost, 169);
    EXPECT_STREQ(glazed.Find({5, 20}, {184, 20}, {.range = GoalRange{0, 65, true}}).note,
                 "sight over a long range");
  }
}

TEST(Index, KeepsItsLabelsAndACallersLimitAmongLinks) {
  Rows rows(100, std::string(100, '.'));
  for (int y = 0; y < 90; ++y) rows[y][50] = '#';
  const Scene scene = Draw(
      rows,
      R"({"links": [{"id": "toll", "from": {"x": 49, "y": 0}, "to": {"x": 51, "y": 0}, "cost": 1e9}]})");
  ASSERT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
  EXPECT_LT(scene.world->IndexBytes(), 200'000) << "a hierarchy takes megabytes";
  for (const Scene& instance : {scene.With({Wall("aside", {0, 99}, {0, 99})}),
                                scene.With({Wall("door", {50, 90}, {50, 95})})}) {
    const Path path = instance.Find({0, 0}, {99, 0}, {.max_expansions = 50});
    EXPECT_NEAR(path.cost, instance.Find({0, 0}, {99, 0}, {.solver = Solver::kDijkstra}).cost,
                1e-9);
    EXPECT_EQ(instance.Find({0, 0}, {99, 0}, {.max_expansions = 1}).outcome,
              Outcome::kLimitReached);
  }
}

TEST(Index, TellsRoadsApartOnGroundThatIsFarDearer) {
  Rows rows(200, std::string(200, 'x'));
  rows[0].assign(200, 'b');
  rows[1][0] = rows[1][199] = 'a';
  rows[2].assign(200, 'a');
  const Scene scene =
      Draw(rows, R"({"terrain": {"x": {"cost": 1e6}, "a": {"cost": 1}, "b": {"cost": 4}}})");
  ASSERT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
  EXPECT_NEAR(scene.Find({0, 0}, {199, 0}).cost,
              scene.Find({0, 0}, {199, 0}, {.solver = Solver::kDijkstra}).cost, 1e-9);
}

TEST(Index, GivesEveryTurnBetweenHubsThatAreThousandsApart) {
  Rows rows = {"S.."};
  for (int fold = 0; fold < 6000; ++fold)
    rows.insert(rows.end(), {fold % 2 == 0 ? "##." : ".##", "..."});
  rows.back().back() = 'G';
  const Scene scene = Draw(rows);
  const Path searched = scene.Find({.shape = Shape::kCells});
  ASSERT_EQ(searched.cost, 24'002);
  ASSERT_TRUE(scene.world->BuildIndex({}).ok());
  EXPECT_TRUE(scene.Find({.solver = Solver::kIndex, .shape = Shape::kCells}).points ==
              searched.points);
}

TEST(Index, IsRestoredFromItsBytesAndFromNoOthers) {
  const std::string settings =
      R"({"terrain": {"m": {"cost": 3}}, "links": [{"id": "drop", "from": {"x": 1, "y": 1}, "to": {"x": 30, "y": 9}}],
      "profiles": {"wader": {"terrain": {"#": {"blocked": false, "cost": 2}}}}})";
  Rows rows(40, std::string(40, '.'));
  for (int y = 2; y < 38; y += 3) rows[y].replace(y % 2 * 4, 36, 36, '#');
  rows[0][0] = 'S';
  rows[39][39] = 'G';
  for (const std::string& each : {std::string(), settings}) {
    const Scene built = Draw(rows, each);
    EXPECT_TRUE(absl::IsUnimplemented(built.world->SaveIndex().status()));
    ASSERT_EQ(built.world->BuildIndex({}), absl::OkStatus());
    const std::string saved = built.world->SaveIndex().value();

    const Scene scene = Draw(rows, each);
    for (const std::string& other :
         {saved.substr(0, saved.size() - 1), saved + "x", "x" + saved.substr(1), std::string()}) {
      EXPECT_TRUE(absl::IsDataLoss(scene.world->RestoreIndex(other, {})));
    }
    EXPECT_TRUE(absl::IsDataLoss(Rubble(40).world->RestoreIndex(saved, {})));
    EXPECT_TRUE(absl::IsResourceExhausted(scene.world->RestoreIndex(saved, {saved.size() / 2})));
    EXPECT_EQ(scene.world->IndexBytes(), 0);
    ASSERT_EQ(scene.world->RestoreIndex(saved, {}), absl::OkStatus());
    for (const Profile& profile : scene.data.profiles) {
      const PathQuery query{.solver = Solver::kIndex, .profile = profile.name};
      EXPECT_EQ(scene.Find(query).points, built.Find(query).points);
    }
  }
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
