#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "maps/grid/grid_layer.h"

namespace jerboa {

// A mover's way of moving over ground of one cost, as jump points see it: eight directions, a
// corner rule, and whole prices with a diagonal of one to two straight steps.
//
// The taut path round a set of walls is the same for any such diagonal. The square root of 2 is
// 19,601 to 13,860, so two paths compare as their real lengths do unless they differ by 13,860
// diagonal steps; a decimal such as 1.4 is exact.
//
// A mover that has no diagonal, or pays more than two steps for it, is a `staircase` one: each of
// its diagonals stands for the two straight steps round it. If it may pass between two walls it
// `squeezes`, and that step is no part of a jump.
struct Gait {
  // `costs` are those besides plain steps that are to be priced, in straight steps.
  explicit Gait(const GridLayer& layer, std::span<const double> costs = {});

  // The price between two cells with nothing in the way.
  uint32_t Across(Cell a, Cell b) const {
    const auto dx = static_cast<uint32_t>(std::abs(a.x - b.x));
    const auto dy = static_cast<uint32_t>(std::abs(a.y - b.y));
    return std::max(dx, dy) * straight + std::min(dx, dy) * (diagonal - straight);
  }

  // Of a link, or of a step that is no part of a jump. Not rounded; and never zero, so that no
  // circle is free.
  double PriceOf(double cost, bool is_diagonal = false) const {
    return std::max(1.0, cost * (is_diagonal ? true_diagonal_ : straight));
  }

  // The length of a way of plain steps that has this price, if only one can.
  std::optional<double> LengthOf(uint64_t price) const;

  // In straight steps, all but a rounding error under the cost of any way that has this price.
  double StepsAt(double price) const {
    return breaks_ties_ ? std::floor(price / straight + 2e-3) : price / straight;
  }

  // The steps of a jump that are legal from a cell of `free`.
  DirectionSet MovesFrom(const Bitmap& free, Cell cell) const {
    return (*moves_)[free.Around(cell)];
  }

  // Of all equally short ways, jumps follow only the one that takes its diagonal steps first. These
  // are the directions in which that can go on from a cell with these legal moves.
  DirectionSet Onward(uint32_t arrival, DirectionSet moves) const {
    return turns_->onward[arrival][moves];
  }

  // The directions of arrival for which such a cell is a jump point: a wall forces a turn there.
  DirectionSet Stops(DirectionSet moves) const { return turns_->stops[moves]; }

  bool cuts() const { return corners != CornerRule::kBothFree; }

  uint32_t straight = kStraightCost;
  uint32_t diagonal = kDiagonalCost;
  bool staircase;
  bool squeezes;
  CornerRule corners;

  struct Turns {
    std::array<std::array<uint8_t, 256>, 8> onward{};
    std::array<uint8_t, 256> stops{};
  };

 private:
  const MoveTable* moves_;
  const Turns* turns_;
  double diagonal_length_;
  double true_diagonal_;           // The price of the mover's own diagonal step.
  uint32_t inverse_diagonal_ = 0;  // Modulo `straight`, if there is one.
  bool whole_ = false;             // Whether prices are in true proportion.
  bool breaks_ties_ = false;       // Whether a diagonal has a price of 1 more than it should.
};

}  // namespace jerboa
