// Holds paths to a visibility graph on even ground, and to a fine sampling on other ground.

#include "absl/strings/str_format.h"
#include "tests/solvers/navmesh/levels.h"
#include "tests/solvers/navmesh/references.h"

namespace jerboa::navmesh {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Before and after `map`, of which `world` is an instance or itself, is indexed.
void ExpectShortest(const WorldPtr& map, const WorldPtr& world) {
  std::mt19937 random(7);
  const std::vector<Point> points = SomePointsOn(*world, 16, random);
  const auto lengths = VisibilityGraph(*world).LengthsAmong(points);
  int found = 0;
  for (const bool indexed : {false, true}) {
    ASSERT_TRUE(!indexed || map->BuildIndex({}).ok());
    for (size_t a = 0; a < points.size(); ++a) {
      for (size_t b = 0; b < points.size(); ++b) {
        const Path path = Find(world, {points[a], points[b]});
        ASSERT_EQ(path.outcome, lengths[a][b] == kNoWay ? Outcome::kUnreachable : Outcome::kFound);
        if (path.outcome != Outcome::kFound) continue;
        ASSERT_NEAR(InPlan(path), lengths[a][b], 1e-4 * lengths[a][b] + 2e-3)
            << a << " to " << b << ", indexed " << indexed;
        ASSERT_TRUE(map != world || path.solver == (indexed ? Solver::kIndex : Solver::kAnyAngle));
        ASSERT_EQ(
            Find(world, {.start = points[a], .goal = points[b], .max_cost = path.cost}).outcome,
            Outcome::kFound);
        ++found;
      }
      const size_t b = (a + 1) % 13;
      const Path nearest = Find(world, {.start = points[a],
                                        .goal = points[b],
                                        .other_goals = {points.begin() + 13, points.end()}});
      const double least =
          std::min({lengths[a][b], lengths[a][13], lengths[a][14], lengths[a][15]});
      ASSERT_NEAR(InPlan(nearest), least == kNoWay ? 0 : least, 0.02);
    }
  }
  EXPECT_GT(found, 100);
}

TEST(MeshShortest, AcrossStoreys) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    const WorldPtr world = Must(LoadObj(Terraces(seed), R"({"tile_size": 48})"));
    ExpectShortest(world, world);
  }
}

TEST(MeshShortest, OnRollingGround) {
  const WorldPtr world = Must(LoadObj(MakeTown(80, 2)));
  ExpectShortest(world, world);
}

TEST(MeshShortest, OnTheSampleLevels) {
  SKIP_WITHOUT_TEST_DATA();
  for (const char* file : {"navmesh/dungeon.obj", "navmesh/nav_test.obj"}) {
    const WorldPtr world = Must(LoadObj(ReadWhole(TestData() / file)));
    ExpectShortest(world, world);
  }
}

TEST(MeshShortest, AmongCrates) {
  const WorldPtr map = Must(LoadObj(Terraces(5)));
  std::mt19937 random(1);
  std::vector<Patch> crates;
  for (const Point& at : SomePointsOn(*map, 16, random))
    crates.push_back(
        {std::to_string(crates.size()), at - Point{0.5, 0, 0.5}, at + Point{0.5, 1, 0.5}});
  ExpectShortest(map, Must(map->Change({}, crates)));
}

TEST(MeshShortest, TakesTheNearerOfTwoGoalsOnOnePolygon) {
  const Path path = Find(Must(LoadObj(Yard(100).text())),
                         {.start = {38, 0, 10}, .goal = {39, 0, 10}, .other_goals = {{28, 0, 10}}});
  EXPECT_NEAR(path.cost, 1, 1e-4);
}

TEST(MeshShortest, ComesNearTheCheapestOverTerrain) {
  std::mt19937 random(3);
  std::string volumes;
  for (int i = 0; i < 9; ++i) {
    const uint32_t x = random() % 40;
    const uint32_t z = random() % 40;
    absl::StrAppendFormat(
        &volumes, R"(%s{"terrain":"%s","min":{"x":%d,"y":-1,"z":%d},"max":{"x":%d,"y":9,"z":%d}})",
        i == 0 ? "" : ",", i % 3 == 2 ? "road" : "mud", x, z, x + (i == 2 ? 40 : 3 + i % 3 * 4),
        z + (i == 2 ? 3 : 4 + i * 2));
  }
  LevelMaker level = Yard(50);
  level.Block(10, 20, 30, 22).Block(35, 5, 37, 25);
  const WorldPtr world = Must(LoadObj(
      level.text(),
      R"({"terrain": {"road": {"cost": 0.4}, "mud": {"cost": 4}}, "volumes": [)" + volumes + "]}"));
  const std::vector<Point> points = SomePointsOn(*world, 16, random);
  const auto costs = SampledGround(*world, {{"road", 0.4}, {"mud", 4}}, 0.3).CostsAmong(points);
  std::vector<double> shares;
  for (size_t a = 0; a < points.size(); ++a) {
    ASSERT_TRUE(a != 8 || world->BuildIndex({}).ok());
    for (size_t b = 0; b < points.size(); ++b) {
      if (a != b && costs[a][b] != kNoWay)
        shares.push_back(Find(world, {points[a], points[b]}).cost / costs[a][b]);
    }
  }
  ASSERT_GT(shares.size(), 100);
  EXPECT_GT(std::ranges::min(shares), 0.95);
  EXPECT_LT(std::ranges::max(shares), 1.05);
  EXPECT_LT(std::reduce(shares.begin(), shares.end()) / static_cast<double>(shares.size()), 1.005);
}

