#include "client/npc/spatial_grid.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

namespace jerboa::npc {

int32_t SpatialGrid::Coordinate(float value) const {
  // In this order the two bounds also turn a NaN into a number.
  return static_cast<int32_t>(std::floor(std::max(-1e9F, std::min(value * scale_, 1e9F))));
}

void SpatialGrid::Build(std::span<const Body> bodies) {
  bodies_ = bodies;
  bits_ = static_cast<int>(std::bit_width(bodies.size()) + 2) / 2;
  mask_ = (1 << bits_) - 1;
  const auto bucket_of = [this](Vec2 at) { return Bucket(Coordinate(at.x), Coordinate(at.y)); };

  starts_.assign((size_t{1} << 2 * bits_) + 1, 0);
  positions_.clear();
  for (const Body& body : bodies) {
    positions_.push_back(body.position);
    ++starts_[bucket_of(body.position)];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(bodies.size());
  for (auto i = static_cast<uint32_t>(bodies.size()); i-- > 0;) {
    entries_[--starts_[bucket_of(positions_[i])]] = {positions_[i], i};
  }
}

std::span<const Body*> SpatialGrid::Nearest(Vec2 center, float radius, std::span<const Body*> room,
                                            const Body* skip) const {
  if (room.empty() || entries_.empty() || !(radius >= 0)) return {};
  const auto rank = [&](const Body* body) {
    return std::pair(LengthSquared(positions_[body - bodies_.data()] - center), body);
  };
  size_t count = 0;
  float limit = radius * radius;
  const auto scan = [&](size_t first_bucket, size_t last_bucket) {
    for (uint32_t i = starts_[first_bucket]; i < starts_[last_bucket + 1]; ++i) {
      const float distance = LengthSquared(entries_[i].position - center);
      const Body* body = &bodies_[entries_[i].body];
      if (!(distance <= limit) || body == skip) continue;
      size_t place = count;
      for (; place > 0 && std::pair(distance, body) < rank(room[place - 1]); --place) {
        if (place < room.size()) room[place] = room[place - 1];
      }
      if (place == room.size()) continue;
      room[place] = body;
      count = std::min(count + 1, room.size());
      if (count == room.size()) limit = rank(room.back()).first;
    }
  };

  // No bucket is visited twice, however wide the query.
  const int32_t left = Coordinate(center.x - radius);
  const int32_t right = std::min(Coordinate(center.x + radius), left + mask_);
  const int32_t top = Coordinate(center.y - radius);
  const int32_t rows = std::min(Coordinate(center.y + radius) - top, mask_) + 1;
  for (int32_t i = 0; i < rows; ++i) {
    // The middle row first: in a crowd its bodies fill the room, and the rest are soon turned away.
    const int32_t row = top + (i == 0 ? rows / 2 : i - (i <= rows / 2));
    const size_t first = Bucket(left, row);
    const size_t last = Bucket(right, row);
    if (first <= last) {
      scan(first, last);
    } else {
      scan(first, Bucket(mask_, row));
      scan(Bucket(0, row), last);
    }
  }
  return room.first(count);
}

}  // namespace jerboa::npc
