// Reach, Flee, Surround and GetCosts, held to FindPath.

#include "tests/solvers/navmesh/levels.h"
#include "tests/solvers/navmesh/references.h"

namespace jerboa::navmesh {
namespace {

constexpr double kWidth = 1.2;

// With a pond, and a free teleport from the yard to the deck.
WorldPtr Playground(uint32_t seed) {
  WorldPtr world = Must(LoadObj(Terraces(seed), R"({"terrain": {"water": {"cost": 3}},
      "volumes": [{"terrain": "water", "min": {"x":38,"y":-1,"z":3}, "max": {"x":44,"y":1,"z":12}}],
      "links": [{"id": "up", "from": {"x":46,"y":0,"z":8}, "to": {"x":25,"y":5,"z":41}, "cost": 0}]})"));
  EXPECT_TRUE(seed % 2 == 0 || world->BuildIndex({}).ok());
  return world;
}

double CostOrNone(const WorldPtr& world, const PathQuery& query) {
  const Path path = Find(world, query);
  return path.outcome == Outcome::kFound ? path.cost : -1;
}

Path Flee(const WorldPtr& world, const FleeQuery& query) {
  Path path;
  EXPECT_EQ(world->Flee(query, SharedWorkspace(), path), absl::OkStatus());
  EXPECT_TRUE(path.points.empty() ||
              Must(world->CheckPath({path.points, path.links}, SharedWorkspace())).valid);
  return path;
}

// Checks that the paths can be walked, and end a mover's width apart.
std::vector<Path> Surround(const WorldPtr& world, const SurroundQuery& query) {
  std::vector<Path> paths;
  EXPECT_EQ(world->Surround(query, SharedWorkspace(), paths), absl::OkStatus());
  for (size_t i = 0; i < paths.size(); ++i) {
    EXPECT_TRUE(Must(world->CheckPath({paths[i].points, paths[i].links}, SharedWorkspace())).valid);
    EXPECT_LT(InPlan(paths[i].points.at(0), query.movers[i]), 1e-3);
    for (size_t k = 0; k < i; ++k)
      EXPECT_GT(Apart(paths[i].points.back(), paths[k].points.back()), 0.99 * kWidth);
  }
  return paths;
}

TEST(MeshTactics, GetCostsAreThoseOfPaths) {
  for (uint32_t seed = 0; seed < 2; ++seed) {
    const WorldPtr world = Playground(seed);
    std::mt19937 random(seed);
    for (const double most : {0.0, 25.0}) {
      const CostsQuery query{.sources = SomePointsOn(*world, 4, random),
                             .targets = SomePointsOn(*world, 30, random),
                             .max_cost = most,
                             .avoid = {{.center = Point{25, 0, 10}, .radius = 3}}};
      std::vector<double> costs;
      ASSERT_EQ(world->GetCosts(query, SharedWorkspace(), costs), absl::OkStatus());
      for (size_t i = 0; i < costs.size(); ++i) {
        const double cost = CostOrNone(world, {.start = query.sources[i / 30],
                                               .goal = query.targets[i % 30],
                                               .max_cost = most,
                                               .avoid = query.avoid});
        ASSERT_NEAR(costs[i], cost, 0.01 * std::abs(cost) + 1e-3) << i;
      }
    }
  }
}

TEST(MeshTactics, ReachIsEveryPointOfALatticeThatCanBeAfforded) {
  for (uint32_t seed = 0; seed < 2; ++seed) {
    const WorldPtr world = Playground(seed);
    const ReachQuery query{{47, 0, 5}, 8};
    ReachResult reach;
    ASSERT_EQ(world->Reach(query, SharedWorkspace(), reach), absl::OkStatus());
    EXPECT_TRUE(std::ranges::is_sorted(reach.costs));
    EXPECT_LT(Apart(reach.points.at(0), query.start), 0.01);
    size_t expected = 0;
    for (const double y : {0, 5}) {
      Box{{-30, -3}, {1, 36}}.ForEach([&](Cell cell) {
        const Point at{47 + cell.x * kWidth, y, 5 + cell.y * kWidth};
        const Path path = Find(world, {.start = query.start, .goal = at, .max_cost = 8});
        if (path.outcome != Outcome::kFound || Apart(path.points.back(), at) > 0.21 ||
            InPlan(path.points.back(), at) > 1e-4)
          return;
        const auto listed = std::ranges::find_if(
            reach.points, [&](const Point& point) { return Apart(point, at) < 0.3; });
        ASSERT_NE(listed, reach.points.end());
        EXPECT_NEAR(reach.costs[listed - reach.points.begin()], path.cost, 1e-3);
        ++expected;
      });
    }
    EXPECT_EQ(reach.points.size(), expected);
    EXPECT_GT(std::ranges::count_if(reach.points, [](const Point& point) { return point.y > 4; }),
              20);
    EXPECT_LT(
        Apart(Must(world->RandomPoint({.center = {5, 0, 45}, .max_cost = 3}, SharedWorkspace()))
                  .point,
              {5, 0, 45}),
        3.01);
  }
  ReachResult reach;
  const WorldPtr vast = Must(LoadTiles(SaveAsRecastDemo(DrawTiles({".."}, 200))));
  EXPECT_TRUE(absl::IsResourceExhausted(vast->Reach({{9, 0, 9}, 1e30}, SharedWorkspace(), reach)));
}

TEST(MeshTactics, NoSafePointIsCheaperThanWhereFleeGoes) {
  const WorldPtr world = Playground(1);
  std::mt19937 random(9);
  const std::vector<Point> others = SomePointsOn(*world, 300, random);
  int fled = 0;
  for (const Point& start : SomePointsOn(*world, 25, random)) {
    const FleeQuery query{start, {start + Point{2, 0, 1}, start + Point{-1, 0, 4}}, 10};
    const auto is_safe = [&](const Point& at) {
      return std::min(Apart(at, query.threats[0]), Apart(at, query.threats[1])) >= 10;
    };
    const Path path = Flee(world, query);
    ASSERT_EQ(path.outcome, is_safe(path.points.back()) ? Outcome::kFound : Outcome::kPartial);
    fled += path.outcome == Outcome::kFound ? 1 : 0;
    for (const Point& other : others) {
      if (!is_safe(other) ||
          (path.outcome == Outcome::kFound && InPlan(start, other) > 14 && other.y < 4))
        continue;
      const double cost = CostOrNone(world, {start, other});
      ASSERT_TRUE(cost == -1 || (path.outcome == Outcome::kFound && path.cost < 1.02 * cost + 0.1));
    }
  }
  EXPECT_GT(fled, 15);
}

TEST(MeshTactics, FleeKeepsItsClearanceAndGoesAsFarAsItCan) {
  const WorldPtr yard = Must(LoadObj(Yard().text()));
  FleeQuery query{{20, 0, 20}, {{18, 0, 20}}, 10, 3};
  EXPECT_NEAR(Flee(yard, query).cost, 8, 0.02);
  query.max_cost = 5;
  const Path spent = Flee(yard, query);
  EXPECT_EQ(spent.outcome, Outcome::kPartial);
  EXPECT_LT(Apart(spent.points.back(), {25, 0, 20}), 0.02);

  const WorldPtr hall = Must(LoadObj(LevelMaker().Floor(0, 0, 40, 4).text()));
  FleeQuery cornered{{4, 0, 2}, {{7, 0, 2}}, 10};
  EXPECT_NEAR(Flee(hall, cornered).cost, 13, 0.1);
  cornered.clearance = 2;
  const Path cowering = Flee(hall, cornered);
  EXPECT_EQ(cowering.outcome, Outcome::kPartial);
  EXPECT_LT(cowering.points.back().x, 1);
  EXPECT_EQ(Flee(hall, {{4, 0, 2}, {{30, 0, 2}}, 10}).points.size(), 1);
  EXPECT_EQ(Flee(hall, {{4, 0, 99}, {{30, 0, 2}}, 10}).outcome, Outcome::kOutOfBounds);
}

TEST(MeshTactics, SurroundFillsTheRingAndThenQueues) {
  const WorldPtr yard = Must(LoadObj(Yard().text()));
  SurroundQuery query{.target = {20, 0, 20}, .range = {1, 1.5}};
  for (int i = 0; i < 10; ++i) query.movers.push_back({8.0 + i % 2, 0, 10.0 + 2 * i});
  const std::vector<Path> paths = Surround(yard, query);
  EXPECT_EQ(std::ranges::count(paths, Outcome::kFound, &Path::outcome), 7);
  for (size_t i = 0; i < paths.size(); ++i) {
    const double distance = Apart(paths[i].points.back(), query.target);
    EXPECT_NEAR(distance, paths[i].outcome == Outcome::kFound ? 1.49 : 1.5 + kWidth, 0.011);
    for (size_t k = 0; k < i; ++k) {
      if (paths[i].outcome != paths[k].outcome) continue;
      EXPECT_LT(paths[i].cost + paths[k].cost, Apart(query.movers[i], paths[k].points.back()) +
                                                   Apart(query.movers[k], paths[i].points.back()) +
                                                   1e-3);
    }
  }
}

TEST(MeshTactics, SurroundNeedsSightIfAskedAndGathersAtAChasm) {
  const WorldPtr walled = Must(LoadObj(Yard().Block(17, 15, 18, 25).text()));
  const SurroundQuery archers{{20, 1, 20}, {{10, 1, 19}, {10, 1, 21}, {27, 1, 20}}, {4, 8, true}};
  const std::vector<Path> paths = Surround(walled, archers);
  for (const Path& path : paths) {
    EXPECT_EQ(path.outcome, Outcome::kFound);
    EXPECT_TRUE(
        Must(walled->Raycast({path.points.back() + Point{0, 1, 0}, archers.target, RayMode::kSight},
                             SharedWorkspace()))
            .clear);
  }
  EXPECT_EQ(paths[2].cost, 0);

  const WorldPtr parted =
      Must(LoadObj(LevelMaker().Floor(0, 0, 20, 20).Floor(70, 0, 90, 20).text()));
  for (const Path& path :
       Surround(parted, {{80, 0, 10}, {{3, 0, 3}, {3, 0, 9}, {3, 0, 15}}, {0, 2}})) {
    EXPECT_EQ(path.outcome, Outcome::kPartial);
    EXPECT_LT(Apart(path.points.back(), {19.3, 0, 10}), 2.5);
  }
}

}  // namespace
}  // namespace jerboa::navmesh
