#include "loadtest/swarm/cast.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "client/npc/think_schedule.h"

namespace jerboa::swarm {
namespace {

constexpr float kNeighborRadius = 1.3F;
constexpr float kAwareness = 64;      // Beyond this, an NPC thinks as seldom as it can.
constexpr float kHordeArrived = 12;   // This near its goal, the horde is a crowd and not a march.
constexpr size_t kCampCellsEach = 6;  // How thinly the horde starts.

constexpr uint32_t kWakingTicks = 20;  // A game spawns its monsters over some seconds.

constexpr float kSpeeds[] = {4.5F, 5, 5, 5, 3.5F, 4};  // By role, in cells a second.

}  // namespace

Cast::Cast(const Herds& herds, npc::NpcId first_id, uint64_t seed, Stage& stage,
           Navigators navigators)
    : stage_(stage),
      navigators_(navigators),
      random_(seed),
      next_id_(first_id),
      everyone_(2 * kNeighborRadius),
      travellers_only_(kAwareness) {
  std::vector<std::pair<Role, npc::Vec2>> homes;
  for (const auto& [role, count, area] : herds) {
    for (size_t i = 0; i < count; ++i) {
      homes.emplace_back(role, area ? stage.land.Within(*area, random_)
                               : role == Role::kHorde
                                   ? stage.land.InCamp(count * kCampCellsEach, random_)
                                   : stage.land.Anywhere(random_));
    }
    monsters_ += role != Role::kTraveller ? count : 0;
  }
  // Neighbours on the map become neighbours in memory.
  std::ranges::sort(homes, {}, [](const auto& home) {
    return std::tuple(home.first, home.second.y, home.second.x);
  });
  for (const auto& [role, home] : homes) {
    Add(role, home);
    actors_.back().wakes_at = random_.Below(kWakingTicks);
  }
}

void Cast::Add(Role role, npc::Vec2 home) {
  npc::Navigator& navigator = role == Role::kTraveller ? navigators_.travellers
                              : role == Role::kHunter  ? navigators_.hunters
                                                       : navigators_.in_crowd;
  bodies_.push_back({.position = home, .max_speed = kSpeeds[static_cast<int>(role)]});
  actors_.push_back({role, &stage_, &bodies_.back(), npc::Random(random_.Next()),
                     npc::MoveTo(navigator, next_id_++), npc::Wander(random_.Next()), home});
  if (actors_[0].own_body == bodies_.data()) return;
  for (size_t i = 0; i < actors_.size(); ++i) actors_[i].own_body = &bodies_[i];
}

npc::NpcId Cast::Admit(npc::Vec2 position) {
  Add(Role::kTraveller, position);
  if (!stage_.walls.IsFree(position)) Rescue();
  return actors_.back().walk.npc();
}

void Cast::Dismiss(size_t npc) {
  actors_[npc].walk.Stop();
  stage_.packs.erase(actors_[npc].walk.npc());
  std::swap(bodies_[npc], bodies_.back());
  std::swap(actors_[npc], actors_.back());
  actors_[npc].own_body = &bodies_[npc];
  bodies_.pop_back();
  actors_.pop_back();
}

void Cast::Step() {
  everyone_.Build(bodies_);
  travellers_only_.Build(bodies().subspan(monsters_));
  const npc::ThinkSchedule schedule;
  for (size_t i = 0; i < actors_.size(); ++i) {
    Actor& actor = actors_[i];
    if (i + 4 < actors_.size()) actors_[i + 4].walk.follower().Prefetch();
    if (actor.role != Role::kHorde && stage_.now >= actor.wakes_at &&
        schedule.Due(i, actor.traveller_distance, stage_.now))
      Think(i);
    const bool stays_put = StaysNearHome(actor.role) && !actor.walk.running() &&
                           LengthSquared(bodies_[i].velocity) < 1e-6F;
    if (stays_put) continue;
    stage_.walls.Advance(bodies_[i], ForceOn(actor), kTickSeconds);
    TakeLink(actor, bodies_[i]);
  }
}

void Cast::Think(size_t npc) {
  static const Minds& minds = *new Minds;
  Actor& actor = actors_[npc];
  std::array<const npc::Body*, 1> nearest{};
  travellers_only_.Nearest(bodies_[npc].position, kAwareness, nearest);
  actor.traveller_distance = 1e9F;
  if (nearest[0] != nullptr) {
    actor.traveller = nearest[0]->position;
    actor.traveller_id = actors_[nearest[0] - bodies_.data()].walk.npc();
    actor.traveller_distance = Distance(actor.traveller, bodies_[npc].position);
  }
  minds.Think(actor);
}

npc::Vec2 Cast::ForceOn(Actor& actor) const {
  const npc::Body& body = actor.body();
  std::array<const npc::Body*, 6> room;
  const npc::Neighbors neighbors = everyone_.Nearest(body.position, kNeighborRadius, room, &body);
  npc::Blend blend(body);
  // Weighted below the way forward, or a crowd would pin its flanks in the notches of a wall.
  blend.Add(npc::Separation(body, neighbors), actor.role == Role::kHorde ? 0.7F : 0.5F);
  if (actor.role == Role::kHorde && stage_.horde_field.Covers(body.position)) {
    blend.Add(stage_.horde_field.Steer(body, kTickSeconds));
    blend.Add(npc::Alignment(body, neighbors, kTickSeconds), 0.2F);
  } else if (actor.walk.running() || StaysNearHome(actor.role)) {
    blend.Add(actor.walk.Steer(body, kTickSeconds));
  } else {
    blend.Prioritize(stage_.walls.AvoidWalls(body) * 0.5F)
        .Add(actor.wander.Steer(body, kTickSeconds));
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
