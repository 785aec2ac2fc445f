#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "client/npc/types.h"
#include "client/npc/vec2.h"

namespace jerboa::npc {

// Finds the bodies near a point. It is rebuilt on each tick, in linear time, and its memory follows
// the number of bodies, not the size of the world. Threads may query it at once.
class SpatialGrid {
 public:
  // `cell_size` is above 0. Queries are fastest when it is about their radius.
  explicit SpatialGrid(float cell_size) : scale_(1 / cell_size) {}

  // Notes where the bodies are now. They must stay in the same memory until the next Build.
  void Build(std::span<const Body> bodies);

  // Fills the front of `room` with the bodies nearest to `center` within `radius`, nearest first,
  // and gives that part of it. Ties go to the earlier body. `skip` is left out.
  std::span<const Body*> Nearest(Vec2 center, float radius, std::span<const Body*> room,
                                 const Body* skip = nullptr) const;

 private:
  struct Entry {
    Vec2 position;
    uint32_t body;
  };

  int32_t Coordinate(float value) const;
  size_t Bucket(int32_t column, int32_t row) const {
    return (static_cast<size_t>(row & mask_) << bits_) + (column & mask_);
  }

  float scale_;
  // The world wraps around a square of buckets 2^bits_ wide, so neighbours in a row of cells are
  // neighbours in memory.
  int bits_ = 0;
  int32_t mask_ = 0;
  std::span<const Body> bodies_;
  std::vector<Vec2> positions_;   // By body.
  std::vector<Entry> entries_;    // By bucket.
  std::vector<uint32_t> starts_;  // Of each bucket in entries_, and then its size.
};

}  // namespace jerboa::npc
