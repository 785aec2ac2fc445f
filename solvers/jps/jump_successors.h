#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "maps/grid/direction.h"
#include "solvers/jps/jump_locators.h"

// The successor rule of jump point search, over any locator. Of all equally short ways it follows
// only the one that takes its diagonal steps first.

namespace jerboa {

// How far each direction was followed from a cell; 0 for one that was not.
using Reaches = std::array<int32_t, 8>;

inline constexpr Reaches kUnknownReaches = {Jump::kUnknown, Jump::kUnknown, Jump::kUnknown,
                                            Jump::kUnknown, Jump::kUnknown, Jump::kUnknown,
                                            Jump::kUnknown, Jump::kUnknown};

// Calls found(Cell, price, Direction of arrival) for the jump points in `directions`,
// which must be legal moves. With kPrune it looks through the turning points on diagonals to the
// jump points behind them.
template <bool kPrune, class Locator, class Found>
Reaches ForEachJumpPoint(const Locator& locator, Cell from, DirectionSet directions, Found found) {
  Reaches reaches{};
  const auto spot = locator.SpotAt(from);
  const uint32_t straight = locator.gait().straight;
  const uint32_t diagonal = locator.gait().diagonal;
  for (DirectionSet rest = directions & 0x55; rest != 0; rest &= rest - 1) {
    const auto direction = static_cast<Direction>(std::countr_zero(rest));
    const Jump jump = locator.Straight(spot, direction);
    reaches[direction] = jump.steps;
    if (jump.found) found(Step(from, direction, jump.steps), jump.steps * straight, direction);
  }
  for (DirectionSet rest = directions & 0xAA; rest != 0; rest &= rest - 1) {
    const auto direction = static_cast<Direction>(std::countr_zero(rest));
    const Jump jump =
        locator.Diagonal(spot, direction, [&](Cell at, int32_t steps, Jump left, Jump right) {
          const auto take = [&](Jump part, Direction along) {
            if (!part.found) return;
            found(Step(at, along, part.steps), steps * diagonal + part.steps * straight, along);
          };
          if constexpr (kPrune) {
            take(left, Turn(direction, -1));
            take(right, Turn(direction, 1));
          }
          return kPrune;
        });
    reaches[direction] = jump.steps;
    if (jump.found) found(Step(from, direction, jump.steps), jump.steps * diagonal, direction);
  }
  return reaches;
}

// Whether the way from `from` to `to`, diagonal steps first, is free and begins within `reaches`.
// The cells must differ, and the first be even ground. This stands in for looking out for the goal
// during every scan.
template <class Locator>
bool IsDirect(const Locator& locator, Cell from, const Reaches& reaches, Cell to) {
  const Direction first = Towards(from, to);
  const Cell bend = IsDiagonal(first) ? BendBetween(from, to) : to;
  const int32_t steps = StepsBetween(from, bend);
  if (reaches[first] < steps) return false;
  if (reaches[first] == Jump::kUnknown && !locator.IsClear(from, first, steps)) return false;
  return bend == to || locator.IsClear(bend, Towards(bend, to), StepsBetween(bend, to));
}

}  // namespace jerboa
