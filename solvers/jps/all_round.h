#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "solvers/jps/jump_successors.h"
#include "solvers/search/topology.h"

namespace jerboa {

// What ForEachJumpPoint<true> gives for all the legal moves of a cell, in another order.
//
// It stands apart for speed, and takes 5% off a query by the index, which does this at both ends.
// The four diagonals take turns, so that their reads overlap; and every hit is written, but counted
// only if it is one, as no predictor can guess that.
template <class Found>
Reaches ForEachJumpPointAllRound(const TableLocator& locator, Cell from, Found found) {
  static constexpr auto kStride = [] {
    std::array<Place, 8> strides{};
    for (size_t i = 0; i < strides.size(); ++i) strides[i] = kStepY[i] * 65536 + kStepX[i];
    return strides;
  }();
  const uint32_t straight = locator.gait().straight;
  const uint32_t diagonal = locator.gait().diagonal;

  struct Hit {
    Place place;
    uint32_t price;
    Direction arrival;
  };
  std::array<Hit, 64> hits;
  size_t count = 0;
  const auto report = [&] {
    for (size_t i = 0; i < count; ++i) found(CellOf(hits[i].place), hits[i].price, hits[i].arrival);
    count = 0;
  };
  const auto look = [&](TableLocator::Spot spot, uint32_t price, Direction along, bool wanted) {
    const Jump jump = locator.Straight(spot, along);
    const auto steps = static_cast<uint32_t>(jump.steps);
    hits[count] = {PlaceOf(spot.cell) + kStride[along] * steps, price + straight * steps, along};
    count += jump.found & wanted;
    return jump.steps;
  };

  // A ring of the diagonals that have a stop ahead, each with its code where it stands.
  struct Walk {
    Place place;
    int32_t steps;
    Direction direction;
    JumpTable::Code code;
  };
  constexpr JumpTable::Code kFar = JumpTable::FarOf(kSouthEast);
  std::array<Walk, 4> walks;
  size_t end = 0;
  Reaches reaches{};
  const auto go_on = [&](const Walk& walk) {
    reaches[walk.direction] = walk.code == kFar ? Jump::kUnknown : walk.steps + walk.code;
    walks[end % walks.size()] = walk;
    end += walk.code / JumpTable::kJumpBit;
  };

  const TableLocator::Spot start = locator.SpotAt(from);
  for (const Direction direction : {kEast, kSouth, kWest, kNorth}) {
    reaches[direction] = look(start, 0, direction, true);
    go_on({PlaceOf(from), 0, Turn(direction, 1), start.entry->codes[Turn(direction, 1)]});
  }
  for (size_t turn = 0; turn < end; ++turn) {
    const Walk walk = walks[turn % walks.size()];
    const auto [jump, code] = locator.Read<kFar>(CellOf(walk.place), walk.direction, walk.code);
    const int32_t steps = walk.steps + jump.steps;
    const Place place = walk.place + kStride[walk.direction] * jump.steps;
    const TableLocator::Spot spot = locator.SpotAt(CellOf(place));
    const bool ends = (code & JumpTable::kCornerBit) != 0;
    hits[count] = {place, diagonal * steps, walk.direction};
    count += ends;
    look(spot, diagonal * steps, Turn(walk.direction, -1), !ends);
    look(spot, diagonal * steps, Turn(walk.direction, 1), !ends);
    go_on({place, steps, walk.direction,
           ends ? JumpTable::Code{0} : spot.entry->codes[walk.direction]});
    if (count + 2 > hits.size()) [[unlikely]]
      report();
  }
  report();
  return reaches;
}

}  // namespace jerboa
