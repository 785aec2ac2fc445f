#pragma once

#include <span>

#include "client/npc/random.h"
#include "client/npc/types.h"
#include "client/npc/vec2.h"

// Steering behaviours, after Reynolds, "Steering Behaviors For Autonomous Characters" (1999).
//
// Each gives a force no larger than the body's `max_force`. `dt` is the fixed time step, in
// seconds, and is above 0. They use no arithmetic but + - * / and square roots, which round alike
// on every processor.

namespace jerboa::npc {

// The force that brings the body's velocity nearest to `velocity` in one step.
Vec2 MatchVelocity(const Body& body, Vec2 velocity, float dt);

// The highest speed, up to its limit, from which the body can stop within `distance`.
float StoppingSpeed(const Body& body, float distance, float dt);

// At full speed towards, or away from, a point.
Vec2 Seek(const Body& body, Vec2 target, float dt);
Vec2 Flee(const Body& body, Vec2 threat, float dt);

// Comes to rest on `target`, and does not pass it unless the body was already too fast to stop.
Vec2 Arrive(const Body& body, Vec2 target, float dt);

// Seeks, or flees, the place where the other will be, looking at most `horizon` seconds ahead.
Vec2 Pursue(const Body& body, const Body& quarry, float dt, float horizon = 2);
Vec2 Evade(const Body& body, const Body& threat, float dt, float horizon = 2);

// Strolls along a curve that bends at random. One for each NPC.
class Wander {
 public:
  // `agility` is the sharpest turn, in radians a second; `pace` is a share of the top speed.
  explicit Wander(uint64_t seed = 0, float agility = 2, float pace = 0.5F)
      : random_(seed), agility_(agility), pace_(pace) {}

  Vec2 Steer(const Body& body, float dt);

 private:
  Random random_;
  float agility_;
  float pace_;
  float turn_ = 0;  // In [-1, 1].
};

struct Obstacle {
  Vec2 center;
  float radius = 0;
};

// Swerves from the first obstacle that the body would hit within `horizon` seconds; zero if there
// is none. For the walls of a grid see WalkGrid.
Vec2 AvoidObstacles(const Body& body, std::span<const Obstacle> obstacles, float horizon = 1);

// The three rules of a flock. `neighbors` should leave out the body itself; none gives zero.
using Neighbors = std::span<const Body* const>;

// Away from each neighbour whose edge is within `gap` of the body's, harder the nearer it is.
// Bodies on the very same spot must be elements of one array, whose order says who goes which way.
Vec2 Separation(const Body& body, Neighbors neighbors, float gap = 0.5F);
// Towards the neighbours' mean velocity.
Vec2 Alignment(const Body& body, Neighbors neighbors, float dt);
// Towards the neighbours' centre.
Vec2 Cohesion(const Body& body, Neighbors neighbors, float dt);

// Combines forces within a body's `max_force`.
class Blend {
 public:
  explicit Blend(const Body& body) : limit_(body.max_force), left_(body.max_force) {}

  // By weight: adds to a sum that is clamped as a whole.
  Blend& Add(Vec2 force, float weight = 1) {
    weighted_ += force * weight;
    return *this;
  }

  // By priority: takes what it needs of the force that earlier calls have left. The weighted sum
  // comes last of all.
  Blend& Prioritize(Vec2 force);

  Vec2 force() const;

 private:
  float limit_;
  float left_;
  Vec2 prioritized_;
  Vec2 weighted_;
};

// Applies `force` for one step, within the body's limits of force and speed, on open ground.
void Advance(Body& body, Vec2 force, float dt);

}  // namespace jerboa::npc
