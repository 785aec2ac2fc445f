#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "client/npc/flow_field.h"
#include "client/npc/path_follower.h"
#include "client/npc/spatial_grid.h"
#include "client/npc/steering.h"
#include "tests/client/npc/drawn_grid.h"

namespace jerboa::npc {
namespace {

// Runs a flock in which `rule(body, neighbors)` steers each body.
template <typename Rule>
void Flock(std::vector<Body>& bodies, int ticks, float sight, Rule rule) {
  SpatialGrid grid(sight);
  std::vector<Vec2> forces(bodies.size());
  for (int tick = 0; tick < ticks; ++tick) {
    grid.Build(bodies);
    for (size_t i = 0; i < bodies.size(); ++i) {
      std::array<const Body*, 8> room;
      forces[i] = rule(bodies[i], grid.Nearest(bodies[i].position, sight, room, &bodies[i]));
    }
    for (size_t i = 0; i < bodies.size(); ++i) Advance(bodies[i], forces[i], kDt);
  }
}

TEST(Steering, ArriveStopsOnTheTargetWithoutOvershooting) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const float dt = std::array{1.0F / 60, 0.1F, 0.5F}[trial % 3];
    Body body{.max_speed = 1.0F + random.Below(20), .max_force = 1.0F + random.Below(60)};
    const Vec2 target = random.InDisc() * (trial % 2 == 0 ? 30.0F : 0.5F);
    for (float time = 0; time < 45; time += dt) {
      Advance(body, Arrive(body, target, dt), dt);
      ASSERT_LE(Dot(body.position - target, Normalized(target)), 1e-4) << trial;
    }
    EXPECT_LT(Distance(body.position, target), 1e-3) << trial;
    EXPECT_LT(Length(body.velocity), 1e-2) << trial;
  }
}

TEST(Steering, SeekAndFleeKeepWithinForceAndSpeed) {
  Body seeker{.max_speed = 3, .max_force = 5};
  Body fleer = seeker;
  for (int tick = 0; tick < 30; ++tick) {
    const Vec2 before = seeker.velocity;
    Advance(seeker, Seek(seeker, {30, 40}, kDt) * (tick < 3 ? 100 : 1), kDt);
    Advance(fleer, Flee(fleer, {30, 40}, kDt), kDt);
    EXPECT_LE(Distance(seeker.velocity, before), 0.5001);
    EXPECT_LE(Length(seeker.velocity), 3.0001);
  }
  EXPECT_LT(Distance(seeker.velocity, {1.8F, 2.4F}), 1e-3);
  EXPECT_LT(Distance(fleer.velocity, {-1.8F, -2.4F}), 1e-3);
}

TEST(Steering, PursuitCatchesACrossingQuarrySoonerThanSeeking) {
  const auto ticks_to_catch = [](bool foresee) {
    Body hunter{.max_speed = 5};
    Body quarry{.position = {0, 15}, .velocity = {4, 0}};
    int ticks = 0;
    for (; ticks < 500 && Distance(hunter.position, quarry.position) > 0.6F; ++ticks) {
      Advance(hunter, foresee ? Pursue(hunter, quarry, kDt) : Seek(hunter, quarry.position, kDt),
              kDt);
      Advance(quarry, {}, kDt);
    }
    return ticks;
  };
  EXPECT_LT(ticks_to_catch(true), ticks_to_catch(false) * 0.8);
}

TEST(Steering, AFastThreatHeadOnIsNeitherRunAtNorAwayFromByMistake) {
  const Body self;
  const Body charging{.position = {4, 0}, .velocity = {-10, 0}};
  EXPECT_LT(Evade(self, charging, kDt).x, 0);
  EXPECT_GT(Pursue(self, charging, kDt).x, 0);
  const Body crossing{.position = {4, 0}, .velocity = {0, 4}};
  EXPECT_LT(Evade(self, crossing, kDt).y, 0);
}

TEST(Steering, WanderIsSmoothAndTheSameForTheSameSeed) {
  const auto trail = [](uint64_t seed) {
    Body body;
    Wander wander(seed);
    std::vector<Vec2> points;
    for (int tick = 0; tick < 300; ++tick) {
      const Vec2 before = Normalized(body.velocity);
      Advance(body, wander.Steer(body, kDt), kDt);
      EXPECT_TRUE(tick == 0 || Dot(before, Normalized(body.velocity)) > 0.97F);
      points.push_back(body.position);
    }
    EXPECT_NEAR(Length(body.velocity), 2, 1e-3);
    return points;
  };
  EXPECT_EQ(trail(7), trail(7));
  EXPECT_NE(trail(7), trail(8));
}

