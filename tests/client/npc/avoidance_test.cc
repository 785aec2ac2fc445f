#include "client/npc/avoidance.h"

#include <gmock/gmock.h>

#include "client/npc/steering.h"
#include "tests/client/npc/drawn_grid.h"

namespace jerboa::npc {
namespace {

float LeastGap(const std::vector<Body>& bodies) {
  float least = 1e9F;
  for (size_t i = 0; i < bodies.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      least = std::min(least, Distance(bodies[i].position, bodies[j].position) - bodies[i].radius -
                                  bodies[j].radius);
    }
  }
  return least;
}

std::vector<Vec2> Towards(const std::vector<Body>& bodies, const std::vector<Vec2>& goals) {
  std::vector<Vec2> forces(bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i) forces[i] = Arrive(bodies[i], goals[i], kDt);
  return forces;
}

TEST(Avoidance, ABodyAloneMovesAsWithout) {
  std::vector<Body> bodies = {{.position = {1, 1}}};
  Body plain = bodies[0];
  Avoidance avoidance;
  for (int tick = 0; tick < 20; ++tick) {
    const std::vector<Vec2> forces = Towards(bodies, {{30, 7}});
    avoidance.Advance(bodies, forces, kDt);
    Advance(plain, forces[0], kDt);
    ASSERT_LT(Distance(bodies[0].position, plain.position), 1e-3);
  }
}

TEST(Avoidance, BodiesOfAnySizesPassHeadOn) {
  for (const float radius : {0.1F, 0.4F, 3.0F}) {
    std::vector<Body> bodies = {{.position = {-10, 0}}, {.position = {10, 0}}};
    bodies[1].radius = radius;
    const std::vector<Vec2> goals = {{10, 0}, {-10, 0}};
    Avoidance avoidance;
    for (int tick = 0; tick < 300; ++tick) {
      avoidance.Advance(bodies, Towards(bodies, goals), kDt);
      ASSERT_GT(LeastGap(bodies), -0.01) << radius;
    }
    for (const size_t i : {0, 1}) EXPECT_LT(Distance(bodies[i].position, goals[i]), 0.2) << radius;
  }
}

TEST(Avoidance, BodiesSpawnedOnOnePointPartAndKeepOutOfWalls) {
  const WalkGrid room =
      DrawGrid({"########", "#......#", "#......#", "#......#", "#......#", "########"});
  std::vector<Body> bodies(8, {.position = {1.5F, 1.5F}});
  Avoidance avoidance;
  for (int tick = 0; tick < 200; ++tick) {
    avoidance.Advance(bodies, std::vector<Vec2>(bodies.size()), kDt, room);
    for (const Body& body : bodies) ASSERT_TRUE(room.IsFree(body.position));
  }
  EXPECT_GT(LeastGap(bodies), -0.1 * bodies[0].radius);
}

TEST(Avoidance, TheCrowdMayChangeBetweenTicks) {
  Avoidance avoidance;
  for (const int count : {0, 50, 3, 0, 7}) {
    std::vector<Body> bodies(count);
    for (int i = 0; i < count; ++i) bodies[i].position = {static_cast<float>(i) * 1e4F, 0};
    avoidance.Advance(bodies, std::vector<Vec2>(count, {0, 1}), kDt);
    for (const Body& body : bodies) EXPECT_GT(body.position.y, 0);
  }
}

}  // namespace
}  // namespace jerboa::npc
