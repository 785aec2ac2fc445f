#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "maps/grid/bitmap.h"
#include "maps/grid/direction.h"
#include "maps/grid/grid_layer.h"
#include "solvers/jps/jump_table.h"

// Three ways to find the next jump point: cell by cell, by bit scans, and from the table. Each has
//
//   DirectionSet Moves(Cell);
//   Jump Straight(Cell, Direction);
//   Jump Diagonal(Cell, Direction, visit);
//   bool IsClear(Cell, Direction, int32_t steps);
//
// Diagonal calls visit(Cell at, int32_t steps, Jump left, Jump right) at each cell from which one
// of the diagonal's two straight parts finds a jump point, and stops there if that returns false.
// Its Jump is `found` if the diagonal goes on beyond where it stopped.

namespace jerboa {

struct Jump {
  static constexpr int32_t kUnknown = std::numeric_limits<int32_t>::max();

  // To the jump point if one was found; else to the last cell before the wall, or kUnknown.
  int32_t steps = 0;
  bool found = false;
};

// Finds straight jump points a cell at a time (Harabor and Grastien, "The JPS Pathfinding System",
// 2012): a cell is one if a wall beside the last cell has ended beside it.
struct CellScan {
  static constexpr size_t kExpansionsPerPoll = 4;

  template <int kSign>
  static Jump Along(const Bitmap& free, Cell from) {
    const uint8_t* const above = free.Row(from.y - 1);
    const uint8_t* const row = free.Row(from.y);
    const uint8_t* const below = free.Row(from.y + 1);
    for (int32_t x = from.x + kSign, steps = 1;; x += kSign, ++steps) {
      if (!Bitmap::Get(row, x)) return {steps - 1, false};
      if ((Bitmap::Get(above, x) && !Bitmap::Get(above, x - kSign)) ||
          (Bitmap::Get(below, x) && !Bitmap::Get(below, x - kSign))) {
        return {steps, true};
      }
    }
  }
};

// The same test on 64 cells at once (Harabor and Grastien, "Improving Jump Point Search", 2014).
// Words are read from the nearest byte, so that one covers almost every jump.
struct BitScan {
  static constexpr size_t kExpansionsPerPoll = 64;

  template <int kSign>
  static Jump Along(const Bitmap& free, Cell from) {
    const uint8_t* const above = free.Row(from.y - 1);
    const uint8_t* const row = free.Row(from.y);
    const uint8_t* const below = free.Row(from.y + 1);
    int32_t byte = (from.x >> 3) - (kSign > 0 ? 0 : 7);
    int32_t bit = (from.x & 7) + (kSign > 0 ? 0 : 56);  // Where `from` is, in the current word.
    uint64_t ahead = kSign > 0 ? ~uint64_t{1} << bit : (uint64_t{1} << bit) - 1;
    for (;; byte += 7 * kSign, bit -= 56 * kSign) {
      const uint64_t a = Bitmap::WordAt(above, byte);
      const uint64_t b = Bitmap::WordAt(below, byte);
      const uint64_t cells = Bitmap::WordAt(row, byte);
      const uint64_t opens =
          kSign > 0 ? (a & ~(a << 1)) | (b & ~(b << 1)) : (a & ~(a >> 1)) | (b & ~(b >> 1));
      if (const uint64_t stops = (opens | ~cells) & ahead; stops != 0) {
        const int32_t stop = kSign > 0 ? std::countr_zero(stops) : 63 - std::countl_zero(stops);
        const bool found = (cells >> stop & 1) != 0;
        return {(stop - bit) * kSign - !found, found};
      }
      ahead = kSign > 0 ? ~uint64_t{1} : ~uint64_t{0} >> 1;
    }
  }
};

// Needs nothing but the layer's bitmaps, so it sees an instance's patches.
template <class Scan>
class ScanLocator {
 public:
  static constexpr size_t kExpansionsPerPoll = Scan::kExpansionsPerPoll;

  explicit ScanLocator(const GridLayer& layer) : layer_(layer) {}

  DirectionSet Moves(Cell cell) const { return layer_.MovesFrom(cell); }