TEST(Steering, AvoidanceGoesRoundAnObstacleDeadAhead) {
  const Obstacle rocks[] = {{{10, 0}, 2}, {{18, 1}, 1}};
  Body body;
  for (int tick = 0; tick < 150; ++tick) {
    Blend blend(body);
    blend.Prioritize(AvoidObstacles(body, rocks)).Add(Arrive(body, {25, 0}, kDt));
    Advance(body, blend.force(), kDt);
    for (const Obstacle& rock : rocks) ASSERT_GT(Distance(body.position, rock.center), rock.radius);
  }
  EXPECT_LT(Distance(body.position, {25, 0}), 0.01);
}

TEST(Steering, SeparationPartsEvenBodiesOnOneSpot) {
  std::vector<Body> bodies(30);
  Flock(bodies, 100, 2, [](const Body& body, Neighbors near) {
    return Blend(body).Add(Separation(body, near)).Add(MatchVelocity(body, {}, kDt), 0.5F).force();
  });
  for (size_t i = 0; i < bodies.size(); ++i) {
    for (size_t j = 0; j < i; ++j) EXPECT_GT(Distance(bodies[i].position, bodies[j].position), 0.8);
    EXPECT_LT(Length(bodies[i].position), 10);
  }
}

TEST(Steering, AlignmentAgreesOnAHeadingAndCohesionGathers) {
  Random random(3);
  std::vector<Body> start(9);
  for (Body& body : start) body = {random.InDisc() * 8, random.InDisc() * 4};
  std::vector<Body> aligned = start;
  Flock(aligned, 30, 50, [](const Body& b, Neighbors near) { return Alignment(b, near, kDt); });
  std::vector<Body> gathered = start;
  Flock(gathered, 60, 50, [](const Body& b, Neighbors near) { return Cohesion(b, near, kDt); });
  for (size_t i = 1; i < start.size(); ++i) {
    EXPECT_LT(Distance(aligned[i].velocity, aligned[0].velocity), 0.01);
    EXPECT_LT(Distance(gathered[i].position, gathered[0].position), 0.5);
  }
}

TEST(Blend, PriorityIsServedFirstAndWeightsShareTheRest) {
  const Body body{.max_force = 10};
  EXPECT_EQ(Blend(body).Add({2, 0}, 2).Add({0, 6}, 0.5F).force(), (Vec2{4, 3}));
  EXPECT_EQ(Blend(body).Add({0, 40}).Prioritize({6, 0}).force(), (Vec2{6, 4}));
  EXPECT_EQ(Blend(body).Prioritize({20, 0}).Prioritize({0, 5}).force(), (Vec2{10, 0}));
}

TEST(SpatialGrid, AgreesWithLookingAtEveryBody) {
  Random random(4);
  SpatialGrid grid(3);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Body> bodies(1 + random.Below(200));
    for (Body& body : bodies) {  // Whole numbers, so that there are ties.
      body.position = {random.Below(120) - 60.0F, random.Below(20) - 10.0F};
    }
    grid.Build(bodies);
    const Vec2 center = bodies[0].position;
    const float radius = trial % 10 == 0 ? INFINITY : static_cast<float>(random.Below(40));
    const auto away = [&](const Body* body) { return LengthSquared(body->position - center); };
    std::vector<const Body*> expected;
    for (size_t i = 1; i < bodies.size(); ++i) {
      if (away(&bodies[i]) <= radius * radius) expected.push_back(&bodies[i]);
    }
    std::ranges::sort(expected, {}, [&](const Body* body) { return std::pair(away(body), body); });
    std::vector<const Body*> found(1 + random.Below(30));
    expected.resize(std::min(expected.size(), found.size()));
    found.resize(grid.Nearest(center, radius, found, bodies.data()).size());
    ASSERT_EQ(found, expected) << trial;
  }
}

TEST(WalkGrid, NoMoveCrossesAWallOrADiagonalSeam) {
  const WalkGrid grid = DrawGrid({"...#",  //
                                  "..#.",  //
                                  ".#..",  //
                                  "#..."});
  Random random(5);
  Vec2 at{0.5F, 0.5F};
  for (int move = 0; move < 20000; ++move) {
    at = grid.Slide(at, random.InDisc() * std::array{0.5F, 9.0F, 1e30F}[move % 3]);
    ASSERT_TRUE(grid.IsFree(at));
    ASSERT_LT(std::floor(at.x) + std::floor(at.y), 3);
  }
  EXPECT_EQ(grid.Slide(at, {NAN, 1}), at);
  EXPECT_FALSE(grid.IsFree(Vec2{-0.5F, 0.5F}));
}

