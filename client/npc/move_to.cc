#include "client/npc/move_to.h"

#include <algorithm>
#include <optional>

#include "client/npc/think_schedule.h"

namespace jerboa::npc {

Progress MoveTo::Update(const Body& body, Vec2 target, Tick now) {
  return Pursue(body, target, now, [&] {
    navigator_->Request(npc_, body.position, target);
    return true;
  });
}

void MoveTo::Adopt(PathAnswer answer, const Body& body, Vec2 target, Tick now) {
  if (waiting_) navigator_->Cancel(npc_);
  if (!std::exchange(running_, true)) setbacks_ = 0;
  NoteRequest(target, now);
  if (!Accept(std::move(answer), body, now)) Stop();
}

Progress MoveTo::Pursue(const Body& body, Vec2 target, Tick now,
                        absl::FunctionRef<bool()> request) {
  if (!running_) {
    running_ = true;
    setbacks_ = 0;
    must_ask_ = true;
    // A tree that starts the same walk again whenever it ends must not flood the service.
    if (Distance(target, asked_goal_) > options_.retarget_distance) next_request_at_ = now;
  }
  if (follower_.link() != nullptr) {
    // The game is moving the body: that is no stall, and no place from which to ask.
    gained_at_ = now;
    return Progress::kRunning;
  }
  if (waiting_) {
    std::optional<PathAnswer> answer = navigator_->Take(npc_);
    if (answer && !Accept(*std::move(answer), body, now)) return End(Progress::kFailure);
  }

  if (follower_.has_path()) {
    const float remaining = follower_.Remaining(body.position);
    const bool target_moved =
        Distance(target, path_goal_) > std::max(options_.retarget_distance, remaining / 10);
    if (remaining <= options_.arrive_distance && !target_moved) {
      return End(partial_ ? Progress::kFailure : Progress::kSuccess);
    }
    if (HasStalled(remaining, now)) {
      if (++setbacks_ >= options_.max_setbacks) return End(Progress::kFailure);
      must_ask_ = true;
    }
    must_ask_ = must_ask_ || (!waiting_ && (target_moved || MapChangeIsDue(now)));
  }

  // Replacing a request that is still out would starve the NPC when the service is slow.
  if (must_ask_ && !waiting_ && now >= next_request_at_) {
    NoteRequest(target, now);
    if (!request()) return End(Progress::kFailure);
  }
  return Progress::kRunning;
}

void MoveTo::Stop() {
  if (waiting_) navigator_->Cancel(npc_);
  running_ = false;
  waiting_ = false;
  follower_.Clear();
}

void MoveTo::NoteRequest(Vec2 target, Tick now) {
  waiting_ = true;
  must_ask_ = false;
  asked_goal_ = target;
  next_request_at_ = now + options_.min_request_interval;
  links_taken_ = follower_.links_taken();
  map_changes_ = navigator_->MapChanges();
  refresh_at_ = -1;
}

bool MoveTo::Accept(PathAnswer answer, const Body& body, Tick now) {
  waiting_ = false;
  if (follower_.links_taken() != links_taken_) {  // It starts on the other side of a link.
    must_ask_ = true;
    return true;
  }
  if (answer.kind == PathAnswer::Kind::kError) {
    must_ask_ = true;
    return ++setbacks_ < options_.max_setbacks;
  }
  if (answer.kind == PathAnswer::Kind::kNoPath || answer.path.points.empty()) return false;
  // A new path is no gain in itself, or a body that is held fast would never be seen to stall.
  const float gained =
      follower_.has_path() ? best_remaining_ - follower_.Remaining(body.position) : 0;
  if (!follower_.has_path()) gained_at_ = now;
  partial_ = answer.kind == PathAnswer::Kind::kPartial;
  path_goal_ = asked_goal_;
  follower_.Follow(std::move(answer.path));
  best_remaining_ = follower_.Remaining(body.position) + std::max(gained, 0.0F);
  return true;
}

bool MoveTo::HasStalled(float remaining, Tick now) {
  if (remaining <= best_remaining_ - options_.lookahead) {
    best_remaining_ = remaining;
    gained_at_ = now;
    setbacks_ = 0;
  }
  // One that has walked all of its path is waiting for the next, and is not held up.
  if (remaining <= options_.arrive_distance) gained_at_ = now;
  if (now - gained_at_ < options_.stall_ticks) return false;
  gained_at_ = now;
  return true;
}

bool MoveTo::MapChangeIsDue(Tick now) {
  if (refresh_at_ < 0 && navigator_->MapChanges() != map_changes_) {
    // The next turn of the NPC's own phase, so it asks once a cycle however often doors move.
    const Tick cycle = std::max<Tick>(options_.map_change_spread, 1);
    refresh_at_ = now + (Phase(npc_, cycle) - now % cycle + cycle) % cycle;
  }
  return refresh_at_ >= 0 && now >= refresh_at_;
}

Progress MoveTo::End(Progress result) {
  Stop();
  return result;
}

}  // namespace jerboa::npc
