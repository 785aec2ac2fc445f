#pragma once

#include <cstdint>

namespace jerboa {

// Advances `state` and returns 64 random bits: SplitMix64 (Steele, Lea and Flood, 2014). Unlike the
// standard distributions, what is made of these is the same with every compiler.
constexpr uint64_t SplitMix(uint64_t& state) {
  uint64_t bits = state += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

}  // namespace jerboa