TEST(MeshShortest, StepsAsideOnToARoad) {
  LevelMaker level;
  level.Floor(0, 0, 24, 30).Material("road").Floor(0, 30, 24, 34);
  const WorldPtr world =
      Must(LoadObj(level.text(), R"({"terrain": {"ground": {"cost": 3}, "road": {}}})"));
  // On and off it at the critical angle.
  EXPECT_NEAR(Find(world, {{2, 0, 29}, {22, 0, 29}}).cost, 20 + 2 * std::sqrt(8), 0.05);
}

TEST(MeshShortest, ComesInRangeOverAWallAndNotRoundIt) {
  const WorldPtr world = Drawn({"............", "###########.", "............"});
  const Path path =
      Find(world, {.start = Mid(5, 0), .goal = Mid(0, 2), .range = GoalRange{0, 2.5}});
  EXPECT_NEAR(path.cost, std::hypot(3, 0.5), 0.02);
}

TEST(MeshShortest, TakesALinkOnlyWithItsWordsAndIfItsProfileDoes) {
  const WorldPtr world =
      Drawn({".#.", ".#.", "..."},
            R"({"profiles": {"monster": {"takes_links": false}}, "links": [{"id": "hatch",
      "from": {"x":0.5,"y":0,"z":0.5}, "to": {"x":2.5,"y":0,"z":0.5}, "cost": 1, "two_way": true, "needs": ["key"]}]})");
  for (const bool indexed : {false, true}) {
    ASSERT_TRUE(!indexed || world->BuildIndex({}).ok());
    PathQuery query{Mid(2, 0), Mid(0, 0)};
    EXPECT_THAT(Find(world, query).links, IsEmpty());
    query.has = {"lamp", "key"};
    const Path path = Find(world, query);
    EXPECT_THAT(path.links, ElementsAre(LinkUse{0, "hatch"}));
    EXPECT_FALSE(Must(world->CheckPath({path.points, path.links}, SharedWorkspace())).valid);
    query.profile = "monster";
    EXPECT_NEAR(Find(world, query).cost, 1 + 2 * std::hypot(0.5, 1.5), 1e-6);
  }
}

TEST(MeshIndex, IsSavedAndRestoredAndKeepsToItsBudget) {
  const auto load = [] {
    return Must(LoadObj(Terraces(1), R"({"profiles": {"ogre": {"radius": 1.2}, "elf": {}}})"));
  };
  const WorldPtr built = load();
  EXPECT_TRUE(absl::IsResourceExhausted(built->BuildIndex({.max_bytes = 5000})));
  EXPECT_TRUE(absl::IsCancelled(built->BuildIndex({.should_stop = [] { return true; }})));
  ASSERT_EQ(built->BuildIndex({}), absl::OkStatus());
  const std::string saved = Must(built->SaveIndex());
  const WorldPtr restored = load();
  EXPECT_TRUE(absl::IsDataLoss(restored->RestoreIndex(saved.substr(0, saved.size() - 1), {})));
  EXPECT_TRUE(absl::IsDataLoss(Balcony()->RestoreIndex(saved, {})));
  ASSERT_EQ(restored->RestoreIndex(saved, {}), absl::OkStatus());
  EXPECT_EQ(restored->IndexBytes(), built->IndexBytes());
  for (const char* profile : {"", "elf", "ogre"}) {
    const PathQuery query{
        .start = {48, 0, 3}, .goal = {25, 5, 42}, .solver = Solver::kIndex, .profile = profile};
    EXPECT_GT(Find(restored, query).points.size(), 3);
    EXPECT_EQ(Find(restored, query).points, Find(built, query).points);
  }
}

}  // namespace
}  // namespace jerboa::navmesh
