#include "loadtest/swarm/cast.h"

#include <algorithm>
#include <array>
#include <utility>

#include "client/npc/think_schedule.h"

namespace jerboa::swarm {
namespace {

constexpr float kStep = 1.0F / kTicksPerSecond;
constexpr float kNeighborRadius = 1.3F;
constexpr float kAwareness = 64;      // Beyond this, an NPC thinks as seldom as it can.
constexpr float kHordeArrived = 12;   // This near its goal, the horde is a crowd and not a march.
constexpr size_t kCampCellsEach = 6;  // How thinly the horde starts.

struct Part {
  Role role;
  size_t percentile;  // The share of the NPCs that has this role or an earlier one.
  float speed;        // In cells a second.
};
constexpr Part kParts[] = {{Role::kTraveller, 3, 4},
                           {Role::kGuard, 38, 4.5F},
                           {Role::kHunter, 75, 5},
                           {Role::kHorde, 100, 3.5F}};

}  // namespace

Cast::Cast(size_t count, uint64_t seed, const Stage& stage, npc::Navigator& navigator)
    : stage_(stage),
      bodies_(count),
      forces_(count),
      everyone_(kNeighborRadius),
      travellers_only_(kAwareness) {
  npc::Random random(seed);
  actors_.reserve(count);
  for (const auto& [role, percentile, speed] : kParts) {
    const size_t end = (count * percentile + 99) / 100;
    std::vector<npc::Vec2> homes(end - actors_.size());
    for (npc::Vec2& home : homes) {
      home = role == Role::kHorde ? stage.land.InCamp(homes.size() * kCampCellsEach, random)
                                  : stage.land.Anywhere(random);
    }
    if (role == Role::kTraveller) {
      travellers_ = homes.size();
    } else {
      // Neighbours on the map become neighbours in memory.
      std::ranges::sort(homes, {}, [](npc::Vec2 home) { return std::pair(home.y, home.x); });
    }
    for (const npc::Vec2 home : homes) {
      const size_t i = actors_.size();
      bodies_[i] = {.position = home, .max_speed = speed};
      actors_.push_back({role, &stage, &bodies_[i], npc::Random(random.Next()),
                         npc::MoveTo(navigator, i), npc::Wander(random.Next()), home});
    }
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
  // Weighted below the way forward, or a crowd would pin its flanks in the notches of a wall.
  blend.Add(npc::Separation(body, neighbors), actor.role == Role::kHorde ? 0.7F : 0.5F);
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
