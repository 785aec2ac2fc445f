#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "maps/grid/bitmap.h"
#include "maps/grid/direction.h"
#include "maps/grid/footprints.h"
#include "maps/grid/grid_data.h"
#include "maps/grid/grid_units.h"
#include "maps/grid/grid_walls.h"
#include "maps/grid/link_table.h"
#include "maps/grid/symbol_grid.h"
#include "maps/grid/tolls.h"

namespace jerboa {

// The legal steps from a cell, for each value of Bitmap::Around.
using MoveTable = std::array<uint8_t, 512>;
const MoveTable& MoveTableFor(int moves, CornerRule corners);

// A grid, or an instance of it, as one profile meets it. A cell is free if the mover fits with its
// top left on it, so searches treat every mover as one cell large. Immutable, and safe to read from
// any thread. All that the constructors are given by reference must outlive the layer.
class GridLayer {
 public:
  // `present` lists the symbols that occur in `symbols`. `walls` is null if there are none. Any
  // `twin` is a layer that has the same free cells.
  GridLayer(const Profile& profile, const GridUnits& units, const LinkTable& links,
            const SymbolGrid& symbols, Box bounds, const GridWalls* walls,
            std::span<const uint8_t> present, const GridLayer* twin);

  // One revision of an instance. Its lists come row by row, and no two boxes of one share a tile.
  struct Revision {
    const SymbolGrid& symbols;
    const LinkTable& links;
    const PatchTolls* tolls;        // Null if there are none.
    std::span<const Box> changed;   // Where the symbols differ from the last revision's,
    std::span<const Box> repriced;  // and the tolls.
    std::span<const uint8_t> present;
  };

  // Of the layers passed, only previous.base() must outlive this one.
  GridLayer(const GridLayer& previous, const Revision& revision);

  // `under` as one query meets it: with less ground, the same sight, and `tolls`, unless null, in
  // place of its own. They must include those, and none may be lower. Both must outlive this.
  GridLayer(const GridLayer& under, std::vector<Bitmap::Piece> ground, const Tolls* tolls);
  // `under` as a query with these keys meets it. Both must outlive this.
  GridLayer(const GridLayer& under, const Keys& keys) : GridLayer(under, {}, nullptr) {
    keys_ = &keys;
  }

  const Profile& profile() const { return profile_; }
  const GridUnits& units() const { return units_; }
  const LinkTable& links() const { return links_; }
  const Box& bounds() const { return bounds_; }
  int32_t width() const { return rows_.width(); }
  int32_t height() const { return rows_.height(); }

  // The free cells, and the same with x and y swapped.
  const Bitmap& rows() const { return rows_; }
  const Bitmap& columns() const { return columns_; }

  // Whether the terrain of a cell of the map can be walked, whether the mover fits there or not.
  bool IsGround(Cell cell) const { return !profile_.terrain[symbols_.At(cell)].blocked; }

  // These two take any cell.
  bool IsFree(Cell cell) const { return bounds_.Contains(cell) && rows_.Get(cell); }
  bool IsOpaque(Cell cell) const {
    return !bounds_.Contains(cell) || profile_.terrain[symbols_.At(cell)].opaque;
  }

  // Whether there are walls between cells, or forced links. If not, every step can be retraced.
  bool has_walls() const { return walls_ != nullptr; }
  const GridWalls* walls() const { return walls_; }
  // Whether a cell of the map is the entrance of a forced link. No step leads on from one, unless
  // the mover is `standing` there: it has started or landed on it.
  bool IsEntrance(Cell cell) const { return has_walls() && walls_->IsEntrance(cell); }
  // The ways in which walls let a cell of the map be left, whatever stands beyond.
  DirectionSet ExitsOf(Cell cell, bool standing = false) const {
    if (!has_walls()) return 0xFF;
    return standing ? walls_->StandingExitsOf(cell) : walls_->ExitsOf(cell);
  }
  bool MayLeave(Cell cell, Cell towards, bool standing = false) const {
    return !has_walls() || (ExitsOf(cell, standing) >> Towards(cell, towards) & 1) != 0;
  }

