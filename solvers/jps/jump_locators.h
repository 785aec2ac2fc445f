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
//   const Gait& gait();
//   bool IsEven(Cell);
//   bool IsGate(Cell);  // If so, ForEachRoughArc(Cell, visit) gives the arcs that are no jumps.
//   DirectionSet Moves(Cell);
//   void Prefetch(Cell);
//   Spot SpotAt(Cell);  // What all jumps from the cell have in common.
//   Jump Straight(Spot, Direction);
//   Jump Diagonal(Spot, Direction, visit);
//   bool IsClear(Cell, Direction, int32_t steps);
//
// Diagonal calls visit(Cell at, int32_t steps, Jump left, Jump right) at each cell from which one
// of the diagonal's two straight parts finds a jump point, and stops there if that returns false.
// Its Jump is `found` if it stopped there or on a jump point, and not at a wall.

namespace jerboa {

struct Jump {
  static constexpr int32_t kUnknown = std::numeric_limits<int32_t>::max();

  // To the jump point if one was found; else to the last cell before the wall, or kUnknown.
  int32_t steps = 0;
  bool found = false;
};

// Of some cells in a row, each a bit, those at which a straight jump stops. The other arguments are
// the cells behind each, beside it on one side, and ahead of it.
template <bool kUsual, class Bits>
Bits StopsBeside(const Gait& gait, Bits side_behind, Bits side, Bits side_ahead, Bits ahead) {
  if constexpr (!kUsual) {
    const Bits ends = ~side & side_ahead;
    if (gait.cuts()) return gait.corners == CornerRule::kAlways ? ends : ends & ahead;
    return (side & ~side_behind) | (ends & ~ahead);
  }
  return side & ~side_behind;
}

// Finds straight jump points a cell at a time (Harabor and Grastien, "Online Graph Pruning for
// Pathfinding on Grid Maps", 2011, and "The JPS Pathfinding System", 2012). kUsual is for a gait
// that neither cuts corners nor squeezes.
struct CellScan {
  static constexpr size_t kExpansionsPerPoll = 4;

  template <bool kUsual, int kSign>
  static Jump Along(const Gait& gait, const Bitmap& free, Cell from) {
    const uint8_t* const above = free.Row(from.y - 1);
    const uint8_t* const row = free.Row(from.y);
    const uint8_t* const below = free.Row(from.y + 1);
    for (int32_t x = from.x + kSign, steps = 1;; x += kSign, ++steps) {
      if (!Bitmap::Get(row, x)) return {steps - 1, false};
      const auto stops = [&](const uint8_t* side) {
        return StopsBeside<kUsual, uint32_t>(gait, Bitmap::Get(side, x - kSign),
                                             Bitmap::Get(side, x), Bitmap::Get(side, x + kSign),
                                             Bitmap::Get(row, x + kSign));
      };
      if ((stops(above) | stops(below)) != 0) return {steps, true};
    }
  }
};

// The same test on 64 cells at once (Harabor and Grastien, "Improving Jump Point Search", 2014).
// Words are read from the nearest byte, so that one covers almost every jump.
struct BitScan {
  static constexpr size_t kExpansionsPerPoll = 64;

