#include "client/npc/path_follower.h"

#include <algorithm>
#include <utility>

#include "client/npc/steering.h"

namespace jerboa::npc {

void PathFollower::Follow(Path path) {
  path_ = std::move(path);
  std::erase_if(path_.links, [&](const Path::Link& link) {
    return size_t{link.segment} + 1 >= path_.points.size();
  });
  distances_.clear();
  for (size_t i = 0; i < path_.points.size(); ++i) {
    distances_.push_back(
        i == 0 ? 0 : distances_.back() + Distance(path_.points[i - 1], path_.points[i]));
  }
  segment_ = 0;
  travelled_ = 0;
  next_link_ = 0;
  at_link_ = false;
}

size_t PathFollower::NextStop() const {
  return next_link_ < path_.links.size() ? path_.links[next_link_].segment
                                         : path_.points.size() - 1;
}

Vec2 PathFollower::PointAt(float distance) const {
  const size_t stop = NextStop();
  for (size_t i = segment_; i < stop; ++i) {
    if (distance < distances_[i + 1]) {
      const float share = (distance - distances_[i]) / (distances_[i + 1] - distances_[i]);
      return path_.points[i] + (path_.points[i + 1] - path_.points[i]) * share;
    }
  }
  return path_.points[stop];
}

void PathFollower::CatchUp(Vec2 position, float reach) {
  // Only segments that begin within reach count: a later one may be nearer, but behind a wall.
  const float before = travelled_;
  float nearest = LengthSquared(position - PointAt(travelled_));
  const size_t stop = NextStop();
  for (size_t i = segment_; i < stop && distances_[i] <= travelled_ + reach; ++i) {
    const float length = distances_[i + 1] - distances_[i];
    const Vec2 way = length > 0 ? (path_.points[i + 1] - path_.points[i]) / length : Vec2{};
    const float along = std::min(
        std::max({Dot(position - path_.points[i], way), before - distances_[i], 0.0F}), length);
    const float off = LengthSquared(position - (path_.points[i] + way * along));
    if (off <= nearest) {
      nearest = off;
      segment_ = i;
      travelled_ = std::min(distances_[i] + along, distances_[i + 1]);
    }
  }
}

Vec2 PathFollower::Steer(const Body& body, float dt) {
  if (!has_path()) return MatchVelocity(body, {}, dt);
  const float reach = std::max(lookahead_, body.max_speed * dt);
  CatchUp(body.position, reach);
  const size_t stop = NextStop();
  const Vec2 aim = PointAt(travelled_ + reach);
  const float beyond_aim = std::max(0.0F, distances_[stop] - travelled_ - reach);
  const float left = Distance(body.position, aim) + beyond_aim;
  at_link_ = at_link_ || (next_link_ < path_.links.size() && left < lookahead_ / 2);
  return MatchVelocity(body, Normalized(aim - body.position) * StoppingSpeed(body, left, dt), dt);
}

float PathFollower::Remaining(Vec2 position) const {
  if (!has_path()) return 0;
  const float ahead = std::min(travelled_ + lookahead_, distances_[NextStop()]);
  return Distance(position, PointAt(ahead)) + distances_.back() - ahead;
}

Vec2 PathFollower::FinishLink() {
  if (at_link_) {
    segment_ = path_.links[next_link_++].segment + 1;
    travelled_ = distances_[segment_];
    at_link_ = false;
    ++links_taken_;
  }
  return has_path() ? PointAt(travelled_) : Vec2{};
}

}  // namespace jerboa::npc