  Jump Straight(Cell from, Direction direction) const {
    const bool level = kStepY[direction] == 0;
    const Bitmap& lines = level ? layer_.rows() : layer_.columns();
    const Cell cell = level ? from : Cell{from.y, from.x};
    if (direction < kWest) return Scan::template Along<1>(lines, cell);
    return Scan::template Along<-1>(lines, cell);
  }

  template <class Visit>
  Jump Diagonal(Cell from, Direction direction, Visit visit) const {
    switch (direction) {
      case kSouthEast:
        return Walk<1, 1>(from, visit);
      case kSouthWest:
        return Walk<-1, 1>(from, visit);
      case kNorthWest:
        return Walk<-1, -1>(from, visit);
      default:
        return Walk<1, -1>(from, visit);
    }
  }

  bool IsClear(Cell from, Direction direction, int32_t steps) const {
    return layer_.IsClear(from, direction, steps);
  }

 private:
  // A longer diagonal waits its turn in the heap. Otherwise one expansion would sweep the whole of
  // an open map, however near the goal.
  static constexpr int32_t kLongestDiagonal = 32;

  // The first step must be legal.
  template <int kSignX, int kSignY, class Visit>
  Jump Walk(Cell cell, Visit& visit) const {
    for (int32_t steps = 1;; ++steps) {
      cell = {cell.x + kSignX, cell.y + kSignY};
      const Jump level = Scan::template Along<kSignX>(layer_.rows(), cell);
      const Jump upright = Scan::template Along<kSignY>(layer_.columns(), {cell.y, cell.x});
      if ((level.found | upright.found) &&
          !(kSignX == kSignY ? visit(cell, steps, level, upright)
                             : visit(cell, steps, upright, level))) {
        return {steps, true};
      }
      if (level.steps == 0 || upright.steps == 0 ||
          !layer_.rows().Get({cell.x + kSignX, cell.y + kSignY})) {
        return {steps, false};
      }
      if (steps == kLongestDiagonal) return {steps, true};
    }
  }

  const GridLayer& layer_;
};

class TableLocator {
 public:
  static constexpr size_t kExpansionsPerPoll = 256;

  explicit TableLocator(const JumpTable& table) : table_(table) {}

  DirectionSet Moves(Cell cell) const { return table_.At(cell).Moves(); }

  Jump Straight(Cell from, Direction direction) const { return Read(&table_.At(from), direction); }

  template <class Visit>
  Jump Diagonal(Cell from, Direction direction, Visit visit) const {
    const JumpTable::Entry* entry = &table_.At(from);
    for (int32_t steps = 0;;) {
      const Jump next = Read(entry, direction);
      if (!next.found) return {next.steps == Jump::kUnknown ? next.steps : steps + next.steps};
      steps += next.steps;
      entry += next.steps * table_.stride(direction);
      if (!visit(Step(from, direction, steps), steps, Read(entry, Turn(direction, -1)),
                 Read(entry, Turn(direction, 1)))) {
        return {steps, true};
      }
    }
  }

  bool IsClear(Cell from, Direction direction, int32_t steps) const {
    for (const JumpTable::Entry* entry = &table_.At(from);;) {
      const JumpTable::Code code = entry->codes[direction];
      const int32_t known = code & JumpTable::kFar;
      if (known >= steps) return true;
      if (code < JumpTable::kFar) return false;
      steps -= known;
      entry += known * table_.stride(direction);
    }
  }

 private:
  Jump Read(const JumpTable::Entry* entry, Direction direction) const {
    JumpTable::Code code = entry->codes[direction];
    if ((code & JumpTable::kFar) != JumpTable::kFar) [[likely]] {
      return {code & JumpTable::kFar, code >= JumpTable::kJumpBit};
    }
    if (code == JumpTable::kFar) return {Jump::kUnknown, false};
    int32_t steps = 0;
    for (; code == (JumpTable::kJumpBit | JumpTable::kFar); code = entry->codes[direction]) {
      steps += JumpTable::kStride;
      entry += JumpTable::kStride * table_.stride(direction);
    }
    return {steps + (code & JumpTable::kFar), true};
  }

  const JumpTable& table_;
};

}  // namespace jerboa
