#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/lists.h"
#include "maps/geometry.h"

namespace jerboa {

inline constexpr size_t kMaxSheets = 65'535;
inline constexpr int32_t kMaxFloor = 10'000;             // Either side of 0,
inline constexpr int32_t kFarthestNumber = 250'000'000;  // and likewise for a sheet's cells.

// A rectangle of one floor.
struct Sheet {
  int32_t floor = 0;
  Box numbers;  // Of its cells, as users know them.
  Box cells;    // Of the plane: the least box that holds them.
  Cell shift;   // From where its lattice puts a cell to where the plane has it.
};

// Where the cells that users know by number and floor lie on the one plane that solvers search.
// Sheets lie side by side there, with void between them, so a world pays for its ground and not for
// its extent; and staggered cells are turned, so that they are plain squares. Immutable.
class GridLayout {
 public:
  // That of a plain grid, whose cells are their numbers. It has no sheets.
  GridLayout() = default;
  // Reads only `floor` and `numbers` of the sheets, of which there must be from 1 to kMaxSheets,
  // with none that overlap. They keep their order. Unless size() is within a grid's limits,
  // nothing else may be asked.
  GridLayout(std::vector<Sheet> sheets, const Tiling& tiling, bool has_floors, int64_t max_cells);

  bool plain() const { return sheets_.empty(); }
  bool has_floors() const { return has_floors_; }
  const Tiling& tiling() const { return tiling_; }
  std::span<const Sheet> sheets() const { return sheets_; }
  const Box& extent() const { return extent_; }  // Of all the numbers.
  const Floors& floors() const { return floors_; }
  struct Size {
    int64_t width = 0;
    int64_t height = 0;
  };
  const Size& size() const { return size_; }  // Of the plane.

  // These are null if there is none.
  const Sheet* SheetWith(Cell number, int32_t floor) const;
  const Sheet* SheetNearest(Cell number, int32_t floor) const;
  // Of a cell of the plane; for one of the void, any.
  const Sheet& SheetOf(Cell cell) const {
    return sheets_[by_tile_[(cell.y >> 4) * tiles_across_ + (cell.x >> 4)]];
  }

  // Inverses, which also hold beyond the sheet.
  Cell CellOf(const Sheet& sheet, Cell number) const {
    if (tiling_.lattice == Lattice::kStaggered) number = Slanted(number);
    return {number.x + sheet.shift.x, number.y + sheet.shift.y};
  }
  Cell NumberOf(const Sheet& sheet, Cell cell) const {
    cell = {cell.x - sheet.shift.x, cell.y - sheet.shift.y};
    return tiling_.lattice == Lattice::kStaggered ? Unslanted(cell) : cell;
  }
  // For a plain grid too, which does not check its bounds.
  std::optional<Cell> Find(Cell number, int32_t floor) const {
    if (plain()) return number;
    const Sheet* const sheet = SheetWith(number, floor);
    return sheet != nullptr ? std::optional(CellOf(*sheet, number)) : std::nullopt;
  }

  // Inverses, for interlocking cells: their places along the two slanting axes. Hexagons are
  // neighbours if those differ by one on one axis, or by one on both in opposite senses.
  Cell Slanted(Cell number) const;
  Cell Unslanted(Cell slanted) const;
  // The centre of a hexagon, where neighbours' are 1 apart and shifted lines run along x.
  Point CentreOf(Cell number) const;

  // Calls visit(const Sheet&, Box) with boxes of the plane that hold just these cells.
  template <class Visit>
  void ForEachPart(const Box& numbers, const Floors& floors, Visit visit) const {
    for (const Sheet& sheet : sheets_) {
      const Box part = numbers.Intersect(sheet.numbers);
      if (sheet.floor < floors.min || sheet.floor > floors.max || part.empty()) continue;
      const Box hull = HullOf(sheet, part);
      if (tiling_.lattice != Lattice::kStaggered) {
        visit(sheet, hull);
        continue;
      }
      for (int32_t y = hull.min.y; y <= hull.max.y; ++y) {
        if (const Box run = RunOf(sheet, part, y); !run.empty()) visit(sheet, run);
      }
    }
  }
  // A box of the plane that holds these cells of a sheet. For squares and hexagons, no others.
  Box HullOf(const Sheet& sheet, const Box& numbers) const;

  size_t Bytes() const {
    return sheets_.size() * sizeof(Sheet) + by_tile_.size() * sizeof(uint16_t) + by_block_.Bytes();
  }

 private:
  void Pack();
  size_t BucketOf(Cell block, int32_t floor) const;
  Box RunOf(const Sheet& sheet, const Box& numbers, int32_t y) const;

  std::vector<Sheet> sheets_;
  Tiling tiling_;
  bool has_floors_ = false;
  Box extent_;
  Floors floors_;
  Size size_;
  size_t tiles_across_ = 0;
  std::vector<uint16_t> by_tile_;  // For each 16x16 cells of the plane, of which no two share one.
  size_t buckets_ = 1;
  Lists<uint16_t> by_block_;  // Those that meet each 64x64 numbers of a floor, by a hash of that.
};

}  // namespace jerboa
