// NearestWalkable and RandomPoint.

#include <cmath>
#include <map>
#include <utility>

#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa {
namespace {

double Between(const Point& a, const Point& b) { return std::hypot(a.x - b.x, a.y - b.y); }

// How often each cell is drawn.
std::map<std::pair<double, double>, int> Tally(const Scene& scene, RandomPointQuery query,
                                               uint64_t draws) {
  std::map<std::pair<double, double>, int> tally;
  for (query.seed = 0; query.seed < draws; ++query.seed) {
    const Point point = Ask(scene, &World::RandomPoint, query).point;
    ++tally[{point.x, point.y}];
  }
  return tally;
}

TEST(NearestWalkable, MeasuresFromThePointInWorldUnits) {
  const Scene scene = Draw({".###."}, R"({"cell_size":2,"origin":{"x":-10,"y":-10}})");
  const auto nearest = [&](double x, double radius) {
    return Ask(scene, &World::NearestWalkable, {{x, -9}, radius});
  };
  EXPECT_EQ(nearest(-5.1, 0).point, (Point{-9, -9}));
  EXPECT_EQ(nearest(-4.9, 0).point, (Point{-1, -9}));
  EXPECT_EQ(nearest(-4.9, 3.8).outcome, Outcome::kUnreachable);
  EXPECT_EQ(nearest(-9.9, 0.1).point, (Point{-9, -9}));
  EXPECT_EQ(nearest(500, 0).point, (Point{-1, -9}));
  EXPECT_EQ(nearest(500, 10).outcome, Outcome::kOutOfBounds);
  EXPECT_EQ(nearest(1e30, 0).outcome, Outcome::kOutOfBounds);
}

TEST(NearestWalkable, MatchesALookAtEveryCell) {
  OnVariedMaps(150, 40, [](VariedMap& map) {
    map.AddPatches(true);
    for (int i = 0; i < 10; ++i) {
      const Cell cell = map.AnyCell();
      const NearestQuery query{{cell.x * 1.0 - i % 3 * 4, cell.y * 1.0}, 1.0 * (i % 4)};
      double least = kNoWay;
      map.bounds().ForEach([&](Cell other) {
        if (map.rules.IsFree(other)) least = std::min(least, Between(AsPoint(other), query.point));
      });
      const PointResult result = Ask(map.scene, &World::NearestWalkable, query);
      ASSERT_EQ(result.outcome == Outcome::kFound,
                query.radius > 0 ? least <= query.radius : least != kNoWay);
      if (result.outcome != Outcome::kFound) continue;
      ASSERT_TRUE(map.rules.IsFree(AsCell(result.point)));
      ASSERT_DOUBLE_EQ(Between(result.point, query.point), least);
    }
  });
}

// Games store seeds, so these must not change with the platform or the release.
TEST(RandomPoint, OneSeedHasOneAnswer) {
  const Scene scene = Draw(Rows(100, std::string(100, '.')));
  // SplitMix64's published first outputs for seed 0 are 0.8833 and 0.4315 of its range.
  EXPECT_EQ(Ask(scene, &World::RandomPoint, {{50, 50}, 0, 0}).point, (Point{88, 43}));
}

TEST(RandomPoint, IsUniformWhereDartsMostlyMiss) {
  // A closet, and by a link another, in opposite corners of a map that is otherwise out of reach.
  Rows rows(150, std::string(150, '.'));
  rows[0][3] = rows[149][147] = '#';
  rows[1] = rows[148] = std::string(150, '#');
  const Scene scene =
      Draw(rows, R"({"links":[{"id":"t","from":{"x":0,"y":0},"to":{"x":149,"y":149}}]})");
  for (const auto& [centre, cells] : {std::pair(Point{1, 0}, 5), std::pair(Point{148, 149}, 2)}) {
    const auto tally = Tally(scene, {centre}, 400 * cells);
    EXPECT_EQ(tally.size(), cells);
    for (const auto& [cell, count] : tally) EXPECT_NEAR(count, 400, 70);
  }
}

TEST(RandomPoint, StaysWithinARadiusSmallerThanACell) {
  const Scene scene = Draw({".#"}, R"({"cell_size":10})");
  EXPECT_EQ(Ask(scene, &World::RandomPoint, {{1, 1}, 2}).point, (Point{1, 1}));
  EXPECT_EQ(Ask(scene, &World::RandomPoint, {{1, 1}, 1e300}).point, (Point{5, 5}));
  EXPECT_EQ(Ask(scene, &World::RandomPoint, {{11, 1}}).outcome, Outcome::kStartBlocked);
  EXPECT_EQ(Ask(scene, &World::RandomPoint, {{-1, 1}}).outcome, Outcome::kOutOfBounds);
}

TEST(RandomPoint, DrawsAllThatIsReachableWithinTheRadiusAndNothingElse) {
  OnVariedMaps(200, 24, [](VariedMap& map) {
    map.AddPatches(true);
    const Cell centre = map.FreeCell();
    if (!map.rules.IsFree(centre)) return;
    const RandomPointQuery query{AsPoint(centre), 2.5 * Pick(map.random, 4)};
    const std::vector<double> costs = map.rules.CostsFrom(centre);
    std::vector<Cell> cells;
    map.bounds().ForEach([&](Cell cell) {
      const bool near = query.radius == 0 || Between(AsPoint(cell), query.center) <= query.radius;
      if (near && costs[map.rules.IndexOf(cell)] != kNoWay) cells.push_back(cell);
    });
    const auto tally = Tally(map.scene, query, 20 * cells.size());
    ASSERT_EQ(tally.size(), cells.size());
    for (const Cell cell : cells) ASSERT_TRUE(tally.contains({cell.x, cell.y}));
  });
}

}  // namespace
}  // namespace jerboa
