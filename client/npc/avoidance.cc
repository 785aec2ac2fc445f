#include "client/npc/avoidance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "client/npc/spatial_grid.h"
#include "client/npc/steering.h"

namespace jerboa::npc {
namespace {

constexpr size_t kMostNeighbors = 10;

// The velocity nearest to a wanted one, within a top speed and under limits that are given one at a
// time, the most pressing first.
class Choice {
 public:
  Choice(Vec2 wanted, float speed)
      : wanted_(wanted), speed_(speed), best_(Clamped(wanted, speed)) {}

  // Keeps the speed along `way`, a unit vector, to `most`. False, with no effect, if that cannot
  // be.
  bool Limit(Vec2 way, float most) {
    if (Dot(best_, way) > most) {
      if (most < -speed_) return false;
      const Vec2 along = Perpendicular(way);
      float high = std::sqrt(std::max(speed_ * speed_ - most * most, 0.0F));
      float low = -high;
      for (const auto& [other, other_most] : std::span(limits_).first(count_)) {
        const float slope = Dot(along, other);
        const float room = other_most - most * Dot(way, other);
        if (slope > 1e-5F) {
          high = std::min(high, room / slope);
        } else if (slope < -1e-5F) {
          low = std::max(low, room / slope);
        } else if (room < 0) {
          return false;
        }
      }
      if (low > high) return false;
      best_ = way * most + along * std::clamp(Dot(wanted_, along), low, high);
    }
    limits_[count_++] = {way, most};
    return true;
  }

  // The same for a `most` of 0 or more, which standing still always meets.
  void Demand(Vec2 way, float most) {
    if (most < speed_ && !Limit(way, most)) {
      best_ = {};
      limits_[count_++] = {way, most};
    }
  }

  Vec2 best() const { return best_; }

 private:
  struct HalfPlane {
    Vec2 way;
    float most;
  };

  const Vec2 wanted_;
  const float speed_;
  Vec2 best_;
  std::array<HalfPlane, 2 * kMostNeighbors + 8> limits_;
  size_t count_ = 0;
};

struct Neighbor {
  size_t index;
  Vec2 way;  // A unit vector towards it.
  float distance;
  float gap;
};

// Takes half of the least change of their relative velocity that keeps two bodies apart.
bool ShareSwerve(const Body& body, const Body& other, const Neighbor& near, float horizon,
                 Choice& choice) {
  const float reach = body.radius + other.radius;
  if (near.gap < 0) return choice.Limit(near.way, near.gap / horizon);
  const Vec2 closing = body.velocity - other.velocity;
  // Velocities that lead to a touch in time make a cone with a round tip. `out` leads out of it.
  const Vec2 from_tip = closing - near.way * (near.distance / horizon);
  const float ahead = Dot(from_tip, near.way);
  const float sine = reach / near.distance;
  Vec2 out;
  float depth = 0;
  if (ahead < 0 && ahead * ahead > sine * sine * LengthSquared(from_tip)) {
    const float length = Length(from_tip);
    out = from_tip / length;
    depth = reach / horizon - length;
  } else {
    const Vec2 side = Perpendicular(near.way);
    const float cosine = std::sqrt(std::max(1 - sine * sine, 0.0F));
    out = side * (Dot(from_tip, side) >= 0 ? cosine : -cosine) - near.way * sine;
    depth = -Dot(closing, out);
  }
  return choice.Limit(-out, -Dot(body.velocity, out) - depth / 2);
}

void KeepOffWalls(const Body& body, const WalkGrid& walls, float dt, Choice& choice) {
  const GridFrame& frame = walls.frame();
  if (!walls.IsFree(body.position)) return;
  const Vec2 at = (body.position - frame.origin) / frame.cell_size;
  const auto x = static_cast<int32_t>(at.x);
  const auto y = static_cast<int32_t>(at.y);
  const float clearance = std::min(body.radius, 0.45F * frame.cell_size);
  const auto offset = [](float within, int32_t step) {
    return step == 0 ? 0 : (step > 0 ? 1 : 0) - within;
  };
  for (int32_t dy = -1; dy <= 1; ++dy) {
    for (int32_t dx = -1; dx <= 1; ++dx) {
      if (walls.IsFree(x + dx, y + dy)) continue;
      const Vec2 to =
          Vec2{offset(at.x - static_cast<float>(x), dx), offset(at.y - static_cast<float>(y), dy)} *
          frame.cell_size;
      choice.Demand(Normalized(to), std::max(Length(to) - clearance, 0.0F) / dt);
    }
  }
}

}  // namespace

class Avoidance::State {
 public:
  explicit State(float horizon) : horizon_(horizon) {}

