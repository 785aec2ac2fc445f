#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "maps/grid/direction.h"
#include "memory/shared_array.h"
#include "solvers/jps/even_ground.h"

namespace jerboa {

// The JPS+ table (Harabor and Grastien, "Improving Jump Point Search", 2014): for each cell and
// direction, how far it is to the next jump point or, failing that, to the wall. A diagonal also
// stops at its turning points: the cells from which a straight jump finds one.
//
// A search's time goes mostly on cache misses in this table, so a distance gets one byte, and the
// rare long jump is read in several strides. A cache line holds 4x2 cells, and there is none for
// those that are all wall. Immutable.
class JumpTable {
 public:
  // The low bits are the distance; the top bit says that it ends on a stop.
  using Code = uint8_t;
  static constexpr Code kJumpBit = 128;
  // Of a diagonal: the stop is a jump point, and not only a turning point.
  static constexpr Code kCornerBit = 64;
  // The bits of the distance. All set, they mean "at least so far": go one less, and read again.
  static constexpr Code FarOf(uint32_t direction) { return IsDiagonal(direction) ? 63 : 127; }

  struct Entry {
    // The legal single steps: the directions whose code is not zero.
    DirectionSet Moves() const {
      constexpr uint64_t kLow = 0x7F7F7F7F7F7F7F7F;
      uint64_t word;
      std::memcpy(&word, codes.data(), sizeof(word));
      // Sets the top bit of each byte with a distance, and gathers those bits in the top byte.
      return static_cast<DirectionSet>((((word & kLow) + kLow) & ~kLow) * 0x0002040810204081 >> 56);
    }

    std::array<Code, 8> codes;
  };

  // A copy of what a look-up needs, which the compiler can keep in registers.
  struct View {
    // `cell` must be even ground.
    const Entry& At(Cell cell) const {
      const uint32_t block = blocks[(cell.y >> 3) * across + (cell.x >> 3)];
      const uint32_t before = (1U << ((cell.y & 6) | (cell.x >> 2 & 1))) - 1;
      const size_t line = (block >> 8) + std::popcount(block & before);
      return entries[line * 8 + (cell.y & 1) * 4 + (cell.x & 3)];
    }

    // Starts on their way from memory the lines that a walk along each diagonal will read one by
    // one. `cell` may be any of the map.
    void PrefetchAround(Cell cell) const {
      __builtin_prefetch(&At(cell));
      for (int32_t steps = 2; steps <= 8; steps += 2) {
        for (const int32_t y : {std::max(cell.y - steps, 0), std::min(cell.y + steps, last.y)}) {
          __builtin_prefetch(&At({std::max(cell.x - steps, 0), y}));
          __builtin_prefetch(&At({std::min(cell.x + steps, last.x), y}));
        }
      }
    }

    const uint32_t* blocks;
    const Entry* entries;
    size_t across;
    Cell last;
  };

  // No map with more cells can have one.
  static constexpr size_t kMostCells = size_t{1} << 26;

  explicit JumpTable(const EvenGround& ground);

  View view() const { return {blocks_.data(), entries_.data(), across_, last_}; }

  size_t Bytes() const { return entries_.Bytes() + blocks_.Bytes(); }

 private:
  template <int kSignY>
  void Sweep(const EvenGround& ground, Entry* entries) const;

  // For each 8x8 cells: the number of their first line, and in the low byte which lines they have.
  size_t across_;
  SharedArray<uint32_t> blocks_;
  Cell last_;
  SharedArray<Entry> entries_;
};

}  // namespace jerboa
