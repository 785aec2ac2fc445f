#include "maps/grid/exits.h"

#include "maps/grid/direction.h"

namespace jerboa {
namespace {

// For each anchor, the walls of all the cells of a box of `span` that has its top left there.
std::vector<uint8_t> WallsUnder(std::span<const uint8_t> walls, size_t width, Cell span) {
  std::vector<uint8_t> under(walls.begin(), walls.end());
  // What wraps round a row's end belongs to anchors at which the mover does not fit.
  for (const auto& [count, step] : {std::pair(span.x, size_t{1}), std::pair(span.y, width)}) {
    for (int32_t covered = 1; covered < count; ++covered) {
      for (size_t i = 0; i + step < under.size(); ++i) under[i] |= under[i + step];
    }
  }
  return under;
}

}  // namespace

std::vector<uint8_t> FindExits(std::span<const uint8_t> walls, const Box& bounds, int size) {
  const size_t width = bounds.width();
  const auto index = [&](Cell cell) { return cell.y * width + cell.x; };
  std::vector<bool> astride(walls.size());
  if (size > 1) {
    const std::vector<uint8_t> narrow = WallsUnder(walls, width, {size - 1, size});
    const std::vector<uint8_t> low = WallsUnder(walls, width, {size, size - 1});
    for (size_t i = 0; i + width < walls.size(); ++i) {
      astride[i] = ((narrow[i] >> kEast | narrow[i + 1] >> kWest | low[i] >> kSouth |
                     low[i + width] >> kNorth) &
                    1) != 0;
    }
  }
  const std::vector<uint8_t> under = WallsUnder(walls, width, {size, size});
  const auto passes = [&](Cell from, uint32_t straight) {
    const Cell to = Step(from, straight);
    return bounds.Contains(to) && (under[index(from)] >> straight & 1) == 0 &&
           !astride[index(from)] && !astride[index(to)];
  };
  std::vector<uint8_t> exits(walls.size());
  bounds.ForEach([&](Cell cell) {
    const auto goes_round = [&](Direction first, Direction second) {
      return passes(cell, first) && passes(Step(cell, first), second);
    };
    for (uint32_t d = 0; d < 8; ++d) {
      const bool open =
          IsDiagonal(d) ? goes_round(Turn(d, -1), Turn(d, 1)) && goes_round(Turn(d, 1), Turn(d, -1))
                        : passes(cell, d);
      exits[index(cell)] |= static_cast<uint8_t>(open) << d;
    }
  });
  return exits;
}

}  // namespace jerboa