TEST(WalkGrid, ABodySlidesAlongAWallOrSteersClearOfIt) {
  const WalkGrid grid = DrawGrid({"........", "########"});
  Body body{.position = {0.5F, 0.5F}, .velocity = {2, 2}};
  EXPECT_EQ(grid.AvoidWalls(body), (Vec2{0, -body.max_force}));
  for (int tick = 0; tick < 10; ++tick) grid.Advance(body, {}, kDt);
  EXPECT_NEAR(body.position.x, 2.5, 1e-4);
  EXPECT_EQ(body.velocity, (Vec2{2, 0}));
  EXPECT_EQ(grid.AvoidWalls(body), Vec2{});
  EXPECT_FALSE(WalkGrid::Create({9, 1}, "x").ok());
}

TEST(PathFollower, WalksAHairpinOneCellWideAndStopsAtItsEnd) {
  const WalkGrid grid = DrawGrid({"......",  //
                                  "#####.",  //
                                  "......"});
  for (const float speed : {1.0F, 4.0F, 8.0F}) {
    PathFollower follower;
    follower.Follow({{{0.5F, 0.5F}, {5.5F, 0.5F}, {5.5F, 0.5F}, {5.5F, 2.5F}, {0.5F, 2.5F}}});
    Body body{.position = {0.5F, 0.9F}, .max_speed = speed};
    EXPECT_NEAR(follower.Remaining(body.position), 12, 0.2);
    for (float time = 0; time < 12 / speed + 1.5F; time += kDt) {
      grid.Advance(body, follower.Steer(body, kDt), kDt);
    }
    EXPECT_LT(Distance(body.position, {0.5F, 2.5F}), 0.01) << speed;
  }
}

TEST(PathFollower, DoesNotTurnBackToTheStartOfAPathThatCameLate) {
  PathFollower follower;
  follower.Follow({{{0, 0}, {1, 0}, {2, 1}, {3, 1}, {4, 2}, {20, 2}}});
  EXPECT_GT(follower.Steer({.position = {5, 2}}, kDt).x, 0);
}

TEST(PathFollower, WaitsAtALinkForTheGame) {
  PathFollower follower;
  follower.Follow({{{0, 0}, {3, 0}, {50, 0}, {50, 3}}, {{1, "portal"}}});
  Body body;
  const auto walk = [&] {
    for (int tick = 0; tick < 40; ++tick) Advance(body, follower.Steer(body, kDt), kDt);
  };
  walk();
  EXPECT_LT(Distance(body.position, {3, 0}), 0.01);
  ASSERT_NE(follower.link(), nullptr);
  EXPECT_EQ(follower.link()->id, "portal");
  body.position = follower.FinishLink();
  EXPECT_EQ(body.position, (Vec2{50, 0}));
  walk();
  EXPECT_LT(Distance(body.position, {50, 3}), 0.01);
  EXPECT_EQ(follower.link(), nullptr);
}

TEST(FlowField, LeadsRoundAWallToItsGoal) {
  const WalkGrid grid = DrawGrid({"...", "##.", "..."});
  const auto field = FlowField::Create(grid.frame(), {1, 1, 3, 0, 0, 3, 9, 5, 5});
  ASSERT_TRUE(field.ok());
  Body body{.position = {0.2F, 0.7F}};
  for (int tick = 0; tick < 40; ++tick) grid.Advance(body, field->Steer(body, kDt), kDt);
  EXPECT_TRUE(field->AtGoal(body.position));
  EXPECT_EQ(body.velocity, Vec2{});
  EXPECT_FALSE(field->Covers({0.5F, 1.5F}));
  EXPECT_FALSE(FlowField::Create(grid.frame(), "short").ok());
}

TEST(FlowField, NamesTheLinkOfACell) {
  const auto field = FlowField::Create({3, 1, 2, {-10, -10}}, {10, 9, 10},
                                       {{{-5, -9}, {}, "east"}, {{-9, -9}, {}, "west"}});
  ASSERT_TRUE(field.ok());
  EXPECT_EQ(field->LinkAt({-9.9F, -8.1F})->id, "west");
  EXPECT_EQ(field->LinkAt({-4.5F, -9})->id, "east");
  EXPECT_EQ(field->LinkAt({-7, -9}), nullptr);
}

}  // namespace
}  // namespace jerboa::npc
