#pragma once

#include <cstdint>

#include "base/random.h"
#include "client/npc/vec2.h"

namespace jerboa::npc {

// Small enough for each NPC to have its own, and gives the same numbers with every compiler.
class Random {
 public:
  explicit Random(uint64_t seed = 0) : state_(seed) {}

  uint64_t Next() { return SplitMix(state_); }

  // In [0, count); 0 if `count` is.
  uint32_t Below(uint32_t count) { return static_cast<uint32_t>((Next() >> 32) * count >> 32); }

  // In [-1, 1).
  float Signed() { return static_cast<float>(Next() >> 40) * 0x1p-23F - 1; }

  // Uniform over the disc of radius 1.
  Vec2 InDisc() {
    while (true) {
      const Vec2 point{Signed(), Signed()};
      if (LengthSquared(point) <= 1) return point;
    }
  }

 private:
  uint64_t state_;
};

}  // namespace jerboa::npc
