#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "client/npc/behavior_tree.h"
#include "client/npc/flow_field.h"
#include "client/npc/move_to.h"
#include "client/npc/spatial_grid.h"
#include "client/npc/state_machine.h"
#include "client/npc/steering.h"
#include "loadtest/swarm/land.h"
#include "loadtest/swarm/pace.h"

namespace jerboa::swarm {

// Travellers stand in for players: they cross the map, and the rest are after them.
enum class Role { kTraveller, kGuard, kHunter, kHorde };

// What the NPCs can see of the zone. Whoever owns it may change it between steps.
struct Stage {
  Land land;
  npc::WalkGrid walls;  // With the doors as they are now.
  npc::FlowField horde_field;
  npc::Vec2 horde_goal;
  npc::Tick now = 0;
};

enum class GuardState { kOnDuty, kPatrol, kStand, kChase, kReturn };

// One NPC's mind. Its body is apart, in an array that the spatial grid can index.
struct Actor {
  npc::MoveTo& move_to() { return walk; }
  const npc::Body& body() const { return *own_body; }

  Role role;
  const Stage* stage;
  const npc::Body* own_body;
  npc::Random random;
  npc::MoveTo walk;
  npc::Wander wander;
  npc::Vec2 home;

  const npc::Body* traveller = nullptr;  // The nearest, as of its last thought, if any is in range.
  float traveller_distance = 1e9;
  npc::Vec2 destination = {};
  npc::Tick wait_until = 0;
  npc::Tick calm_until = 0;  // It starts no chase before then.
  npc::Progress progress = npc::Progress::kRunning;
  std::optional<GuardState> state = {};
  npc::TreeMemory memory = {};
};

// How each role decides, as tables and trees that all of its actors share.
class Minds {
 public:
  Minds();

  void Think(Actor& actor) const;

 private:
  npc::StateMachine<Actor, GuardState> guard_;
  npc::BehaviorTree<Actor> hunter_;
  npc::BehaviorTree<Actor> traveller_;
};

// All of the zone's NPCs. The first is the traveller that the horde is after.
class Cast {
 public:
  // `stage` and `navigator` must outlive it.
  Cast(size_t count, uint64_t seed, const Stage& stage, npc::Navigator& navigator);

  // Those whose turn it is think, and all move.
  void Step();

  // Puts those that a changed map has left in a wall somewhere else.
  void Rescue();

  std::span<const npc::Body> bodies() const { return bodies_; }
  Role role(size_t npc) const { return actors_[npc].role; }
  // Whether it has somewhere to go, or is waiting to hear the way.
  bool IsTrying(size_t npc) const;

 private:
  npc::Vec2 ForceOn(Actor& actor) const;
  void TakeLink(Actor& actor, npc::Body& body) const;

  const Stage& stage_;
  Minds minds_;
  std::vector<npc::Body> bodies_;  // Travellers first.
  std::vector<Actor> actors_;
  size_t travellers_ = 0;
  std::vector<npc::Vec2> forces_;
  npc::SpatialGrid everyone_;
  npc::SpatialGrid travellers_only_;
};

}  // namespace jerboa::swarm
