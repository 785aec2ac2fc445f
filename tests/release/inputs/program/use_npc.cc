#include "client/npc/behavior_tree.h"
#include "client/npc/flow_field.h"
#include "client/npc/move_to.h"
#include "client/npc/spatial_grid.h"
#include "client/npc/state_machine.h"
#include "client/npc/steering.h"
#include "client/npc/think_schedule.h"
#include "client/npc/walk_grid.h"
#include "show.h"

using namespace jerboa::npc;

namespace {

constexpr float kDt = 0.1F;

class StraightNavigator final : public Navigator {
 public:
  void Request(NpcId, Vec2 start, Vec2 goal) override {
    answer_ = PathAnswer{.kind = PathAnswer::Kind::kFound, .path = {{start, goal}, {}}};
  }
  std::optional<PathAnswer> Take(NpcId) override { return std::exchange(answer_, std::nullopt); }
  void Cancel(NpcId) override { answer_.reset(); }
  uint64_t MapChanges() const override { return 0; }

 private:
  std::optional<PathAnswer> answer_;
};

struct Guard {
  MoveTo& move_to() { return walk; }
  const Body& body() const { return self; }

  MoveTo walk;
  Body self;
  int calls = 0;
};

void Steer() {
  const Vec2 v{3, 4};
  SHOW(v + v, v - Vec2{1, 1}, -v, v * 2, v / 2, Dot(v, v), LengthSquared(v), Length(v));
  SHOW(Distance(v, {}), Perpendicular(v), Normalized(v), Clamped(v, 1), v == v);
  Random random(7);
  SHOW(Random(7).Next(), Random(7).Below(100), Random(7).Signed(), random.InDisc());
  const ThinkSchedule schedule{.near_distance = 16, .max_period = 8};
  SHOW(Phase(5, 8), schedule.Period(40), schedule.Due(5, 40, 3));

  Body bodies[] = {
      {.position = {1, 1}, .velocity = {1, 0}, .radius = 0.4F, .max_speed = 4, .max_force = 30},
      {{2, 1.25F}, {0, 1}}};
  auto& [body, other] = bodies;
  SHOW(MatchVelocity(body, v, kDt), StoppingSpeed(body, 0.1F, kDt), Seek(body, v, kDt));
  SHOW(Flee(body, v, kDt), Arrive(body, v, kDt), Pursue(body, other, kDt),
       Evade(body, other, kDt, 1));
  const Obstacle rocks[] = {{.center = {2, 1.2F}, .radius = 0.5F}};
  SHOW(Wander(1, 2, 0.5F).Steer(body, kDt), AvoidObstacles(body, rocks));
  SpatialGrid grid(2);
  grid.Build(bodies);
  const Body* room[4];
  const Neighbors near = grid.Nearest(body.position, 3, room, &body);
  SHOW(near.size(), Separation(body, near), Alignment(body, near, kDt), Cohesion(body, near, kDt));
  Advance(body, Blend(body).Prioritize(v).Add(v, 2).force(), kDt);
  SHOW(body.position, body.velocity);
}

void UseGrids() {
  const GridFrame frame{.width = 4, .height = 1, .cell_size = 1, .origin = {0, 0}};
  SHOW(frame.valid(), frame.size(), *frame.CellAt({2.5F, 0.5F}), frame.Center(1, 0),
       frame.Center(2));
  WalkGrid walls = WalkGrid::Create(frame, "\x0F").value();
  walls.SetFree(2, 0, false);
  Body body{.position = {1.5F, 0.5F}, .velocity = {3, 0}};
  SHOW(walls.frame() == frame, walls.IsFree(2, 0), walls.IsFree(body.position),
       walls == WalkGrid());
  SHOW(walls.Slide(body.position, {5, 0}).x < 2, walls.AvoidWalls(body).x < 0);
  walls.Advance(body, {}, kDt);
  SHOW(body.position);

  const FlowField::Link hop{.from = {1.5F, 0.5F}, .to = {3.5F, 0.5F}, .id = "hop"};
  const FlowField field = FlowField::Create(frame, {1, 10, 0, 9}, {hop}).value();
  SHOW(field.Covers({2.5F, 0.5F}), field.AtGoal(hop.to), field.DirectionAt({0.5F, 0.5F}));
  SHOW(field.LinkAt(hop.from)->id, field.Steer({.position = {0.5F, 0.5F}}, kDt));

  PathFollower follower(0.8F);
  follower.Follow({.points = {hop.from, hop.to}, .links = {Path::Link{.segment = 0, .id = "hop"}}});
  follower.Steer({.position = hop.from}, kDt);
  SHOW(follower.has_path(), follower.link()->id);
  SHOW(follower.FinishLink());
  SHOW(follower.links_taken(), follower.Remaining(hop.to));
  follower.Clear();
}

void Think() {
  StraightNavigator navigator;
  const MoveToOptions options{.arrive_distance = 0.5F,
                              .retarget_distance = 1.5F,
                              .min_request_interval = 5,
                              .map_change_spread = 20,
                              .stall_ticks = 10,
                              .max_setbacks = 3,
                              .lookahead = 0.8F};
  Guard guard{MoveTo(navigator, 1, options)};

  using Tree = BehaviorTree<Guard>;
  const Tree::Node no = Tree::Condition([](Guard&) { return false; });
  const Tree::Node count = Tree::Action([](Guard& npc, Tick) {
    ++npc.calls;
    return Progress::kSuccess;
  });
  const Tree tree(Tree::Sequence(
      {Tree::Selector({no, Tree::Inverter(no)}), Tree::Succeeder(no),
       Tree::Parallel(1, {Tree::Repeat(Tree::kForever, no), Tree::Repeat(2, count)}),
       Tree::ReactiveSelector({no, Tree::Cooldown(5, count)}),
       Tree::ReactiveSequence({MoveToAction<Guard>([](Guard&) { return Vec2{5, 0}; })})}));
  TreeMemory memory;
  Progress progress = Progress::kRunning;
  for (Tick now = 0; progress == Progress::kRunning && now < 100; ++now) {
    progress = tree.Update(guard, memory, now);
    Advance(guard.self, guard.walk.Steer(guard.self, kDt), kDt);
  }
  tree.Halt(guard, memory);
  SHOW(progress, guard.calls, guard.walk.running(), guard.walk.follower().links_taken());
  SHOW(guard.self.position.x > 4, Progress::kFailure, PathAnswer::Kind::kPartial);
  SHOW(PathAnswer::Kind::kNoPath, PathAnswer::Kind::kError);

  enum class State { kAlive, kIdle, kAngry };
  using Machine = StateMachine<Guard, State>;
  const auto note = [](Guard& npc) { ++npc.calls; };
  const Machine::StateRow angry{
      .state = State::kAngry, .parent = State::kAlive, .enter = note, .update = note, .exit = note};
  const Machine::Transition provoked{
      .from = State::kIdle, .to = State::kAngry, .when = [](Guard&) { return true; }};
  const Machine machine =
      Machine::Create({{State::kAlive}, {State::kIdle, State::kAlive}, angry}, {provoked}).value();
  std::optional<State> state;
  machine.Update(guard, state);
  machine.Update(guard, state);
  SHOW(*state, machine.IsIn(state, State::kAlive));
  machine.Stop(guard, state);
  SHOW(guard.calls);
}

}  // namespace

int main() {
  Steer();
  UseGrids();
  Think();
}
