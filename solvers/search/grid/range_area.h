#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/search/grid/goal_set.h"
#include "solvers/workspace.h"

namespace jerboa {

// The free cells that are in range of one goal, a bit for each.
class RangeArea final : public Workspace::Part {
 public:
  // Sight takes a ray for each cell, so beyond this range a search from the start is the quicker.
  static constexpr double kLongestSight = 64;

  // `goals` must have a range, and `layer` outlive the questions.
  void Fill(const GridLayer& layer, const GoalSet& goals, const Goal& goal) {
    Fill(layer, layer, goals, goal);
  }

  // The same for the cells that are free in `layer`, with sight as it is in `seen`.
  void Fill(const GridLayer& layer, const GridLayer& seen, const GoalSet& goals, const Goal& goal);

  bool Contains(Cell cell) const { return box_.Contains(cell) && Bitmap::Get(Row(cell.y), cell.x); }

  // Calls visit(Cell, DirectionSet) for each cell at which a shortest walk from outside can end,
  // with the directions from which. With kEven, for ground of one cost and no walls between cells,
  // a diagonal is left out where a straight step would do.
  template <bool kEven = true, class Visit>
  void ForEachOnRim(Visit visit) const {
    ForEachWord([&](int32_t y, int32_t byte) {
      const uint64_t here = Bitmap::WordAt(Row(y), byte);
      if (here == 0) return;
      const std::array<Bitmap::Words, 3> free = layer_->rows().WordsAround(y, byte);
      const auto [above, row, below] =
          std::array{Bitmap::WordsAt(Row(y - 1), byte), Bitmap::WordsAt(Row(y), byte),
                     Bitmap::WordsAt(Row(y + 1), byte)};
      constexpr uint64_t kSides = kEven ? ~uint64_t{0} : 0;
      const std::array<uint64_t, 8> from = {
          free[1].east & ~row.east,
          free[2].east & ~(below.east | (kSides & (below.here | row.east))),
          free[2].here & ~below.here,
          free[2].west & ~(below.west | (kSides & (below.here | row.west))),
          free[1].west & ~row.west,
          free[0].west & ~(above.west | (kSides & (above.here | row.west))),
          free[0].here & ~above.here,
          free[0].east & ~(above.east | (kSides & (above.here | row.east)))};
      uint64_t rim = 0;
      for (const uint64_t each : from) rim |= each;
      for (rim &= here; rim != 0; rim &= rim - 1) {
        const int bit = std::countr_zero(rim);
        DirectionSet directions = 0;
        for (uint32_t d = 0; d < 8; ++d) directions |= (from[d] >> bit & 1) << d;
        visit(Cell{byte * 8 + bit, y}, directions);
      }
    });
  }

  // Calls visit(Cell) for each that is also set in `cells`.
  template <class Visit>
  void ForEachAmong(const Bitmap& cells, Visit visit) const {
    ForEachWord([&](int32_t y, int32_t byte) {
      uint64_t both = Bitmap::WordAt(Row(y), byte) & Bitmap::WordAt(cells.Row(y), byte);
      for (; both != 0; both &= both - 1) visit(Cell{byte * 8 + std::countr_zero(both), y});
    });
  }

  size_t Bytes() const override { return bytes_.capacity(); }

 private:
  // Where a Bitmap's row would begin. Only the box's part is there, with a border.
  size_t OffsetOf(int32_t y) const { return (y - box_.min.y + 1) * stride_ + 1; }
  const uint8_t* Row(int32_t y) const { return bytes_.data() + OffsetOf(y); }

  template <class Visit>
  void ForEachWord(Visit visit) const {
    for (int32_t y = box_.min.y; y <= box_.max.y; ++y) {
      if (y % 64 == 63) Checkpoint();
      for (int32_t byte = box_.min.x / 8; byte * 8 <= box_.max.x; byte += 8) visit(y, byte);
    }
  }

  const GridLayer* layer_ = nullptr;
  Box box_;
  size_t stride_ = 0;
  std::vector<uint8_t> bytes_;
};

}  // namespace jerboa
