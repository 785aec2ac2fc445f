#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "maps/grid/bitmap.h"
#include "maps/grid/grid_data.h"
#include "maps/grid/symbol_grid.h"

namespace jerboa {

// Finds what lies under a mover at each anchor of a block, in nearly the same time for any size.
class Footprints {
 public:
  explicit Footprints(const Profile& profile);

  // What lies under the anchors of a box inside one of Bitmap's blocks.
  class Survey {
   public:
    // `symbols` cover `bounds`.
    Survey(const Footprints& mover, const SymbolGrid& symbols, const Box& bounds,
           const Box& anchors);

    // The anchors at which the mover fits.
    Bitmap::Piece Fits() const;

    // For each anchor of a row, from `first` to `last_x`, at which it fits: stores a symbol that
    // costs as much as the dearest under it. One cost always gives one symbol.
    void PutDearest(Cell first, int32_t last_x, uint8_t* symbols) const;

   private:
    static constexpr int32_t kWidest = Bitmap::kBlockSide + kMaxMoverSize - 1;
    const uint8_t* RanksFrom(Cell anchor) const {
      return &worst_[(anchor.y - anchors_.min.y) * width_ + anchor.x - anchors_.min.x];
    }

    const Footprints& mover_;
    const Box anchors_;
    const int32_t width_;  // Of the cells under all the anchors.
    std::array<std::array<uint8_t, kWidest * kWidest>, 2> room_;
    const uint8_t* worst_;  // In `room_`.
  };

 private:
  static constexpr uint8_t kBlocked = 255;

  int size_;
  std::array<uint8_t, 256> ranks_;      // By symbol: the place of its cost among all, or kBlocked.
  std::array<uint8_t, 256> symbols_{};  // By rank.
};

// Covers the boxes with at most one in each of Bitmap's blocks.
std::vector<Box> ByBlock(std::span<const Box> boxes);

}  // namespace jerboa
