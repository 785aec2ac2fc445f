#include "loadtest/swarm/cast.h"

namespace jerboa::swarm {
namespace {

using npc::Progress;
using Tree = npc::BehaviorTree<Actor>;
using GuardMachine = npc::StateMachine<Actor, GuardState>;

// In cells.
constexpr float kPatrolRadius = 14;
constexpr float kGuardSight = 12;
constexpr float kGuardLeash = 30;
constexpr float kHunterSight = 28;
constexpr float kRoamRadius = 24;
constexpr float kCatchDistance = 1.5F;

bool Sees(const Actor& actor, float range) {
  return actor.traveller_distance < range && actor.stage->now >= actor.calm_until;
}

bool HasWaited(Actor& actor) { return actor.stage->now >= actor.wait_until; }

npc::Tick SecondsFromNow(Actor& actor, int least, int most) {
  return actor.stage->now + least * kTicksPerSecond +
         actor.random.Below((most - least) * kTicksPerSecond);
}

void LeavePack(Actor& actor) {
  const auto pack = actor.stage->packs.find(std::exchange(actor.prey, 0));
  pack != actor.stage->packs.end() ? pack->second.Leave(actor.walk) : actor.walk.Stop();
}

// What one that stays near home does about a traveller.
Progress Engage(Actor& actor) {
  const npc::Tick now = actor.stage->now;
  if (actor.role == Role::kHare) {
    return npc::Flee(actor.walk, actor.body(), {&actor.traveller, 1},
                     {.distance = 1.5F * kGuardSight, .clearance = 2, .max_cost = 30}, now);
  }
  if (actor.role == Role::kGuard) return actor.walk.Update(actor.body(), actor.traveller, now);
  if (actor.prey != actor.traveller_id) LeavePack(actor);
  actor.prey = actor.traveller_id;
  constexpr npc::NpcId kPackBit = npc::NpcId{1} << 63;
  return actor.stage->packs
      .try_emplace(actor.prey, actor.walk.navigator(), actor.prey | kPackBit, npc::Range{1, 2.3F})
      .first->second.Update(actor.walk, actor.body(), actor.traveller, now);
}

GuardMachine MakeGuard() {
  using enum GuardState;
  const auto set_out = [](npc::Vec2 (*destination)(Actor&)) {
    return [destination](Actor& guard) { guard.destination = destination(guard); };
  };
  const auto walk = [](Actor& guard) {
    guard.progress = guard.walk.Update(guard.body(), guard.destination, guard.stage->now);
  };
  const auto stop = [](Actor& guard) { guard.walk.Stop(); };
  const auto walk_ended = [](Actor& guard) { return guard.progress != Progress::kRunning; };
  return *GuardMachine::Create(
      {{.state = kOnDuty},
       {kStand, kOnDuty, [](Actor& guard) { guard.wait_until = SecondsFromNow(guard, 0, 3); }},
       {kPatrol, kOnDuty, set_out([](Actor& guard) {
          return guard.stage->land.Near(guard.home, kPatrolRadius, guard.random);
        }),
        walk, stop},
       {.state = kChase,
        .update = [](Actor& guard) { guard.progress = Engage(guard); },
        .exit =
            [](Actor& guard) {
              LeavePack(guard);
              guard.calm_until = SecondsFromNow(guard, 2, 4);
            }},
       {kReturn, {}, set_out([](Actor& guard) { return guard.home; }), walk, stop}},
      {{kOnDuty, kChase, [](Actor& guard) { return Sees(guard, kGuardSight); }},
       {kStand, kPatrol, HasWaited},
       {kPatrol, kStand, walk_ended},
       {kChase, kReturn, walk_ended},
       {kChase, kReturn,
        [](Actor& guard) {
          return !Sees(guard, 1.5F * kGuardSight) ||
                 (guard.role == Role::kGuard && guard.traveller_distance < kCatchDistance) ||
                 Distance(guard.body().position, guard.home) > kGuardLeash;
        }},
       {kReturn, kOnDuty, walk_ended}});
}

// Picks a destination, walks there if it can, and rests. Of a hundred destinations, `unreachable`
// cannot be reached, and `far` may be anywhere.
Tree::Node Journey(uint32_t unreachable, uint32_t far) {
  const auto pick = [=](Actor& actor, npc::Tick) {
    const Land& land = actor.stage->land;
    const uint32_t draw = actor.random.Below(100);
    actor.destination = draw < unreachable ? land.OutOfReach(actor.random)
                        : draw < unreachable + far
                            ? land.Anywhere(actor.random)
                            : land.Near(actor.body().position, kRoamRadius, actor.random);
    return Progress::kSuccess;
  };
  return Tree::Sequence(
      {Tree::Action(pick),
       Tree::Succeeder(npc::MoveToAction<Actor>([](Actor& actor) { return actor.destination; })),
       Tree::Action([](Actor& actor, npc::Tick) {
         actor.wait_until = SecondsFromNow(actor, 0, 2);
         return Progress::kSuccess;
       }),
       Tree::Action([](Actor& actor, npc::Tick) {
         return HasWaited(actor) ? Progress::kSuccess : Progress::kRunning;
       })});
}

Tree MakeHunter() {
  const auto caught = [](Actor& hunter) { return hunter.traveller_distance < kCatchDistance; };
  Tree::Node chase = Tree::ReactiveSelector(
      {Tree::Condition(caught),
       npc::MoveToAction<Actor>([](Actor& hunter) { return hunter.traveller; })});
  return Tree(Tree::ReactiveSelector(
      {Tree::ReactiveSequence(
           {Tree::Condition([](Actor& hunter) { return Sees(hunter, kHunterSight); }),
            Tree::Cooldown(4 * kTicksPerSecond, std::move(chase))}),
       Journey(15, 5)}));
}

Tree MakeTraveller() {
  return Tree(Tree::Selector(
      {Tree::Sequence(
           {Tree::Action([](Actor& actor, npc::Tick) { return actor.stage->plan_trip(actor); }),
            npc::MoveToAction<Actor>([](Actor& actor) { return actor.destination; }),
            Tree::Condition([](Actor& actor) { return actor.at_warp = true; })}),
       Journey(15, 85)}));
}

}  // namespace

Minds::Minds() : guard_(MakeGuard()), hunter_(MakeHunter()), traveller_(MakeTraveller()) {}

void Minds::Think(Actor& actor) const {
  if (StaysNearHome(actor.role)) return guard_.Update(actor, actor.state);
  (actor.role == Role::kHunter ? hunter_ : traveller_)
      .Update(actor, actor.memory, actor.stage->now);
}

}  // namespace jerboa::swarm
