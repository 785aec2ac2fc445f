#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "maps/geometry.h"

namespace jerboa {

// Clockwise on a map whose y grows down. Odd ones are diagonal, and lie between their two parts.
enum Direction : uint32_t {
  kEast,
  kSouthEast,
  kSouth,
  kSouthWest,
  kWest,
  kNorthWest,
  kNorth,
  kNorthEast,
};

// Bit d stands for direction d.
using DirectionSet = uint32_t;

inline constexpr std::array<int32_t, 8> kStepX = {1, 1, 0, -1, -1, -1, 0, 1};
inline constexpr std::array<int32_t, 8> kStepY = {0, 1, 1, 1, 0, -1, -1, -1};

constexpr bool IsDiagonal(uint32_t direction) { return (direction & 1) != 0; }

// Calls visit(Direction) for each of a set.
template <class Visit>
void ForEachDirection(DirectionSet directions, Visit visit) {
  for (; directions != 0; directions &= directions - 1)
    visit(static_cast<Direction>(std::countr_zero(directions)));
}

// Turns clockwise by `eighths`, which may be negative.
constexpr Direction Turn(uint32_t direction, int eighths) {
  return static_cast<Direction>((direction + 8 + eighths) % 8);
}

constexpr Cell Step(Cell from, uint32_t direction, int32_t count = 1) {
  return {from.x + kStepX[direction] * count, from.y + kStepY[direction] * count};
}

constexpr int32_t Sign(int32_t value) { return (value > 0) - (value < 0); }

// The direction of the first step from `from` to `to`, diagonal steps first. They must differ.
constexpr Direction Towards(Cell from, Cell to) {
  constexpr uint64_t kBySigns = 0x123004765;  // One digit for each of the 3x3 neighbours.
  const int neighbour = (Sign(to.y - from.y) + 1) * 3 + Sign(to.x - from.x) + 1;
  return static_cast<Direction>(kBySigns >> (neighbour * 4) & 7);
}

// Where the way from `from` to `to`, diagonal steps first, turns straight. May be either end.
inline Cell BendBetween(Cell from, Cell to) {
  const int32_t diagonal = std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
  return {from.x + Sign(to.x - from.x) * diagonal, from.y + Sign(to.y - from.y) * diagonal};
}

// The steps between two cells with nothing in the way.
inline int32_t StepsBetween(Cell a, Cell b) {
  return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y));
}

// Fixed-point costs of a step. Their ratio is a convergent of sqrt 2, so two paths compare exactly
// as their real lengths do unless they differ by 13,860 diagonal steps or more.
inline constexpr uint32_t kStraightCost = 13860;
inline constexpr uint32_t kDiagonalCost = 19601;

}  // namespace jerboa