  template <bool kUsual, int kSign>
  static Jump Along(const Gait& gait, const Bitmap& free, Cell from) {
    const uint8_t* const above = free.Row(from.y - 1);
    const uint8_t* const row = free.Row(from.y);
    const uint8_t* const below = free.Row(from.y + 1);
    int32_t byte = (from.x >> 3) - (kSign > 0 ? 0 : 7);
    int32_t bit = (from.x & 7) + (kSign > 0 ? 0 : 56);  // Where `from` is, in the current word.
    uint64_t ahead = kSign > 0 ? ~uint64_t{1} << bit : (uint64_t{1} << bit) - 1;
    const auto last = [](uint64_t word) { return kSign > 0 ? word << 1 : word >> 1; };
    const auto next = [](uint64_t word) { return kSign > 0 ? word >> 1 : word << 1; };
    for (;; byte += 7 * kSign, bit -= 56 * kSign) {
      const uint64_t cells = Bitmap::WordAt(row, byte);
      const auto beside = [&](uint64_t side) {
        return StopsBeside<kUsual>(gait, last(side), side, next(side), next(cells));
      };
      const uint64_t turns =
          beside(Bitmap::WordAt(above, byte)) | beside(Bitmap::WordAt(below, byte));
      if (const uint64_t stops = (turns | ~cells) & ahead; stops != 0) {
        const int32_t stop = kSign > 0 ? std::countr_zero(stops) : 63 - std::countl_zero(stops);
        const bool found = (cells >> stop & 1) != 0;
        return {(stop - bit) * kSign - !found, found};
      }
      ahead = kSign > 0 ? ~uint64_t{1} : ~uint64_t{0} >> 1;
    }
  }
};

// Needs nothing but the bitmaps of a layer of one cost and no links, so it sees an instance's
// patches. Its only gates are those of squeezes.
template <class Scan, bool kUsual>
class ScanLocator {
 public:
  static constexpr size_t kExpansionsPerPoll = Scan::kExpansionsPerPoll;

  ScanLocator(const GridLayer& layer, const Gait& gait) : layer_(layer), gait_(gait) {}

  const Gait& gait() const { return gait_; }
  static bool IsEven(Cell /*cell*/) { return true; }
  bool IsGate(Cell cell) const { return !kUsual && gait_.squeezes && SqueezesFrom(cell) != 0; }
  void ForEachRoughArc(Cell gate, auto visit) const {
    ForEachDirection(SqueezesFrom(gate),
                     [&](Direction way) { visit(Step(gate, way), gait_.PriceOf(1, true)); });
  }

  DirectionSet Moves(Cell cell) const { return gait_.MovesFrom(layer_.rows(), cell); }

  static void Prefetch(Cell /*cell*/) {}
  static Cell SpotAt(Cell cell) { return cell; }

  Jump Straight(Cell from, Direction direction) const {
    const bool level = kStepY[direction] == 0;
    const Bitmap& lines = level ? layer_.rows() : layer_.columns();
    const Cell cell = level ? from : Cell{from.y, from.x};
    if (direction < kWest) return Scan::template Along<kUsual, 1>(gait_, lines, cell);
    return Scan::template Along<kUsual, -1>(gait_, lines, cell);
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
    if (!IsDiagonal(direction)) return layer_.IsFreeAlong(from, direction, steps);
    for (; steps > 0 && (Moves(from) >> direction & 1) != 0; --steps) from = Step(from, direction);
    return steps == 0;
  }

 private:
  DirectionSet SqueezesFrom(Cell cell) const {
    const DirectionSet moves = layer_.MovesAmongCells(cell);
    return moves & 0xAA & ~(moves << 1 | moves >> 1 | moves << 7);
  }

  // A longer diagonal waits its turn in the heap. Otherwise one expansion would sweep the whole of
  // an open map, however near the goal.
  static constexpr int32_t kLongestDiagonal = 32;

  // The first step must be legal.
  template <int kSignX, int kSignY, class Visit>
  Jump Walk(Cell cell, Visit& visit) const {
    for (int32_t steps = 1;; ++steps) {
      cell = {cell.x + kSignX, cell.y + kSignY};
      constexpr Direction kDirection = Towards({0, 0}, {kSignX, kSignY});
      const DirectionSet moves = kUsual ? 0 : Moves(cell);
      if (!kUsual && ((gait_.Stops(moves) >> kDirection & 1) != 0 || IsGate(cell)))
        return {steps, true};
      const Jump level = Scan::template Along<kUsual, kSignX>(gait_, layer_.rows(), cell);
      const Jump upright =
          Scan::template Along<kUsual, kSignY>(gait_, layer_.columns(), {cell.y, cell.x});
      if ((level.found | upright.found) &&
          !(kSignX == kSignY ? visit(cell, steps, level, upright)
                             : visit(cell, steps, upright, level))) {
        return {steps, true};
      }
      if (kUsual ? level.steps == 0 || upright.steps == 0 ||
                       !layer_.rows().Get({cell.x + kSignX, cell.y + kSignY})
                 : (moves >> kDirection & 1) == 0) {
        return {steps, false};
      }
      if (steps == kLongestDiagonal) return {steps, true};
    }
  }

