#include "loadtest/swarm/cast.h"

#include <array>

#include "client/npc/think_schedule.h"

namespace jerboa::swarm {
namespace {

constexpr float kStep = 1.0F / kTicksPerSecond;
constexpr float kNeighborRadius = 1.3F;
constexpr float kAwareness = 64;      // Beyond this, an NPC thinks as seldom as it can.
constexpr float kHordeArrived = 12;   // This near its goal, the horde is a crowd and not a march.
constexpr size_t kCampCellsEach = 6;  // How thinly the horde starts.

// Of a hundred NPCs: 3 travellers, 35 guards, 37 hunters and 25 of the horde.
Role RoleOf(size_t npc, size_t count) {
  const size_t percent = npc * 100 / count;
  if (percent < 3) return Role::kTraveller;
  if (percent < 38) return Role::kGuard;
  return percent < 75 ? Role::kHunter : Role::kHorde;
}

}  // namespace

Cast::Cast(size_t count, uint64_t seed, const Stage& stage, npc::Navigator& navigator)
    : stage_(stage),
      bodies_(count),
      forces_(count),
      everyone_(2 * kNeighborRadius),
      travellers_only_(kAwareness) {
  constexpr float kSpeeds[] = {4, 4.5F, 5, 3.5F};  // By role, in cells a second.
  npc::Random random(seed);
  actors_.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const Role role = RoleOf(i, count);
    travellers_ += role == Role::kTraveller;
    const npc::Vec2 home = role == Role::kHorde
                               ? stage.land.InCamp(count / 4 * kCampCellsEach + 1, random)
                               : stage.land.Anywhere(random);
    bodies_[i] = {.position = home, .max_speed = kSpeeds[static_cast<int>(role)]};
    actors_.push_back({role, &stage, &bodies_[i], npc::Random(random.Next()),
                       npc::MoveTo(navigator, i), npc::Wander(random.Next()), home});
  }
}

void Cast::Step() {
  everyone_.Build(bodies_);
  travellers_only_.Build(bodies().first(travellers_));
  const npc::ThinkSchedule schedule;
  for (size_t i = 0; i < actors_.size(); ++i) {
    Actor& actor = actors_[i];
    if (actor.role != Role::kHorde && schedule.Due(i, actor.traveller_distance, stage_.now)) {
      std::array<const npc::Body*, 1> nearest{};
      travellers_only_.Nearest(bodies_[i].position, kAwareness, nearest);
      actor.traveller = nearest[0];
      actor.traveller_distance =
          nearest[0] != nullptr ? Distance(nearest[0]->position, bodies_[i].position) : 1e9F;
      minds_.Think(actor);
    }
    forces_[i] = ForceOn(actor);
  }
  for (size_t i = 0; i < actors_.size(); ++i) {
    stage_.walls.Advance(bodies_[i], forces_[i], kStep);
    TakeLink(actors_[i], bodies_[i]);
  }
}

npc::Vec2 Cast::ForceOn(Actor& actor) const {
  const npc::Body& body = actor.body();
  std::array<const npc::Body*, 6> room;
  const npc::Neighbors neighbors = everyone_.Nearest(body.position, kNeighborRadius, room, &body);
  npc::Blend blend(body);
  blend.Add(npc::Separation(body, neighbors), 0.5F);
  if (actor.role == Role::kHorde && stage_.horde_field.Covers(body.position)) {
    blend.Add(stage_.horde_field.Steer(body, kStep));
    blend.Add(npc::Alignment(body, neighbors, kStep), 0.2F);
  } else if (actor.role == Role::kGuard || actor.walk.running()) {
    blend.Add(actor.walk.Steer(body, kStep));
  } else {
    blend.Prioritize(stage_.walls.AvoidWalls(body) * 0.5F).Add(actor.wander.Steer(body, kStep));
  }
  return blend.force();
}

void Cast::TakeLink(Actor& actor, npc::Body& body) const {
  npc::Vec2 far_end;
  if (actor.role == Role::kHorde) {
    const npc::FlowField::Link* link = stage_.horde_field.LinkAt(body.position);
    if (link == nullptr) return;
    far_end = link->to;
  } else {
    if (actor.walk.follower().link() == nullptr) return;
    far_end = actor.walk.follower().FinishLink();
  }
  if (stage_.walls.IsFree(far_end)) body.position = far_end;  // A door may have shut there.
}

void Cast::Rescue() {
  for (size_t i = 0; i < actors_.size(); ++i) {
    Actor& actor = actors_[i];
    for (int draw = 0; draw < 100 && !stage_.walls.IsFree(bodies_[i].position); ++draw) {
      actor.home = bodies_[i].position = stage_.land.Anywhere(actor.random);
      actor.walk.Stop();
    }
  }
}

bool Cast::IsTrying(size_t npc) const {
  if (actors_[npc].role != Role::kHorde) return actors_[npc].walk.running();
  const npc::Vec2 position = bodies_[npc].position;
  return stage_.horde_field.Covers(position) &&
         Distance(position, stage_.horde_goal) > kHordeArrived;
}

}  // namespace jerboa::swarm