  // The steps from a cell of the map that its neighbours allow, walls aside. `barred` is as
  // Bitmap::Around.
  DirectionSet MovesAmongCells(Cell cell, uint32_t barred = 0) const {
    return moves_[rows_.Around(cell) & ~barred];
  }
  DirectionSet StandingMovesFrom(Cell cell, uint32_t barred = 0) const {
    return MovesAmongCells(cell, barred) & ExitsOf(cell, true);
  }
  // The legal single steps from a cell of the map; and the directions from which one leads into it.
  DirectionSet MovesFrom(Cell cell, uint32_t barred = 0) const {
    return MovesAmongCells(cell, barred) & ExitsOf(cell);
  }
  DirectionSet MovesInto(Cell cell) const {
    const DirectionSet moves = moves_[rows_.Around(cell)];
    return has_walls() ? WithExitsTo(cell, moves) : moves;
  }

  // How many cells after `from` in its row, up to `limit`, are blocked as it is, or are free and
  // certainly of its region. The limit must keep the scan inside the row.
  template <int kSign>
  int32_t RunAfter(Cell from, int32_t limit) const {
    const bool is_free = rows_.Get(from);
    if (is_free && has_walls()) {
      const int32_t to_edge = (kSign > 0 ? ~from.x : from.x) & (GridWalls::kTileSide - 1);
      limit = walls_->MayMeet({from, from}) ? 0 : std::min(limit, to_edge);
    }
    return rows_.RunAfter<kSign>(from, limit, is_free);
  }

  // Whether so many steps in one direction from a free cell are all legal.
  bool IsClear(Cell from, Direction direction, int32_t steps) const;
  // The same for a straight direction, walls aside.
  bool IsFreeAlong(Cell from, Direction direction, int32_t steps) const;

  // Whether the mover may take a hop, if it can stand at both ends; and what that costs.
  bool Allows(const Hop& hop) const {
    return Unlocks(hop) && (!hop.walks_off() || CanWalkOff(hop));
  }
  double CostOf(const Hop& hop) const {
    return hop.walks_off() ? hop.cost + CostAt(hop.to) * LengthOfStep(hop.landing, hop.to)
                           : hop.cost;
  }
  // Of those that it allows: the first of equals; null if there is none.
  const Hop* CheapestHop(Cell from, Cell to) const;
  bool Unlocks(const Hop& hop) const { return hop.lock == 0 || (has_keys() && (*keys_)[hop.lock]); }
  bool has_keys() const { return keys_ != nullptr; }
  // Whether a free cell's step off the landing of a hop is legal. `barred` is as Bitmap::Around.
  bool CanWalkOff(const Hop& hop, uint32_t barred = 0) const {
    return rows_.Get(hop.landing) &&
           (StandingMovesFrom(hop.landing, barred) >> Towards(hop.landing, hop.to) & 1) != 0;
  }
  double LengthOfStep(Cell from, Cell to) const {
    return from.x != to.x && from.y != to.y ? profile_.diagonal_cost : 1;
  }

  // A symbol with the cost of entering a free cell, tolls aside: that of the dearest under the
  // mover.
  uint8_t TerrainAt(Cell cell) const { return terrain_->At(cell); }
  double CostAt(Cell cell) const {
    if (uniform()) return min_cost_;
    return tolls_ == nullptr ? profile_.terrain[TerrainAt(cell)].cost : CostAt(cell, *tolls_);
  }
  double CostAt(Cell cell, const Tolls& tolls) const;  // With these in place of its own.
  const Tolls* tolls() const { return tolls_; }        // Null if there are none.

  // The cells that a mover covers from any of these anchors.
  Box CellsUnder(const Box& anchors) const {
    const int32_t more = profile_.size - 1;
    return bounds_.Intersect({anchors.min, {anchors.max.x + more, anchors.max.y + more}});
  }
  Box AnchorsTouching(const Box& cells) const;

