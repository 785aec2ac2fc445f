#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "maps/geometry.h"
#include "memory/shared_array.h"
#include "solvers/jps/even_ground.h"

namespace jerboa {

// The cells at which a shortest path can bend round the outer corner of a wall, and the gates,
// numbered from 0. Every jump that finds anything ends on one. Immutable.
class Corners {
 public:
  explicit Corners(const EvenGround& ground);

  uint32_t count() const { return count_; }

  bool Contains(Cell cell) const { return (BlockAt(cell).bits >> BitOf(cell) & 1) != 0; }

  // `cell` must be a corner. Corners that are close on the map mostly have close numbers.
  uint32_t IdOf(Cell cell) const {
    const Block& block = BlockAt(cell);
    return block.first + std::popcount(block.bits & ((uint64_t{1} << BitOf(cell)) - 1));
  }

  // Every corner, by id.
  std::vector<Cell> List() const;

  size_t Bytes() const { return blocks_.Bytes(); }

  // Which of the 64 cells that begin at byte `byte` of row `y` are corners.
  static uint64_t Find(const EvenGround& ground, int32_t y, int32_t byte);

 private:
  // 8x8 cells.
  struct [[gnu::packed, gnu::aligned(4)]] Block {
    uint64_t bits = 0;
    uint32_t first = 0;
  };

  const Block& BlockAt(Cell cell) const { return blocks_[(cell.y >> 3) * across_ + (cell.x >> 3)]; }
  static uint32_t BitOf(Cell cell) { return (cell.y & 7) * 8 + (cell.x & 7); }

  size_t across_;
  SharedArray<Block> blocks_;
  uint32_t count_ = 0;
};

}  // namespace jerboa
