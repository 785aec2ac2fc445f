#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "client/npc/behavior_tree.h"
#include "client/npc/navigator.h"
#include "client/npc/path_follower.h"
#include "client/npc/types.h"

namespace jerboa::npc {

// Distances are in the map's units; the defaults suit cells of size 1 at 10 ticks a second.
struct MoveToOptions {
  // The walk succeeds with this much of the path left.
  float arrive_distance = 0.5F;
  // The target has moved once it is this far from where it was, and a tenth of the way left.
  float retarget_distance = 1.5F;
  // The throttle: no request follows another sooner, but the first of a walk to somewhere new.
  Tick min_request_interval = 5;
  // After the map changes, each NPC asks again at its own moment within this many ticks.
  Tick map_change_spread = 20;
  // A body that gains less than `lookahead` on its path in this many ticks has stalled.
  Tick stall_ticks = 10;
  // A stall or an error is met by asking again; the walk fails at this many in a row.
  int max_setbacks = 3;
  float lookahead = 0.8F;  // See PathFollower.
};

// One NPC's walk to a target that may move. Call Update whenever the NPC thinks, from a behaviour
// tree or a state, and Steer on every tick. It keeps to its old path while a new one is on its way.
class MoveTo {
 public:
  // `navigator` must outlive it. Call Stop before dropping one that is running.
  MoveTo(Navigator& navigator, NpcId npc, const MoveToOptions& options = {})
      : navigator_(&navigator), npc_(npc), options_(options), follower_(options.lookahead) {}

  // Running while it waits or walks. Success on arrival. Failure if there is no path, at the end
  // of a partial one, or after too many setbacks. The call after either begins a new walk.
  Progress Update(const Body& body, Vec2 target, Tick now);

  // The same for a walk that `request` asks the navigator for, whenever a path is needed. `target`
  // is what makes the path stale if it moves. The walk fails if `request` gives false.
  Progress Pursue(const Body& body, Vec2 target, Tick now, absl::FunctionRef<bool()> request);

  // Begins a walk to `target` on a path that was found elsewhere. Update goes on with it.
  void Adopt(PathAnswer answer, const Body& body, Vec2 target, Tick now);

  // Ends the walk and withdraws its request.
  void Stop();

  // The force that follows the path; it brakes while there is none.
  Vec2 Steer(const Body& body, float dt) { return follower_.Steer(body, dt); }

  bool running() const { return running_; }
  NpcId npc() const { return npc_; }
  Navigator& navigator() const { return *navigator_; }
  const MoveToOptions& options() const { return options_; }

  // For taking links.
  PathFollower& follower() { return follower_; }

 private:
  void NoteRequest(Vec2 target, Tick now);
  // False if the answer ends the walk.
  bool Accept(PathAnswer answer, const Body& body, Tick now);
  bool HasStalled(float remaining, Tick now);
  bool MapChangeIsDue(Tick now);
  Progress End(Progress result);

  Navigator* navigator_;
  NpcId npc_;
  MoveToOptions options_;
  PathFollower follower_;

  bool running_ = false;
  bool waiting_ = false;
  bool must_ask_ = false;
  bool partial_ = false;
  int setbacks_ = 0;

  Vec2 asked_goal_;
  Vec2 path_goal_;  // What the path being followed was asked for.
  Tick next_request_at_ = 0;
  uint32_t links_taken_ = 0;  // As of the last request.
  uint64_t map_changes_ = 0;  // As of the last request.
  Tick refresh_at_ = -1;      // When to ask because of a map change; -1 if none has been seen.

  float best_remaining_ = 0;
  Tick gained_at_ = 0;
};

// MoveTo as a leaf of a behaviour tree. `Npc` has the members `MoveTo& move_to()` and
// `const Body& body()`. The leaves of one tree may share the one MoveTo, but not in parallel.
template <typename Npc>
typename BehaviorTree<Npc>::Node MoveToAction(std::function<Vec2(Npc&)> target) {
  return BehaviorTree<Npc>::Action(
      [target = std::move(target)](Npc& npc, Tick now) {
        return npc.move_to().Update(npc.body(), target(npc), now);
      },
      [](Npc& npc) { npc.move_to().Stop(); });
}

}  // namespace jerboa::npc
