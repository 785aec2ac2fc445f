#pragma once

#include <cstdint>

#include "client/npc/vec2.h"

namespace jerboa::npc {

// SplitMix64 (Steele, Lea and Flood, 2014). It is small enough for each NPC to have its own and,
// unlike the standard distributions, gives the same numbers with every compiler.
class Random {
 public:
  explicit Random(uint64_t seed = 0) : state_(seed) {}

  uint64_t Next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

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
