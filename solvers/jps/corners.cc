#include "solvers/jps/corners.h"

#include <algorithm>

namespace jerboa {

uint64_t Corners::Find(const Bitmap& free, int32_t y, int32_t byte) {
  struct Words {
    uint64_t west, here, east;
  };
  const auto read = [&](int32_t row_y) {
    const uint8_t* const row = free.Row(row_y);
    const uint64_t word = Bitmap::WordAt(row, byte);
    return Words{word << 1 | row[byte - 1] >> 7, word, word >> 1 | uint64_t{row[byte + 8]} << 63};
  };
  const Words row = read(y);
  uint64_t corners = 0;
  for (const Words& other : {read(y - 1), read(y + 1)}) {
    corners |= other.here & ((row.west & ~other.west) | (row.east & ~other.east));
  }
  return corners & row.here;
}

Corners::Corners(const Bitmap& free)
    : across_((free.width() + 63) / 64 * 8), blocks_(across_ * ((free.height() + 7) / 8)) {
  for (int32_t y = 0; y < free.height(); ++y) {
    for (int32_t byte = 0; byte * 8 < free.width(); byte += 8) {
      Block* block = &blocks_[(y >> 3) * across_ + byte];
      for (uint64_t word = Find(free, y, byte); word != 0; word >>= 8, ++block) {
        block->bits |= (word & 0xFF) << (y & 7) * 8;
      }
    }
  }
  // Numbered by squares of 8x8 blocks.
  const size_t down = blocks_.size() / across_;
  for (size_t top = 0; top < down; top += 8) {
    for (size_t left = 0; left < across_; left += 8) {
      for (size_t y = top; y < std::min(top + 8, down); ++y) {
        for (size_t x = left; x < left + 8; ++x) {
          Block& block = blocks_[y * across_ + x];
          block.first = count_;
          count_ += std::popcount(uint64_t{block.bits});
        }
      }
    }
  }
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