  // Bounds on CostAt.
  double min_cost() const { return min_cost_; }
  double max_cost() const { return max_cost_; }
  bool uniform() const { return min_cost_ == max_cost_; }

  // The symbols that the profile does not block, of which TerrainAt gives one.
  std::span<const uint8_t> walkable_symbols() const { return base_->walkable_symbols_; }

  // Boxes that hold every anchor that is free here or in the base, but not in both.
  std::vector<Box> ChangedBoxes() const;

  // Boxes that hold every anchor that became free or blocked in this revision.
  std::span<const Box> last_repainted() const { return last_repainted_; }

  // Whether it has the base's free cells and links.
  bool IsJoinedAsBase() const { return !rows_.repainted() && !links_.any_shut() && !has_keys(); }

  // Whether a cell of the map is free where the base's is not, or the reverse, or has another cost,
  // or has lost a link.
  bool DiffersAt(Cell cell) const {
    const bool is_free = rows_.Get(cell);
    return is_free != base_->rows_.Get(cell) ||
           (is_free && (CostAt(cell) != base_->CostAt(cell) || links_.HasShutEndIn({cell, cell})));
  }
  // Whether it is free, and the base's is not or is dearer.
  bool IsEasedAt(Cell cell) const {
    return rows_.Get(cell) && (!base_->rows_.Get(cell) || CostAt(cell) < base_->CostAt(cell));
  }

  // False only if no cell of `box`, which may be any, differs.
  bool MayDifferIn(const Box& box) const {
    const Box under = CellsUnder(box);
    return !under.empty() &&
           (symbols_.ChangedIn(under) || !barred_.Intersect(box).empty() ||
            (tolls_ != nullptr && tolls_->MayMeet(under)) || links_.HasShutEndIn(box));
  }

  // Boxes that hold every cell that is eased.
  std::span<const Box> eased() const { return eased_ ? *eased_ : std::span<const Box>(); }

  // The same profile's layer of the map without patches; itself, if it is that.
  const GridLayer& base() const { return *base_; }

  // Whether no cell is free that is not in the base, and none is cheaper. Costs in the base are
  // then lower bounds on costs here, but for keys.
  bool only_harder_than_base() const { return eased_ == nullptr; }

  // For an instance, without what it shares with its base.
  size_t Bytes() const;

 private:
  DirectionSet WithExitsTo(Cell cell, DirectionSet neighbours) const;
  void NoteEased(std::span<const Box> changed, const PatchTolls* tolls);
  void Repaint(std::vector<Bitmap::Piece> pieces);
  bool IsEased(const Box& box) const;  // Any symbol of it, which lies in one tile.
  void NoteCosts(std::span<const uint8_t> present);
  void RepaintDearest(const Box& anchors, const Footprints::Survey& under);

  const Profile& profile_;
  const GridUnits& units_;
  const LinkTable& links_;
  const SymbolGrid& symbols_;
  const MoveTable& moves_;
  const GridLayer* base_;
  Box bounds_;
  Bitmap rows_;
  Bitmap columns_;
  SymbolGrid dearest_;         // Only for a large mover on terrain that can differ in cost.
  const SymbolGrid* terrain_;  // `dearest_` if there is one, or else `symbols_`.
  const Tolls* tolls_ = nullptr;
  Box barred_ = {{0, 0}, {-1, -1}};  // Holds the ground that a query has taken away.
  double min_cost_ = 1;
  double max_cost_ = 1;
  std::unique_ptr<const Footprints> footprints_;  // These two only in a base.
  std::vector<uint8_t> walkable_symbols_;
  const GridWalls* walls_;
  const Keys* keys_ = nullptr;
  bool has_twin_ = false;
  std::vector<Box> last_repainted_;
  std::shared_ptr<const std::vector<Box>> eased_;  // The anchors over each such tile, row by row.
};

}  // namespace jerboa
