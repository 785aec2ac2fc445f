// Patches, avoided areas and bodies, which are as fine as their shapes.

#include "tests/solvers/navmesh/levels.h"
#include "tests/solvers/navmesh/references.h"

namespace jerboa::navmesh {
namespace {

constexpr double kRadius = 0.6;

WorldPtr OpenYard() {
  static const WorldPtr world = Must(LoadObj(Yard().text()));
  return world;
}

// The least of gap(Point) along a path.
double LeastAlong(const Path& path, auto gap) {
  double least = kNoWay;
  for (size_t i = 1; i < path.points.size(); ++i) {
    for (int k = 0; k <= 200; ++k)
      least = std::min(least, gap(Lerp(path.points[i - 1], path.points[i], k / 200.0)));
  }
  return least;
}

TEST(MeshBlots, ACrateIsAStepAside) {
  const BoundsOf<Point> crate{{19.5, 0, 19.5}, {20.5, 1, 20.5}};
  const WorldPtr world = Must(OpenYard()->Change({}, {{"crate", crate.min, crate.max}}));
  const Path path = Find(world, {{10, 0, 20}, {30, 0, 20}});
  EXPECT_NEAR(path.cost, 20.13, 0.02);
  EXPECT_NEAR(LeastAlong(path, [&](const Point& at) { return InPlan(at, crate.Clamp(at)); }),
              kRadius, 2e-3);
  EXPECT_LT(world->Bytes(), 20'000);
  EXPECT_EQ(Find(world, {{20, 0, 20}, {30, 0, 20}}).outcome, Outcome::kStartBlocked);
  EXPECT_NEAR(Find(world, {{20.7, 0, 20}, {30, 0, 20}}).points[0].x, 20.5 + kRadius, 1e-3);
  EXPECT_NEAR(Must(world->Raycast({{10, 0, 20}, {30, 0, 20}}, SharedWorkspace())).last.x,
              19.5 - kRadius, 0.01);
  EXPECT_EQ(Find(world, {{10, 0, 20}, {30, 0, 20}, Solver::kAStar}).outcome, Outcome::kFound);
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Point drawn = Must(world->RandomPoint({{18.5, 0, 20}, 3, seed}, SharedWorkspace())).point;
    EXPECT_GT(InPlan(drawn, crate.Clamp(drawn)), kRadius - 2e-3);
  }
}

TEST(MeshBlots, ACrateInTheDungeonCutsOnlyWhatABakeWithItCuts) {
  SKIP_WITHOUT_TEST_DATA();
  const std::string level = ReadWhole(TestData() / "navmesh/dungeon.obj");
  const WorldPtr map = Must(LoadObj(level));
  std::mt19937 random(2);
  const std::vector<Point> ends = SomePointsOn(*map, 30, random);
  int cut = 0;
  for (const Point& at : SomePointsOn(*map, 100, random)) {
    const Point low = at - Point{0.5, 0, 0.5};
    const WorldPtr patched = Must(map->Change({}, {{"crate", low, low + Point{1, 1, 1}}}));
    LevelMaker crate;
    const std::array<Point, 4> lid = {
        {low + Point{0, 1, 0}, low + Point{0, 1, 1}, low + Point{1, 1, 1}, low + Point{1, 1, 0}}};
    crate.Face({lid[0], lid[1], lid[2], lid[3]});
    for (size_t i = 0; i < 4; ++i)
      crate.Face({lid[(i + 1) % 4], lid[i], lid[i] - Point{0, 1.5, 0},
                  lid[(i + 1) % 4] - Point{0, 1.5, 0}});
    const WorldPtr baked = Must(LoadObj(level + "\n" + crate.text()));
    const auto is_in_crate = [&](const Point& end) {
      return BoundsOf<Point>{low - Point{0, 1, 0}, low + Point{1, 1, 1}}.Contains(end);
    };
    for (size_t i = 1; i < ends.size(); ++i) {
      const PathQuery query{ends[i - 1], ends[i]};
      if (is_in_crate(query.start) || is_in_crate(query.goal) ||
          Find(map, query).outcome != Outcome::kFound ||
          Find(patched, query).outcome == Outcome::kFound)
        continue;
      ++cut;
      EXPECT_NE(Find(baked, query).outcome, Outcome::kFound) << at.x << "," << at.y << "," << at.z;
    }
  }
  EXPECT_GT(cut, 0);  // Some stand in doorways.
}

TEST(MeshBlots, AGapLetsThroughOnlyAMoverThatFits) {
  for (const double gap : {1.15, 1.25}) {
    const WorldPtr world =
        Must(OpenYard()->Change({}, {{"a", Point{20, 0, -9}, Point{21, 2, 20}},
                                     {"b", Point{20, 0, 20 + gap}, Point{21, 2, 1e9}}}));
    EXPECT_EQ(Find(world, {{10, 0, 5}, {30, 0, 5}}).outcome,
              gap > 2 * kRadius ? Outcome::kFound : Outcome::kUnreachable);
  }
}

TEST(MeshBlots, OnlyWhatIsLeftCountsAfterManyChanges) {
  const WorldPtr map = Must(LoadObj(Terraces(2)));
  std::mt19937 random(4);
  const std::vector<Point> points = SomePointsOn(*map, 60, random);
  WorldPtr world = map;
  std::map<std::string, Patch> held;
  for (const Point& at : points) {
    const Patch crate{std::to_string(random() % 25), at - Point{0.5, 0, 0.5},
                      at + Point{0.5, 1, 0.5}};
    world = Must(world->Change({}, {held[crate.id] = crate}));
  }
  std::vector<Patch> last;
  last.reserve(held.size());
  for (const auto& [id, crate] : held) last.push_back(crate);
  const WorldPtr fresh = Must(map->Change({}, last));
  for (size_t i = 1; i < points.size(); ++i)
    EXPECT_NEAR(InPlan(Find(world, {points[i - 1], points[i]})),
                InPlan(Find(fresh, {points[i - 1], points[i]})), 0.01);
}

TEST(MeshBlots, WhatABoxTakesOfASlopeDoesNotDependOnOtherCuts) {
  const WorldPtr map = Balcony();
  const Patch beam{"beam", Point{26, 4.4, 3}, Point{33, 5, 4}};
  const Patch toll{.id = "toll", .min = Point{30, 0, 0}, .max = Point{30.5, 6, 8}, .cost = 2};
  const WorldPtr alone = Must(map->Change({}, {beam}));
  const WorldPtr later = Must(Must(map->Change({}, {toll}))->Change({}, {beam}));
  int blocked = 0;
  for (int x = 26; x <= 33; ++x) {
    const PathQuery query{{40, 0, 15}, {.x = x + 0.0, .y = (35 - x) / 2.0, .z = 3.5}};
    EXPECT_EQ(Find(later, query).outcome, Find(alone, query).outcome) << x;
    blocked += Find(alone, query).outcome == Outcome::kGoalBlocked ? 1 : 0;
  }
  EXPECT_GT(blocked, 0);
}

TEST(MeshBlots, AGoalAtTheRimOfAnAreaIsNotMovedIntoTheNext) {
  const WorldPtr map = Must(LoadObj(Yard(10).Floor(15, 0, 30, 10).text()));
  PathQuery query{.start = {5, 0, 5},
                  .goal = {22.3, 0, 5},
                  .avoid = {{.min = Point{20, 0, 2}, .max = Point{22, 1, 8}}}};
  EXPECT_EQ(Find(map, query).outcome, Outcome::kUnreachable);
  query.avoid.push_back({.min = Point{23.1, 0, 2}, .max = Point{26, 1, 8}});
  EXPECT_EQ(Find(map, query).outcome, Outcome::kGoalBlocked);
}

TEST(MeshBlots, CostsOfPatchesMultiplyAndOfAreasDoNot) {
  const Point low{20, 0, -1};
  const Point high{22, 1, 41};
  const PathQuery across{{10, 0, 20}, {30, 0, 20}};
  const double width = 2 + 2 * kRadius;
  const WorldPtr world =
      Must(OpenYard()->Change({}, {{.id = "a", .min = low, .max = high, .cost = 2},
                                   {.id = "b", .min = low, .max = high, .cost = 3}}));
  EXPECT_NEAR(Find(world, across).cost, 20 + 5 * width, 0.02);
  PathQuery query = across;
  query.avoid = {{.min = low, .max = high, .cost = 2}, {.min = low, .max = high, .cost = 3}};
  EXPECT_NEAR(Find(OpenYard(), query).cost, 20 + 2 * width, 0.02);
  EXPECT_NEAR(Find(world, query).cost, 20 + 17 * width, 0.05);
  EXPECT_NEAR(Find(OpenYard(), across).cost, 20, 1e-6);
}

TEST(MeshBlots, ADiscIsGoneRoundByItsTangents) {
  PathQuery query{.start = {10, 0, 20},
                  .goal = {30, 0, 20},
                  .avoid = {{.center = Point{20, 0, 20}, .radius = 3}}};
  const double radius = 3 + kRadius;
  const Path path = Find(OpenYard(), query);
  EXPECT_NEAR(path.cost, 2 * (std::sqrt(100 - radius * radius) + radius * std::asin(radius / 10)),
              0.06);
  EXPECT_GT(LeastAlong(path, [](const Point& at) { return InPlan(at, {20, 0, 20}); }),
            radius - 2e-3);
  query.clip_cost = 2;
  EXPECT_EQ(Find(OpenYard(), query).total_cost, path.cost);
  query.avoid[0].center->y = 9;
  EXPECT_NEAR(Find(OpenYard(), query).total_cost, 20, 1e-6);
  query.avoid[0].center = query.start;
  EXPECT_EQ(Find(OpenYard(), query).outcome, Outcome::kStartBlocked);
}

// Areas are cut only as ways meet them, and patches all at once.
TEST(MeshBlots, AvoidedBoxesAreAsPatches) {
  const WorldPtr map = Must(LoadObj(Terraces(3)));
  std::mt19937 random(5);
  int dearer = 0;
  for (int round = 0; round < 20; ++round) {
    ASSERT_TRUE(round != 10 || map->BuildIndex({}).ok());
    PathQuery query;
    std::vector<Patch> patches;
    for (const Point& at : SomePointsOn(*map, 25, random)) {
      const Point far =
          at + Point{static_cast<double>(random() % 5), 1, static_cast<double>(random() % 5)};
      patches.push_back({std::to_string(patches.size()), at, far});
      query.avoid.push_back({.min = at, .max = far});
    }
    const WorldPtr patched = Must(map->Change({}, patches));
    const std::vector<Point> points = SomePointsOn(*map, 12, random);
    for (size_t i = 1; i < points.size(); ++i) {
      query.start = points[i - 1];
      query.goal = points[i];
      const Path avoiding = Find(map, query);
      const Path expected = Find(patched, {query.start, query.goal});
      ASSERT_EQ(avoiding.outcome, expected.outcome) << round << " " << i;
      ASSERT_NEAR(InPlan(avoiding), InPlan(expected), 0.02) << round << " " << i;
      dearer += InPlan(avoiding) > InPlan(Find(map, {query.start, query.goal})) + 0.1 ? 1 : 0;
    }
  }
  EXPECT_GT(dearer, 30);
}

TEST(MeshBlots, AWayKeepsClearOfEveryBodyButItsOwn) {
  std::mt19937 random(6);
  std::vector<Point> bodies(120);
  for (Point& body : bodies)
    body = {2 + static_cast<double>(random() % 3600) / 100, 0,
            2 + static_cast<double>(random() % 3600) / 100};
  const Crowd crowd = Must(Crowd::Of(bodies, 0.4, 0));
  int found = 0;
  for (size_t i = 1; i < bodies.size(); ++i) {
    const Path path =
        Find(OpenYard(), {.start = bodies[i - 1], .goal = bodies[i], .crowd = &crowd});
    if (path.outcome != Outcome::kFound) continue;
    ++found;
    for (const Point& body : bodies) {
      if (std::min(InPlan(body, bodies[i - 1]), InPlan(body, bodies[i])) <= 1) continue;
      ASSERT_GT(LeastAlong(path, [&](const Point& at) { return InPlan(at, body); }),
                0.4 + kRadius - 3e-3);
    }
  }
  EXPECT_GT(found, 100);
}

TEST(MeshBlots, AreasKeepToTheWorkspacesCap) {
  PathQuery query{{1, 0, 1}, {39, 0, 39}};
  for (int i = 1; i < 200; ++i) {
    query.avoid.push_back({.min = Point{i / 5.0, 0, 0}, .max = Point{i / 5.0, 1, 40}, .cost = 2});
    query.avoid.push_back({.min = Point{0, 0, i / 5.0}, .max = Point{40, 1, i / 5.0}, .cost = 3});
  }
  Workspace small(1 << 20);
  Path path;
  EXPECT_TRUE(absl::IsResourceExhausted(OpenYard()->FindPath(query, small, path)));
  EXPECT_LT(small.Bytes(), 1 << 20);
}

}  // namespace
}  // namespace jerboa::navmesh