  void Advance(std::span<Body> bodies, std::span<const Vec2> forces, float dt,
               const WalkGrid* walls) {
    float widest = 0;
    float fastest = 0;
    for (const Body& body : bodies) {
      widest = std::max(widest, body.radius);
      fastest = std::max(fastest, body.max_speed);
    }
    const float sight = 2 * widest + fastest * std::max(horizon_, 2 * dt);
    if (!(sight > 0)) return;
    if (sight != sight_) grid_ = SpatialGrid((sight_ = sight) / 2);
    grid_.Build(bodies);
    std::swap(wills_, last_wills_);
    wills_.resize(bodies.size());
    last_wills_.resize(bodies.size());
    velocities_.resize(bodies.size());

    for (size_t i = 0; i < bodies.size(); ++i) {
      const Body& body = bodies[i];
      std::array<Neighbor, kMostNeighbors> room;
      const std::span<const Neighbor> near = FindNeighbors(bodies, i, room);
      wills_[i] = WillOf(body, forces[i] * dt, near, dt);

      // No two close more than the gap between them, so they cannot overlap. Those who are not
      // listed are at least as far as the last who is. A heap that overlaps needs speed to part.
      float speed = body.max_speed;
      const auto is_inside = [&](const Neighbor& other) {
        return other.gap < -0.05F * body.radius;
      };
      Vec2 wanted = wills_[i].velocity;
      for (const Neighbor& other : near) {
        if (is_inside(other)) wanted += other.way * (other.gap / dt);
      }
      if (near.size() == kMostNeighbors && !is_inside(near[0]))
        speed =
            std::min(speed, std::max(near.back().distance - body.radius - widest, 0.0F) / (2 * dt));
      Choice choice(wanted, speed);
      if (walls != nullptr) KeepOffWalls(body, *walls, dt, choice);
      for (const Neighbor& other : near) {
        if (!is_inside(other)) choice.Demand(other.way, std::max(other.gap, 0.0F) / (2 * dt));
      }
      for (const Neighbor& other : near) {
        if (!is_inside(other) && !ShareSwerve(body, bodies[other.index], other, horizon_, choice))
          break;
      }
      velocities_[i] = choice.best();
    }
    for (size_t i = 0; i < bodies.size(); ++i) {
      bodies[i].velocity = velocities_[i];
      walls != nullptr ? walls->Advance(bodies[i], {}, dt) : npc::Advance(bodies[i], {}, dt);
    }
  }

 private:
  // How a body would move if none were in its way, and its claim to.
  struct Will {
    Vec2 velocity;
    float rank = 0;
  };

  std::span<const Neighbor> FindNeighbors(std::span<const Body> bodies, size_t i,
                                          std::span<Neighbor, kMostNeighbors> room) const {
    std::array<const Body*, kMostNeighbors> found;
    size_t count = 0;
    for (const Body* other : grid_.Nearest(bodies[i].position, sight_, found, &bodies[i])) {
      const size_t index = other - bodies.data();
      const Vec2 offset = other->position - bodies[i].position;
      const float distance = Length(offset);
      // Of two on one spot, each takes the other to be on the opposite side.
      const Vec2 way = distance > 0 ? offset / distance
                                    : Normalized(Random(i + index).InDisc()) * (i < index ? 1 : -1);
      room[count++] = {index, way, distance, distance - bodies[i].radius - other->radius};
    }
    return room.first(count);
  }

  // A body that is held up keeps to one side. One that is pressed by another of higher rank steps
  // back and aside, and takes on nearly that rank, so that those behind it make room in turn.
  Will WillOf(const Body& body, Vec2 push, std::span<const Neighbor> near, float dt) const {
    constexpr float kRankLost = 0.005F;  // At each body, so that no ring presses itself for ever.
    Will will{Clamped(body.velocity + Clamped(push, body.max_force * dt), body.max_speed)};
    if (const float speed = Length(will.velocity); speed > 0.1F * body.max_speed) {
      const Vec2 heading = will.velocity / speed;
      // By heading, so that a stream keeps its right of way. The axis is no grid's.
      will.rank = 2 + Dot(heading, {0.8F, 0.6F});
      if (!near.empty() && Dot(body.velocity, heading) < 0.3F * speed)
        will.velocity += Perpendicular(will.velocity);
    }
    const Neighbor* presser = nullptr;
    for (const Neighbor& other : near) {
      if (other.gap > body.radius) continue;
      const Will& theirs = last_wills_[other.index];
      if (theirs.rank - kRankLost > will.rank &&
          Dot(theirs.velocity, other.way) < -0.3F * Length(theirs.velocity)) {
        will.rank = theirs.rank - kRankLost;
        presser = &other;
      }
    }
    if (presser == nullptr) return will;
    const Vec2 theirs = last_wills_[presser->index].velocity;
    const Vec2 side = Perpendicular(theirs);
    const Vec2 aside = side * (Dot(side, presser->way) <= 0 ? 0.7F : -0.7F);
    if (const float excess = Dot(will.velocity - theirs * 2, presser->way); excess > 0)
      will.velocity = Clamped(will.velocity - presser->way * excess + aside, body.max_speed);
    return will;
  }

  const float horizon_;
  float sight_ = 0;
  SpatialGrid grid_{1};
  std::vector<Will> wills_;
  std::vector<Will> last_wills_;
  std::vector<Vec2> velocities_;
};

Avoidance::Avoidance(float horizon) : state_(std::make_unique<State>(horizon)) {}
Avoidance::Avoidance(Avoidance&&) noexcept = default;
Avoidance& Avoidance::operator=(Avoidance&&) noexcept = default;
Avoidance::~Avoidance() = default;

void Avoidance::Advance(std::span<Body> bodies, std::span<const Vec2> forces, float dt) {
  state_->Advance(bodies, forces, dt, nullptr);
}

void Avoidance::Advance(std::span<Body> bodies, std::span<const Vec2> forces, float dt,
                        const WalkGrid& walls) {
  state_->Advance(bodies, forces, dt, &walls);
}

}  // namespace jerboa::npc
