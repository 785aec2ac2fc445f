#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "maps/grid/bitmap.h"
#include "maps/grid/direction.h"
#include "maps/grid/grid_data.h"
#include "maps/grid/link_table.h"
#include "maps/grid/regions.h"
#include "maps/grid/symbol_grid.h"

namespace jerboa {

// The legal steps from a cell, for each value of Bitmap::Around.
using MoveTable = std::array<uint8_t, 512>;

const MoveTable& MoveTableFor(int moves, CornerRule corners);

// A grid, or an instance of it, as one profile meets it. A cell is free if the mover fits with its
// top left on it, so searches treat every mover as one cell large. Immutable, and safe to read from
// any thread. All that the constructors are given by reference must outlive the layer.
class GridLayer {
 public:
  // `present` lists the symbols that occur in `symbols`.
  GridLayer(const Profile& profile, const LinkTable& links, const SymbolGrid& symbols, Box bounds,
            std::span<const uint8_t> present);

  // The layer of an instance whose symbols differ from those of `previous` only inside `changed`.
  // Of the layers passed, only previous.base() must outlive this one.
  GridLayer(const GridLayer& previous, const SymbolGrid& symbols, std::span<const Box> changed,
            std::span<const uint8_t> present);

  const Profile& profile() const { return profile_; }
  const LinkTable& links() const { return links_; }
  const Box& bounds() const { return bounds_; }
  int32_t width() const { return rows_.width(); }
  int32_t height() const { return rows_.height(); }

  // The free cells, and the same with x and y swapped.
  const Bitmap& rows() const { return rows_; }
  const Bitmap& columns() const { return columns_; }

  // These two take any cell.
  bool IsFree(Cell cell) const { return bounds_.Contains(cell) && rows_.Get(cell); }
  bool IsOpaque(Cell cell) const {
    return !bounds_.Contains(cell) || profile_.terrain[symbols_.At(cell)].opaque;
  }

  // The legal single steps from a cell of the map.
  DirectionSet MovesFrom(Cell cell) const { return moves_[rows_.Around(cell)]; }

  // Whether so many steps in one direction from a free cell are all legal.
  bool IsClear(Cell from, Direction direction, int32_t steps) const;

  // The symbol that sets the cost of entering a free cell: the dearest under the mover.
  uint8_t TerrainAt(Cell cell) const { return terrain_->At(cell); }
  double CostAt(Cell cell) const {
    return uniform() ? min_cost_ : profile_.terrain[TerrainAt(cell)].cost;
  }

  // Bounds on CostAt.
  double min_cost() const { return min_cost_; }
  double max_cost() const { return max_cost_; }
  bool uniform() const { return min_cost_ == max_cost_; }

  // Whether jump point search applies: even costs, no links and the default way of moving.
  bool jumpable() const { return jumpable_; }

  // Regions by walking alone, links aside. An instance works its own out on first use.
  const Regions& regions() const { return base_ == this ? *regions_ : Patched().regions(); }

  // The same profile's layer of the map without patches; itself, if it is that.
  const GridLayer& base() const { return *base_; }

  // Whether no cell is free that is not in the base, and none is cheaper. Costs in the base are
  // then lower bounds on costs here.
  bool only_harder_than_base() const { return base_ == this || Patched().only_harder; }

  // For an instance, without what it shares with its base.
  size_t Bytes() const;

 private:
  // What an instance puts off until a query needs it, so that toggling a door stays cheap.
  struct Derived {
    const Regions& regions() const { return own_regions != nullptr ? *own_regions : *base_regions; }

    std::unique_ptr<const Regions> own_regions;
    const Regions* base_regions = nullptr;
    bool only_harder = true;
  };

  const Derived& Patched() const;
  void NoteCosts(std::span<const uint8_t> present);
  Box AnchorsTouching(const Box& box) const;
  bool Fits(Cell anchor) const;
  uint8_t Dearest(Cell anchor) const;
  void RepaintDearest(const Box& box);

  const Profile& profile_;
  const LinkTable& links_;
  const SymbolGrid& symbols_;
  const MoveTable& moves_;
  const GridLayer* base_;
  Box bounds_;
  Bitmap rows_;
  Bitmap columns_;
  SymbolGrid dearest_;         // Only for a large mover on terrain that can differ in cost.
  const SymbolGrid* terrain_;  // `dearest_` if there is one, or else `symbols_`.
  double min_cost_ = 1;
  double max_cost_ = 1;
  bool jumpable_ = false;
  std::unique_ptr<const Regions> regions_;  // Only in a base.
  mutable std::once_flag derive_once_;
  mutable Derived derived_;
};

}  // namespace jerboa