  const GridLayer& layer_;
  const Gait& gait_;
};

// Its moves and jumps are only for cells of even ground.
class TableLocator {
 public:
  static constexpr size_t kExpansionsPerPoll = 256;

  TableLocator(const EvenGround& ground, const JumpTable& table)
      : ground_(ground), gates_(ground.gates()), table_(table.view()) {}

  const Gait& gait() const { return ground_.gait(); }
  bool IsGate(Cell cell) const { return gates_ != nullptr && gates_->Get(cell); }
  bool IsEven(Cell cell) const { return !IsGate(cell) || ground_.cells().Get(cell); }
  void ForEachRoughArc(Cell gate, auto visit) const {
    ground_.ForEachRoughArc(gate, Heading::kOut, visit);
  }

  DirectionSet Moves(Cell cell) const { return table_.At(cell).Moves(); }

  void Prefetch(Cell cell) const { __builtin_prefetch(&table_.At(cell)); }

  struct Spot {
    Cell cell;
    const JumpTable::Entry* entry;
  };
  Spot SpotAt(Cell cell) const { return {cell, &table_.At(cell)}; }

  Jump Straight(Spot from, Direction direction) const {
    return Read<127>(from.cell, direction, from.entry->codes[direction]).jump;
  }

  template <class Visit>
  Jump Diagonal(Spot start, Direction direction, Visit visit) const {
    const Direction left = Turn(direction, -1);
    const Direction right = Turn(direction, 1);
    auto [from, entry] = start;
    for (int32_t steps = 0;;) {
      const auto [next, code] = Read<63>(from, direction, entry->codes[direction]);
      if (!next.found) return {next.steps == Jump::kUnknown ? next.steps : steps + next.steps};
      steps += next.steps;
      if ((code & JumpTable::kCornerBit) != 0) return {steps, true};
      from = Step(from, direction, next.steps);
      entry = &table_.At(from);
      if (!visit(from, steps, Read<127>(from, left, entry->codes[left]).jump,
                 Read<127>(from, right, entry->codes[right]).jump)) {
        return {steps, true};
      }
    }
  }

  bool IsClear(Cell from, Direction direction, int32_t steps) const {
    for (const JumpTable::Code far = JumpTable::FarOf(direction);;) {
      const JumpTable::Code code = table_.At(from).codes[direction];
      const int32_t known = code & far;
      if (known >= steps) return true;
      if (code < far) return false;
      steps -= known;
      from = Step(from, direction, known);
    }
  }

  struct Reading {
    Jump jump;
    JumpTable::Code code;
  };

  // The jump that begins with this code, and its last code. kFar is the direction's.
  template <JumpTable::Code kFar>
  Reading Read(Cell from, Direction direction, JumpTable::Code code) const {
    if ((code & kFar) != kFar) [[likely]] {
      return {{code & kFar, code >= JumpTable::kJumpBit}, code};
    }
    if (code == kFar) return {{Jump::kUnknown, false}, code};
    int32_t steps = 0;
    while ((code & kFar) == kFar) {
      steps += kFar - 1;
      code = table_.At(Step(from, direction, steps)).codes[direction];
    }
    return {{steps + (code & kFar), true}, code};
  }

 private:
  const EvenGround& ground_;
  const Bitmap* gates_;
  JumpTable::View table_;
};

}  // namespace jerboa
