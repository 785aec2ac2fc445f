#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/search/crowd.h"

namespace jerboa {

// A bit for each cell of a grid that has a body on it, in blocks that are there only where one is.
class CellCrowd : public CrowdLayout {
 public:
  // The crowd's own for this map, or else `spare`, laid anew.
  static const CellCrowd& Of(const Crowd& crowd, const GridLayer& layer, uint64_t map,
                             CellCrowd& spare);

  const Box& extent() const { return extent_; }

  // The bits of `first`, which may be any cell, and of at least 32 to its right.
  uint64_t From(Cell first) const {
    const uint32_t* const pair = PairAt(first);
    const int32_t row = first.y & 31;
    return (blocks_[pair[0]][row] | uint64_t{blocks_[pair[1]][row]} << 32) >> (first.x & 31);
  }

  // The same for a column of cells, down from `first`.
  void CopyRows(Cell first, std::span<uint32_t> rows) const {
    for (size_t i = 0; i < rows.size();) {
      const uint32_t* const pair = PairAt(first);
      const Block& left = blocks_[pair[0]];
      const Block& right = blocks_[pair[1]];
      for (int32_t row = first.y & 31; row < 32 && i < rows.size(); ++row, ++first.y)
        rows[i++] = (left[row] | uint64_t{right[row]} << 32) >> (first.x & 31);
    }
  }

  size_t Bytes() const {
    return directory_.capacity() * sizeof(uint32_t) + blocks_.capacity() * sizeof(Block);
  }

 private:
  using Block = std::array<uint32_t, 32>;

  // The numbers of the block that holds `first`, and of the next to its right.
  const uint32_t* PairAt(Cell first) const {
    return &directory_[std::clamp((first.y >> 5) - origin_.y, 0, down_ - 1) * across_ +
                       std::clamp((first.x >> 5) - origin_.x, 0, across_ - 2)];
  }

  void Lay(const Crowd& crowd, const GridUnits& units, const Box& extent);

  Box extent_;
  // The directory has an empty rim, two blocks wide and one high, which stands for all beyond.
  Cell origin_;
  int32_t across_ = 0;
  int32_t down_ = 0;
  std::vector<uint32_t> directory_;
  std::vector<Block> blocks_;  // The first is empty.
};

}  // namespace jerboa
