#include "client/npc/tactics.h"

#include <algorithm>
#include <utility>

namespace jerboa::npc {

Progress KeepRange(MoveTo& walk, const Body& body, Vec2 target, const Range& range, Tick now) {
  // A walk ends a little short of its path.
  const float slack = walk.options().arrive_distance;
  const float distance = Distance(body.position, target);
  const bool in_range = distance >= range.min - slack && distance <= range.max + slack;
  if (in_range && !range.needs_sight && !walk.running()) return Progress::kSuccess;
  return walk.Pursue(body, target, now, [&] {
    return walk.navigator().RequestRange(walk.npc(), body.position, target, range);
  });
}

Progress Flee(MoveTo& walk, const Body& body, std::span<const Vec2> threats, const Flight& flight,
              Tick now) {
  const auto distance_to = [&](Vec2 threat) { return Distance(body.position, threat); };
  const auto nearest = std::ranges::min_element(threats, {}, distance_to);
  const float enough = flight.distance - (walk.running() ? 0 : walk.options().arrive_distance);
  if (nearest == threats.end() || distance_to(*nearest) >= enough) {
    walk.Stop();
    return Progress::kSuccess;
  }
  return walk.Pursue(body, *nearest, now, [&] {
    return walk.navigator().RequestFlight(walk.npc(), body.position, threats, flight);
  });
}

Pack::~Pack() {
  if (!asked_.empty()) navigator_.Cancel(id_);
}

Progress Pack::Update(MoveTo& walk, const Body& body, Vec2 target, Tick now) {
  const MoveToOptions& options = walk.options();
  const auto [entry, joins] = members_.try_emplace(walk.npc());
  Member& member = entry->second;
  member.position = body.position;
  // The first request waits for the others that join in this tick.
  if (!next_request_at_) next_request_at_ = now + 1;
  if (!asked_.empty()) {
    if (std::optional<PathAnswer> answer = navigator_.Take(id_)) Receive(*std::move(answer));
  }
  stale_ = stale_ || joins || navigator_.MapChanges() != map_changes_ ||
           Distance(target, target_) > std::min(options.retarget_distance, range_.max / 2);
  if (stale_ && asked_.empty() && now >= *next_request_at_) Ask(target, options, now);

  if (!member.verdict)
    return errors_ < options.max_setbacks ? Progress::kRunning : Progress::kFailure;
  if (member.verdict == PathAnswer::Kind::kNoPath) {
    walk.Stop();
    return Progress::kFailure;
  }
  if (member.path && walk.follower().link() == nullptr) {
    walk.Adopt({PathAnswer::Kind::kFound, *std::exchange(member.path, std::nullopt)}, body,
               member.place, now);
  }
  const bool there =
      !walk.running() && Distance(body.position, member.place) <= options.arrive_distance;
  const Progress progress = there ? Progress::kSuccess : walk.Update(body, member.place, now);
  const bool no_room = member.verdict == PathAnswer::Kind::kPartial;
  return progress == Progress::kSuccess && no_room ? Progress::kFailure : progress;
}

void Pack::Leave(MoveTo& walk) {
  walk.Stop();
  stale_ = members_.erase(walk.npc()) > 0 || stale_;
}

void Pack::Receive(PathAnswer answer) {
  const std::vector<Mover> asked = std::exchange(asked_, {});
  if (answer.movers.size() != asked.size()) {
    stale_ = true;
    ++errors_;
    return;
  }
  errors_ = 0;
  for (size_t i = 0; i < asked.size(); ++i) {
    const auto found = members_.find(asked[i].npc);
    if (found == members_.end()) continue;
    Member& member = found->second;
    PathAnswer& own = answer.movers[i];
    member.verdict = own.path.points.empty() ? PathAnswer::Kind::kNoPath : own.kind;
    if (own.path.points.empty()) continue;
    member.place = own.path.points.back();
    member.path = std::move(own.path);
  }
}

void Pack::Ask(Vec2 target, const MoveToOptions& options, Tick now) {
  for (const auto& [npc, member] : members_) asked_.push_back({npc, member.position});
  stale_ = false;
  target_ = target;
  map_changes_ = navigator_.MapChanges();
  next_request_at_ = now + options.min_request_interval;
  if (navigator_.RequestSurround(id_, asked_, target, range_)) return;
  asked_.clear();
  errors_ = options.max_setbacks;
}

}  // namespace jerboa::npc
