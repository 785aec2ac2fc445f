#pragma once

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "base/checkpoint.h"
#include "maps/grid/grid_layer.h"
#include "solvers/map_view.h"

namespace jerboa {

GridShape ShapeOf(const GridLayer& layer);

// The cells that an answer lists: a box of numbers on each of some floors, row by row.
class Window {
 public:
  // What lies within the map's extent, of those that are given. INVALID_ARGUMENT if that is
  // nothing. `layer` must outlive the result.
  static absl::StatusOr<Window> Of(const GridLayer& layer, const std::optional<Box>& numbers,
                                   const std::optional<Floors>& floors);

  const Box& numbers() const { return numbers_; }
  const Floors& floors() const { return floors_; }
  size_t size() const { return size_t{1} * numbers_.width() * numbers_.height() * floors_.count(); }

  // Calls visit(Box) with boxes of the plane that hold just those of its cells that are on the map.
  template <class Visit>
  void ForEachPart(Visit visit) const {
    if (layout_ == nullptr) return visit(numbers_);
    layout_->ForEachPart(numbers_, floors_, [&](const Sheet&, const Box& cells) { visit(cells); });
  }

  // Calls visit(Cell first, int32_t count, size_t index) for stretches of them that run along a row
  // both of the plane and of the list.
  template <class Visit>
  void ForEachRun(Visit visit) const {
    const bool apart = layout_ != nullptr && layout_->tiling().lattice == Lattice::kStaggered;
    ForEachPart([&](const Box& cells) {
      const int32_t count = apart ? 1 : cells.width();
      for (Cell first = cells.min; first.y <= cells.max.y; first = {cells.min.x, first.y + 1}) {
        Checkpoint();
        for (; first.x <= cells.max.x; first.x += count) visit(first, count, IndexOf(first));
      }
    });
  }

  // The numbers and the floor of any cell of the map.
  std::pair<Cell, int32_t> NumberOf(Cell cell) const {
    if (layout_ == nullptr) return {cell, 0};
    const Sheet& sheet = layout_->SheetOf(cell);
    return {layout_->NumberOf(sheet, cell), sheet.floor};
  }
  // A direction of the plane as users know it. Among staggered cells, that is on the screen.
  Direction AsSeen(Direction direction) const {
    if (layout_ == nullptr || layout_->tiling().lattice != Lattice::kStaggered) return direction;
    return layout_->tiling().by_columns ? Turn(kSouthEast, -static_cast<int>(direction))
                                        : Turn(direction, 1);
  }

 private:
  Window(const GridLayout* layout, const Box& numbers, const Floors& floors)
      : layout_(layout), numbers_(numbers), floors_(floors) {}

  size_t IndexOf(Cell cell) const {
    const auto [number, floor] = NumberOf(cell);
    const size_t row =
        static_cast<size_t>(floor - floors_.min) * numbers_.height() + number.y - numbers_.min.y;
    return row * numbers_.width() + (number.x - numbers_.min.x);
  }

  const GridLayout* layout_;
  Box numbers_;
  Floors floors_;
};

}  // namespace jerboa
