#include "client/npc/steering.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace jerboa::npc {
namespace {

// Braking plans on this share of the force, which leaves 0.6 of it for turning at the same time.
constexpr float kBrakingShare = 0.8F;

Vec2 Foresee(const Body& body, const Body& other, float horizon) {
  const float distance = Distance(body.position, other.position);
  const float time = distance < body.max_speed * horizon ? distance / body.max_speed : horizon;
  return other.position + other.velocity * time;
}

}  // namespace

Vec2 MatchVelocity(const Body& body, Vec2 velocity, float dt) {
  return Clamped((velocity - body.velocity) / dt, body.max_force);
}

float StoppingSpeed(const Body& body, float distance, float dt) {
  // Exact for whole steps, where the continuous sqrt(2 a d) overshoots: from speed v, losing `loss`
  // a step for n more steps, the body covers dt * ((n + 1) v - loss * n (n + 1) / 2).
  const float loss = kBrakingShare * body.max_force * dt;
  if (!(loss > 0) || !(distance > 0)) return 0;
  const float steps = std::floor((std::sqrt(1 + 8 * distance / (loss * dt)) - 1) / 2);
  return std::min(body.max_speed, distance / (dt * (steps + 1)) + loss * steps / 2);
}

Vec2 Seek(const Body& body, Vec2 target, float dt) {
  return MatchVelocity(body, Normalized(target - body.position) * body.max_speed, dt);
}

Vec2 Flee(const Body& body, Vec2 threat, float dt) {
  const Vec2 away = body.position == threat ? Vec2{1, 0} : Normalized(body.position - threat);
  return MatchVelocity(body, away * body.max_speed, dt);
}

Vec2 Arrive(const Body& body, Vec2 target, float dt) {
  const Vec2 offset = target - body.position;
  return MatchVelocity(body, Normalized(offset) * StoppingSpeed(body, Length(offset), dt), dt);
}

Vec2 Pursue(const Body& body, const Body& quarry, float dt, float horizon) {
  // The foreseen place of a quarry that comes head on can lie behind the pursuer.
  const Vec2 foreseen = Foresee(body, quarry, horizon);
  const bool passed = Dot(foreseen - body.position, quarry.position - body.position) <= 0;
  return Seek(body, passed ? quarry.position : foreseen, dt);
}

Vec2 Evade(const Body& body, const Body& threat, float dt, float horizon) {
  // Fleeing a place beyond oneself would be running at the threat.
  const Vec2 foreseen = Foresee(body, threat, horizon);
  const bool passed = Dot(foreseen - body.position, threat.position - body.position) <= 0;
  return Flee(body, passed ? threat.position : foreseen, dt);
}

Vec2 Wander::Steer(const Body& body, float dt) {
  // A random walk spreads with the root of time, so this bends alike at any step.
  turn_ = std::clamp(turn_ + random_.Signed() * 2 * std::sqrt(dt), -1.0F, 1.0F);
  const float speed = body.max_speed * pace_;
  const bool at_rest = Length(body.velocity) < speed * 1e-3F;
  const Vec2 heading = Normalized(at_rest ? random_.InDisc() : body.velocity);
  const Vec2 bent = heading + Perpendicular(heading) * (turn_ * agility_ * dt);
  return MatchVelocity(body, Normalized(bent) * speed, dt);
}

Vec2 AvoidObstacles(const Body& body, std::span<const Obstacle> obstacles, float horizon) {
  const Vec2 heading = Normalized(body.velocity);
  const Vec2 side = Perpendicular(heading);
  float nearest = Length(body.velocity) * horizon;
  Vec2 away;
  for (const Obstacle& obstacle : obstacles) {
    const Vec2 offset = obstacle.center - body.position;
    const float reach = obstacle.radius + body.radius;
    if (LengthSquared(offset) < reach * reach) {
      return (offset == Vec2{} ? Vec2{1, 0} : -Normalized(offset)) * body.max_force;
    }
    const float ahead = Dot(offset, heading);
    const float across = Dot(offset, side);
    if (ahead <= 0 || std::abs(across) >= reach) continue;
    const float hit = ahead - std::sqrt(reach * reach - across * across);
    if (hit < nearest) {
      nearest = hit;
      away = across > 0 ? -side : side;
    }
  }
  return away * body.max_force;
}

Vec2 Separation(const Body& body, Neighbors neighbors, float gap) {
  Vec2 push;
  for (const Body* other : neighbors) {
    const Vec2 offset = body.position - other->position;
    const float reach = body.radius + other->radius + gap;
    const float distance = Length(offset);
    if (distance >= reach || other == &body) continue;
    if (distance > 0) {
      push += offset * (1 / distance - 1 / reach);
    } else {
      // Opposite for the two of a pair, and different for each pair, or a stack would part in a
      // row.
      const bool first = std::less<>()(&body, other);
      const Vec2 way = Normalized(Random(first ? other - &body : &body - other).InDisc());
      push += first ? way : -way;
    }
  }
  return Clamped(push, 1) * body.max_force;
}

Vec2 Alignment(const Body& body, Neighbors neighbors, float dt) {
  if (neighbors.empty()) return {};
  Vec2 sum;
  for (const Body* other : neighbors) sum += other->velocity;
  return MatchVelocity(body, sum / static_cast<float>(neighbors.size()), dt);
}

Vec2 Cohesion(const Body& body, Neighbors neighbors, float dt) {
  if (neighbors.empty()) return {};
  Vec2 sum;
  for (const Body* other : neighbors) sum += other->position - body.position;
  return Arrive(body, body.position + sum / static_cast<float>(neighbors.size()), dt);
}

Blend& Blend::Prioritize(Vec2 force) {
  const Vec2 granted = Clamped(force, left_);
  prioritized_ += granted;
  left_ = std::max(0.0F, left_ - Length(granted));
  return *this;
}

Vec2 Blend::force() const { return Clamped(prioritized_ + Clamped(weighted_, left_), limit_); }

void Advance(Body& body, Vec2 force, float dt) {
  body.velocity = Clamped(body.velocity + Clamped(force, body.max_force) * dt, body.max_speed);
  body.position += body.velocity * dt;
}

}  // namespace jerboa::npc
