#pragma once

#include <cstddef>
#include <iterator>
#include <random>

// Draws that are the same on every platform, which those of <random>'s distributions are not.

namespace jerboa {

// From 0 to `count` - 1.
inline int Pick(std::mt19937& random, size_t count) { return static_cast<int>(random() % count); }

inline bool OneIn(std::mt19937& random, size_t count) { return Pick(random, count) == 0; }

template <class Choices>
auto PickFrom(std::mt19937& random, const Choices& choices) {
  return choices[Pick(random, std::size(choices))];
}

}  // namespace jerboa
