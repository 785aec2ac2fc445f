#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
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
    const uint32_t* const pair =
        &directory_[std::clamp((first.y >> 5) - origin_.y, 0, down_ - 1) * across_ +
                    std::clamp((first.x >> 5) - origin_.x, 0, across_ - 2)];
    const int32_t row = first.y & 31;
    return (blocks_[pair[0]][row] | uint64_t{blocks_[pair[1]][row]} << 32) >> (first.x & 31);
  }

  size_t Bytes() const {
    return directory_.capacity() * sizeof(uint32_t) + blocks_.capacity() * sizeof(Block);
  }

 private:
  using Block = std::array<uint32_t, 32>;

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
