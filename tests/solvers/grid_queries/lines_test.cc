// Raycast, CheckPath and Slide.

#include <cmath>

#include "solvers/world/grid/grid_world.h"
#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa {
namespace {

constexpr char kWorldUnits[] = R"({"cell_size":2,"origin":{"x":-10,"y":-10}})";

RayResult Cast(const Scene& scene, Cell from, Cell to, RayMode mode = RayMode::kWalk) {
  return Ask(scene, &World::Raycast, {AsPoint(from), AsPoint(to), mode});
}

SlideResult SlideTo(const Scene& scene, const Point& from, const Point& to) {
  return Ask(scene, &World::Slide, {from, to});
}

TEST(Raycast, SightIsTheSameBothWays) {
  for (const Rows& rows : Symmetries({"S#.", "..G"})) {
    const Scene scene = Draw(rows);
    EXPECT_FALSE(Cast(scene, scene.start, scene.goal, RayMode::kSight).clear);
    EXPECT_FALSE(Cast(scene, scene.goal, scene.start, RayMode::kSight).clear);
  }
}

TEST(Raycast, SightIsNotWalking) {
  const char* const settings =
      R"({"terrain":{"~":{"blocked":true,"opaque":false},"*":{"opaque":true}}})";
  for (const bool water : {true, false}) {
    for (const Rows& rows : Symmetries({water ? "S~G" : "S*G"})) {
      const Scene scene = Draw(rows, settings);
      const RayResult seen = Cast(scene, scene.start, scene.goal, RayMode::kSight);
      const RayResult walked = Cast(scene, scene.start, scene.goal);
      EXPECT_EQ(seen.clear, water);
      EXPECT_EQ(walked.clear, !water);
      EXPECT_EQ((water ? walked : seen).last, AsPoint(scene.start));
    }
  }
}

TEST(Raycast, EndsMayBeBlockedOrFarAway) {
  const Scene scene = Draw({".........", ".........", ".........", ".........", "#........"});
  EXPECT_EQ(Cast(scene, {0, 4}, {3, 4}).last, (Point{0, 4}));
  EXPECT_FALSE(Cast(scene, {0, 4}, {0, 4}).clear);
  EXPECT_EQ(Cast(scene, {3, 4}, {0, 4}).last, (Point{1, 4}));
  EXPECT_EQ(Ask(scene, &World::Raycast, {{-1e30, 0}, {0, 0}}).last, (Point{-1e30, 0}));
  for (const RayMode mode : {RayMode::kWalk, RayMode::kSight}) {
    const RayResult far = Ask(scene, &World::Raycast, {{0, 0}, {4e300, 1e300}, mode});
    EXPECT_FALSE(far.clear);
    EXPECT_EQ(far.last, (Point{8, 2}));
  }
}

TEST(Raycast, IsSymmetricAndAgreesWithTheReference) {
  OnVariedMaps(100, 30, [](VariedMap& map) {
    map.AddPatches(true);
    const Profile& mover = map.scene.data.profiles[0];
    for (int i = 0; i < 60; ++i) {
      const Cell a = map.FreeCell();
      const Cell b = map.AnyCell();
      for (const RayMode mode : {RayMode::kWalk, RayMode::kSight}) {
        ASSERT_EQ(Cast(map.scene, a, b, mode).clear, Cast(map.scene, b, a, mode).clear);
      }
      const RayResult ray = Cast(map.scene, a, b);
      ASSERT_EQ(map.rules.IsFree(AsCell(ray.last)), map.rules.IsFree(a));
      if (map.rules.HasClearance(a, b) || mover.corners == CornerRule::kBothFree) {
        ASSERT_EQ(ray.clear, map.rules.HasClearance(a, b));
      }
      // A slide goes wherever a ray does.
      if (ray.clear) {
        ASSERT_EQ(SlideTo(map.scene, AsPoint(a), AsPoint(b)).outcome, Outcome::kFound);
      }
    }
  });
}

TEST(CheckPath, SaysWhereAPathFails) {
  const Scene scene = Draw({".....", "####.", "....."});
  const CheckPathQuery query{{{0, 0}, {4, 0}, {4, 2}, {0, 2}}};
  EXPECT_TRUE(Ask(scene, &World::CheckPath, query).valid);
  const CheckPathResult shut =
      Ask(scene.With({Wall("door", {1, 2}, {1, 2})}), &World::CheckPath, query);
  EXPECT_FALSE(shut.valid);
  EXPECT_EQ(shut.failed_segment, 2);
  EXPECT_EQ(shut.last, (Point{2, 2}));
  EXPECT_FALSE(Ask(scene, &World::CheckPath, {{{0, 1}}}).valid);
  EXPECT_FALSE(Ask(scene, &World::CheckPath, {{{3, 0}, {4, 1}}}).valid) << "cuts a corner";
  EXPECT_EQ(Ask(scene, &World::CheckPath, {{{0, 0}, {1e30, 0}}}).last, (Point{4, 0}));
}

TEST(CheckPath, TakesALinkOnlyAsItIs) {
  const Scene scene =
      Draw({".#.."}, R"({"links":[{"id":"drop","from":{"x":0,"y":0},"to":{"x":2,"y":0}}]})");
  const auto holds = [](const Scene& in, double from, double to, const char* id) {
    return Ask(in, &World::CheckPath, {{{from, 0}, {to, 0}}, {{0, id}}}).valid;
  };
  EXPECT_TRUE(holds(scene, 0, 2, "drop"));
  EXPECT_FALSE(holds(scene, 2, 0, "drop"));
  EXPECT_FALSE(holds(scene, 0, 3, "drop"));
  EXPECT_FALSE(holds(scene, 0, 2, "lift"));
  EXPECT_FALSE(holds(scene.With({Wall("rock", {2, 0}, {2, 0})}), 0, 2, "drop"));
}

TEST(CheckPath, AcceptsEveryPathUntilOneOfItsPointsIsWalled) {
  OnVariedMaps(200, 50, [](VariedMap& map) {
    const Cell start = map.FreeCell();
    const Cell goal = map.FreeCell();
    for (const Shape shape : {Shape::kCorners, Shape::kCells, Shape::kSmooth}) {
      const Path path = map.scene.Find(start, goal, {.shape = shape, .allow_partial = true});
      if (path.points.size() < 2) continue;
      const CheckPathQuery query{path.points, path.links};
      ASSERT_TRUE(Ask(map.scene, &World::CheckPath, query).valid);
      const uint32_t walled = 1 + Pick(map.random, path.points.size() - 1);
      const Cell rock = AsCell(path.points[walled]);
      const CheckPathResult result =
          Ask(map.scene.With({Wall("rock", rock, rock)}), &World::CheckPath, query);
      ASSERT_FALSE(result.valid);
      ASSERT_LT(result.failed_segment, walled);
    }
  });
}

TEST(Slide, RunsAlongAWall) {
  for (const Rows& rows : Symmetries({"S..#..", "...#..", "...#..", "..e#.G", "...#.."})) {
    const Scene scene = Draw(rows, R"({"terrain":{"e":{}}})");
    const SlideResult slide = SlideTo(scene, AsPoint(scene.start), AsPoint(scene.goal));
    EXPECT_EQ(slide.outcome, Outcome::kPartial);
    EXPECT_EQ(rows[AsCell(slide.end).y][AsCell(slide.end).x], 'e');
  }
}

TEST(Slide, PassesBetweenDiagonalWallsOnlyIfTheMoverMay) {
  for (const Rows& rows : Symmetries({"S#", "#G"})) {
    const Scene scene = Draw(rows, R"({"profiles":{"rat":{"corner_rule":"always"}}})");
    SlideQuery query{AsPoint(scene.start), AsPoint(scene.goal)};
    EXPECT_EQ(Ask(scene, &World::Slide, query).end, query.start);
    query.profile = "rat";
    EXPECT_EQ(Ask(scene, &World::Slide, query).outcome, Outcome::kFound);
  }
}

TEST(Slide, KeepsFractionsInWorldUnits) {
  const Scene scene = Draw({"..#", "..#", "..#"}, kWorldUnits);
  EXPECT_EQ(SlideTo(scene, {-9.7, -9.1}, {-6.25, -5.5}).end, (Point{-6.25, -5.5}));
  for (const double far : {-3.0, 1e30, 1e308}) {
    const SlideResult slide = SlideTo(scene, {-9.7, -9.1}, {far, -5.5});
    EXPECT_EQ(slide.outcome, Outcome::kPartial);
    EXPECT_NEAR(slide.end.x, -6.005, 0.0049);
    EXPECT_EQ(slide.end.y, -5.5);
  }
  EXPECT_EQ(SlideTo(scene, {-5, -9}, {-9, -9}).outcome, Outcome::kStartBlocked);
  EXPECT_EQ(SlideTo(scene, {-10.5, -9}, {-9, -9}).outcome, Outcome::kOutOfBounds);
}

// Each slide starts where the last ended, rounded to floats as the API does, far from the origin.
TEST(Slide, NeverEntersAWallOrGainsGround) {
  OnVariedMaps(150, 25, [](VariedMap& map) {
    const GridFrame frame{0.3, {-20'000.1, 7}};
    GridData data = map.scene.data;
    data.links.clear();
    const Reference rules(data);
    data.frame = frame;
    map.scene.world = MakeGridWorld(data);
    const auto cell_of = [&](const Point& at) {
      return AsCell({std::floor((at.x - frame.origin.x) / frame.cell_size),
                     std::floor((at.y - frame.origin.y) / frame.cell_size)});
    };
    const auto rounded = [](double x, double y) {
      // Read back from memory, or the compiler may keep the precision.
      const volatile float narrow[] = {static_cast<float>(x), static_cast<float>(y)};
      return Point{narrow[0], narrow[1]};
    };
    const Cell home = map.FreeCell();
    if (!rules.IsFree(home)) return;
    const std::vector<double> costs = rules.CostsFrom(home);
    Point at = rounded(frame.origin.x + (home.x + 0.5) * frame.cell_size,
                       frame.origin.y + (home.y + 0.5) * frame.cell_size);
    for (int i = 0; i < 200; ++i) {
      const Point by{(Pick(map.random, 41) - 20) * 0.05, (Pick(map.random, 41) - 20) * 0.05};
      const Point goal = rounded(at.x + by.x, at.y + by.y);
      const SlideResult slide = SlideTo(map.scene, at, goal);
      ASSERT_TRUE(slide.end.x >= std::min(at.x, goal.x) && slide.end.x <= std::max(at.x, goal.x));
      ASSERT_TRUE(slide.end.y >= std::min(at.y, goal.y) && slide.end.y <= std::max(at.y, goal.y));
      ASSERT_EQ(slide.outcome == Outcome::kFound, slide.end == goal);
      at = rounded(slide.end.x, slide.end.y);
      ASSERT_TRUE(rules.IsFree(cell_of(at)));
      ASSERT_NE(costs[rules.IndexOf(cell_of(at))], kNoWay);
    }
  });
}

}  // namespace
}  // namespace jerboa
