#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "maps/grid/bitmap.h"

namespace jerboa {

// Numbers a bitmap's set cells from 0, row by row. Immutable.
class CellNumbers {
 public:
  // `cells` must outlive this.
  explicit CellNumbers(const Bitmap& cells) : cells_(cells), across_((cells.width() + 63) / 64) {
    before_.reserve(across_ * cells.height());
    cells.ForEachWord([&](Cell, uint64_t word) {
      before_.push_back(count_);
      count_ += std::popcount(word);
    });
  }

  uint32_t count() const { return count_; }

  // `cell` must be set.
  uint32_t Of(Cell cell) const {
    const uint64_t word = Bitmap::WordAt(cells_.Row(cell.y), (cell.x >> 6) * 8);
    return before_[cell.y * across_ + (cell.x >> 6)] +
           std::popcount(word & ((uint64_t{1} << (cell.x & 63)) - 1));
  }

  size_t Bytes() const { return before_.size() * sizeof(uint32_t); }

 private:
  const Bitmap& cells_;
  size_t across_;
  uint32_t count_ = 0;
  std::vector<uint32_t> before_;  // For each word of each row.
};

}  // namespace jerboa
