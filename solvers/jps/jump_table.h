#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "maps/grid/bitmap.h"
#include "maps/grid/direction.h"
#include "memory/large_array.h"

namespace jerboa {

// The JPS+ table (Harabor and Grastien, "Improving Jump Point Search", 2014): for each cell and
// direction, how far it is to the next jump point or, failing that, to the wall. A diagonal's jump
// points are the cells from which a straight jump finds one.
//
// A search's time goes mostly on cache misses in this table, so a distance gets one byte, and the
// rare long jump is read in several strides. Immutable.
class JumpTable {
 public:
  // The low seven bits are the distance; the top bit says that it ends on a jump point.
  using Code = uint8_t;
  static constexpr Code kJumpBit = 128;
  // This distance means "at least so far": go on for kStride cells, and read again.
  static constexpr Code kFar = 127;
  static constexpr int32_t kStride = kFar - 1;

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

  static constexpr size_t kBytesPerCell = 8;

  explicit JumpTable(const Bitmap& free);

  // Entries lie row by row, so stride(d) further on is the next in direction d.
  const Entry& At(Cell cell) const { return entries_[cell.y * strides_[kSouth] + cell.x]; }
  ptrdiff_t stride(uint32_t direction) const { return strides_[direction]; }

  size_t Bytes() const { return entries_.Bytes(); }

 private:
  template <int kSignY>
  void Sweep(const Bitmap& free);

  std::array<ptrdiff_t, 8> strides_;
  LargeArray<Entry> entries_;
};

}  // namespace jerboa
