#include "solvers/jps/corners.h"

#include <algorithm>

namespace jerboa {

uint64_t Corners::Find(const EvenGround& ground, int32_t y, int32_t byte) {
  const auto [above, row, below] = ground.cells().WordsAround(y, byte);
  const auto turns = [rule = ground.gait().corners](uint64_t side, uint64_t other,
                                                    uint64_t beyond) {
    if (rule == CornerRule::kBothFree) return side & other & ~beyond;
    return beyond & (rule == CornerRule::kOneFree ? side ^ other : ~(side & other));
  };
  uint64_t corners = 0;
  for (const Bitmap::Words& next : {above, below}) {
    corners |= turns(row.west, next.here, next.west) | turns(row.east, next.here, next.east);
  }
  const Bitmap* const gates = ground.gates();
  return (corners & row.here) | (gates != nullptr ? Bitmap::WordAt(gates->Row(y), byte) : 0);
}

Corners::Corners(const EvenGround& ground) : across_((ground.cells().width() + 63) / 64 * 8) {
  const Bitmap& free = ground.cells();
  std::vector<Block> blocks(across_ * ((free.height() + 7) / 8));
  for (int32_t y = 0; y < free.height(); ++y) {
    for (int32_t byte = 0; byte * 8 < free.width(); byte += 8) {
      Block* block = &blocks[(y >> 3) * across_ + byte];
      for (uint64_t word = Find(ground, y, byte); word != 0; word >>= 8, ++block) {
        block->bits |= (word & 0xFF) << (y & 7) * 8;
      }
    }
  }
  // Numbered by squares of 8x8 blocks.
  const size_t down = blocks.size() / across_;
  for (size_t top = 0; top < down; top += 8) {
    for (size_t left = 0; left < across_; left += 8) {
      for (size_t y = top; y < std::min(top + 8, down); ++y) {
        for (size_t x = left; x < left + 8; ++x) {
          Block& block = blocks[y * across_ + x];
          block.first = count_;
          count_ += std::popcount(uint64_t{block.bits});
        }
      }
    }
  }
  blocks_ = SharedArray<Block>(blocks);
}

std::vector<Cell> Corners::List() const {
  std::vector<Cell> cells(count_);
  for (size_t i = 0; i < blocks_.size(); ++i) {
    uint32_t id = blocks_[i].first;
    for (uint64_t bits = blocks_[i].bits; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      cells[id++] = {static_cast<int32_t>(i % across_) * 8 + bit % 8,
                     static_cast<int32_t>(i / across_) * 8 + bit / 8};
    }
  }
  return cells;
}

}  // namespace jerboa
