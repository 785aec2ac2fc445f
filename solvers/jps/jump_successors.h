#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "maps/grid/direction.h"
#include "solvers/jps/jump_locators.h"

// The successor rule of jump point search, over any locator. Of all equally short ways it follows
// only the one that takes its diagonal steps first.

namespace jerboa {

// For the direction of arrival and a cell's legal moves, the directions that such a way can go on.
inline constexpr auto kOnwardDirections = [] {
  std::array<std::array<uint8_t, 256>, 8> onward{};
  for (uint32_t arrival = 0; arrival < 8; ++arrival) {
    for (DirectionSet moves = 0; moves < 256; ++moves) {
      DirectionSet set = 1U << arrival;
      for (const int side : {-1, 1}) {
        const auto can = [&](int turn) { return (moves >> Turn(arrival, turn * side) & 1) != 0; };
        if (IsDiagonal(arrival)) {
          set |= 1U << Turn(arrival, side);
        } else if (can(2) && !can(3)) {  // A wall has just ended on this side.
          set |= 1U << Turn(arrival, side) | 1U << Turn(arrival, 2 * side);
        }
      }
      onward[arrival][moves] = static_cast<uint8_t>(set & moves);
    }
  }
  return onward;
}();

// How far each direction was followed from a cell; 0 for one that was not.
using Reaches = std::array<int32_t, 8>;

inline constexpr Reaches kUnknownReaches = {Jump::kUnknown, Jump::kUnknown, Jump::kUnknown,
                                            Jump::kUnknown, Jump::kUnknown, Jump::kUnknown,
                                            Jump::kUnknown, Jump::kUnknown};

// Calls found(Cell, fixed-point cost, Direction of arrival) for the jump points in `directions`,
// which must be legal moves. With kPrune it looks through the turning points on diagonals to the
// jump points behind them.
template <bool kPrune, class Locator, class Found>
Reaches ForEachJumpPoint(const Locator& locator, Cell from, DirectionSet directions, Found found) {
  Reaches reaches{};
  for (DirectionSet rest = directions & 0x55; rest != 0; rest &= rest - 1) {
    const auto direction = static_cast<Direction>(std::countr_zero(rest));
    const Jump jump = locator.Straight(from, direction);
    reaches[direction] = jump.steps;
    if (jump.found) found(Step(from, direction, jump.steps), jump.steps * kStraightCost, direction);
  }
  for (DirectionSet rest = directions & 0xAA; rest != 0; rest &= rest - 1) {
    const auto direction = static_cast<Direction>(std::countr_zero(rest));
    const Jump jump =
        locator.Diagonal(from, direction, [&](Cell at, int32_t steps, Jump left, Jump right) {
          const auto take = [&](Jump part, Direction along) {
            if (!part.found) return;
            found(Step(at, along, part.steps), steps * kDiagonalCost + part.steps * kStraightCost,
                  along);
          };
          if constexpr (kPrune) {
            take(left, Turn(direction, -1));
            take(right, Turn(direction, 1));
          }
          return kPrune;
        });
    reaches[direction] = jump.steps;
    if (jump.found) found(Step(from, direction, jump.steps), jump.steps * kDiagonalCost, direction);
  }
  return reaches;
}

// Whether the way from `from` to `to`, diagonal steps first, is free and begins within `reaches`.
// The cells must differ. This stands in for looking out for the goal during every scan.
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
