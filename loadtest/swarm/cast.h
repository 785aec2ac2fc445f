#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "client/npc/behavior_tree.h"
#include "client/npc/flow_field.h"
#include "client/npc/move_to.h"
#include "client/npc/spatial_grid.h"
#include "client/npc/state_machine.h"
#include "client/npc/steering.h"
#include "client/npc/tactics.h"
#include "loadtest/swarm/land.h"
#include "loadtest/swarm/pace.h"
#include "loadtest/swarm/population.h"

namespace jerboa::swarm {

struct Actor;

// What the NPCs can see of the zone. Whoever owns it may change it between steps.
struct Stage {
  Land land;
  npc::WalkGrid walls;  // With the doors as they are now.
  npc::FlowField horde_field;
  npc::Vec2 horde_goal;
  npc::Tick now = 0;
  // Running while a traveller awaits its way to another map. On success its destination is the
  // warp.
  std::function<npc::Progress(Actor&)> plan_trip;
  std::map<npc::NpcId, npc::Pack> packs;  // By the traveller that each is after.
};

enum class GuardState { kOnDuty, kPatrol, kStand, kChase, kReturn };

// One NPC's mind. Its body is apart, in an array that the spatial grid can index.
struct Actor {
  npc::MoveTo& move_to() { return walk; }
  const npc::Body& body() const { return *own_body; }

  Role role;
  Stage* stage;
  const npc::Body* own_body;
  npc::Random random;
  npc::MoveTo walk;
  npc::Wander wander;
  npc::Vec2 home;

  // The nearest, as of its last thought, if any is in range.
  npc::Vec2 traveller = {};
  npc::NpcId traveller_id = 0;
  float traveller_distance = 1e9;
  npc::NpcId prey = 0;   // Of the pack that a wolf has joined.
  bool at_warp = false;  // A traveller is ready to leave.
  npc::Vec2 destination = {};
  npc::Tick wakes_at = 0;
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

// Whom each role asks for its paths.
struct Navigators {
  npc::Navigator& travellers;
  npc::Navigator& hunters;
  npc::Navigator& in_crowd;  // For those who stay near home, and go round each other.
};

// All of the zone's NPCs. Travellers stand last, as they come and go.
class Cast {
 public:
  // Their ids count up from `first_id`. `stage` and the navigators must outlive it.
  Cast(const Herds& herds, npc::NpcId first_id, uint64_t seed, Stage& stage, Navigators navigators);

  // Those whose turn it is think, and all move.
  void Step();

  // Puts those that a changed map has left in a wall somewhere else.
  void Rescue();

  // A traveller arrives, and gets an id.
  npc::NpcId Admit(npc::Vec2 position);
  // One leaves, and the last takes its place in `bodies`.
  void Dismiss(size_t npc);

  std::span<const npc::Body> bodies() const { return bodies_; }
  size_t monsters() const { return monsters_; }
  const Actor& actor(size_t npc) const { return actors_[npc]; }
  // Whether it has somewhere to go, or is waiting to hear the way.
  bool IsTrying(size_t npc) const;

 private:
  void Add(Role role, npc::Vec2 home);
  void Think(size_t npc);
  npc::Vec2 ForceOn(Actor& actor) const;
  void TakeLink(Actor& actor, npc::Body& body) const;

  Stage& stage_;
  const Navigators navigators_;
  npc::Random random_;
  npc::NpcId next_id_;
  std::vector<npc::Body> bodies_;
  std::vector<Actor> actors_;
  size_t monsters_ = 0;
  npc::SpatialGrid everyone_;
  npc::SpatialGrid travellers_only_;
};

}  // namespace jerboa::swarm
