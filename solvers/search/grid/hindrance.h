#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/search/grid/cell_crowd.h"
#include "solvers/search/grid/nearest.h"
#include "solvers/search/grid/way.h"
#include "solvers/workspace.h"

namespace jerboa {

// One query's avoided areas and crowd on a layer. Nothing is painted: each question is put to the
// areas and to the crowd's bits. As Tolls, it includes the layer's own. It lives in a workspace:
// Reset, exempt the query's ends, and ask.
class GridHindrance final : public Tolls, public Workspace::Part {
 public:
  // All must outlive the questions. `map` is as in a CrowdLayout.
  void Reset(const GridLayer& layer, uint64_t map, std::span<const AvoidedArea> areas,
             const Crowd* crowd);

  // Leaves out the bodies under a mover at each point.
  void Exempt(std::span<const Point> points);

  // After that, for a query whose ends lie in a small box: has the bodies in and round it at hand.
  void Focus(const Box& ends);

  bool has_tolls() const { return has_tolls_; }
  const Box& walled() const { return walled_; }  // Holds every anchor that it bars.

  // Whether the mover cannot stand on an anchor for it.
  bool Bars(Cell anchor) const { return Takes<true>(layer_->CellsUnder({anchor, anchor})); }

  // The anchors round one that it bars, as Bitmap::Around.
  uint32_t BarredAround(Cell anchor) const;
  // The legal steps from an anchor.
  DirectionSet MovesFrom(Cell anchor) const {
    if (only_small_bodies_) return layer_->MovesFrom(anchor, BodiesAround(anchor));
    return layer_->MovesFrom(anchor, walled_.empty() ? 0 : BarredAround(anchor));
  }
  // Holds each step from an anchor that pays a toll of the query's.
  DirectionSet TolledFrom(Cell anchor) const {
    if (!has_tolls_) return 0;
    if (!tolls_.empty() || layer_->profile().size > 1) return 0xFF;
    const uint32_t bodies = BodiesAround(anchor);
    DirectionSet tolled = 0;
    for (uint32_t way = 0; way < 8 && bodies != 0; ++way) {
      const Cell next = Step({1, 1}, way);
      tolled |= (bodies >> (next.y * 3 + next.x) & 1) << way;
    }
    return tolled;
  }

  // False only if it leaves all these anchors alone.
  bool MayHinder(const Box& anchors) const {
    const Box cells = layer_->CellsUnder(anchors);
    return Takes<true>(cells) || (has_tolls_ && Takes<false>(cells));
  }

  // Whether a way of the layer can be walked, and costs the same. `hull` holds it.
  bool Spares(const Way& way, const Box& hull) const;

  // The layer's free cells less those that it bars, wherever in `window` it bars any.
  std::vector<Bitmap::Piece> GroundIn(const Box& window) const;

  double At(Cell cell) const override {
    const bool crowded =
        crowd_ != nullptr && crowd_factor_ != kWallFactor && BodiesFrom(cell, 1) != 0;
    double factor = crowded ? crowd_factor_ : 1;
    for (const Area& area : tolls_) {
      if (area.box.Contains(cell) && area.Holds(cell)) factor = std::max(factor, area.factor);
    }
    return layer_->tolls() != nullptr ? factor * layer_->tolls()->At(cell) : factor;
  }
  bool MayMeet(const Box& cells) const override {
    return Takes<false>(cells) || (layer_->tolls() != nullptr && layer_->tolls()->MayMeet(cells));
  }

  size_t Bytes() const override {
    return sizeof(*this) + spare_.Bytes() + exempt_.capacity() * sizeof(Cell) +
           (walls_.capacity() + tolls_.capacity()) * sizeof(Area);
  }

 private:
  static constexpr int32_t kFocusSide = 32;

  // In cells. A box is a disc of infinite radius.
  struct Area {
    bool Holds(Cell cell) const {
      return scattered != nullptr ? IsScatteredOn(cell)
                                  : SquaredDistance(cell, centre) <= squared_radius;
    }
    // Exact, unless it is scattered and they are more than a mover covers.
    bool Meets(const Box& cells) const {
      const Box both = box.Intersect(cells);
      return !both.empty() &&
             (scattered != nullptr ? MayBeScatteredOn(both) : Holds(both.Clamp(middle)));
    }
    bool IsScatteredOn(Cell cell) const;
    bool MayBeScatteredOn(const Box& cells) const;

    Box box;
    Cell middle;  // The cell nearest to the centre.
    Point centre;
    double squared_radius;
    double factor;
    // Set where its cells are no disc or box of the plane, and are each looked up on `layer`.
    const AvoidedArea* scattered = nullptr;
    const GridLayer* layer = nullptr;
  };

  Area InCells(const AvoidedArea& area) const;
  Area OnSheet(const AvoidedArea& area, const Box& sheet) const;

  // Whether a wall, or else a toll, lies on any of these cells. In a large box, bodies may.
  template <bool kWall>
  bool Takes(const Box& cells) const {
    for (const Area& area : kWall ? walls_ : tolls_) {
      if (area.Meets(cells)) return true;
    }
    return crowd_ != nullptr && (crowd_factor_ == kWallFactor) == kWall && MayHaveBodies(cells);
  }

  // The bits of `mask` that have a body, counted from `first`. The mask has at most 32.
  uint32_t BodiesFrom(Cell first, uint32_t mask) const {
    const uint32_t bits = crowd_->From(first) & mask;
    return bits != 0 && first.y >= exempt_top_ && first.y <= exempt_foot_
               ? WithoutExempt(first, bits)
               : bits;
  }

  // As Bitmap::Around.
  uint32_t BodiesAround(Cell cell) const {
    const uint32_t column = cell.x - 1 - focus_.x;
    const uint32_t row = cell.y - 1 - focus_.y;
    if (column < kFocusSide - 2 && row < focus_rows_) {
      const uint32_t* const rows = &in_focus_[row];
      return (rows[0] >> column & 7) | (rows[1] >> column & 7) << 3 | (rows[2] >> column & 7) << 6;
    }
    const auto three = [&](int32_t y) { return BodiesFrom({cell.x - 1, y}, 7); };
    return three(cell.y - 1) | three(cell.y) << 3 | three(cell.y + 1) << 6;
  }

  uint32_t WithoutExempt(Cell first, uint32_t bits) const;
  bool MayHaveBodies(const Box& cells) const;
  bool SparesLine(Cell from, Direction direction, int32_t steps) const;
  void Bar(const Area& area, Bitmap::Piece& barred) const;
  void BarBodies(Bitmap::Piece& barred) const;

  const GridLayer* layer_ = nullptr;
  std::vector<Area> walls_;
  std::vector<Area> tolls_;
  const CellCrowd* crowd_ = nullptr;
  double crowd_factor_ = 1;
  std::vector<Cell> exempt_;  // Anchors, sorted by row.
  int32_t exempt_top_ = 0;    // The rows that they cover.
  int32_t exempt_foot_ = 0;
  Box walled_;
  bool has_tolls_ = false;
  bool only_small_bodies_ = false;  // Whether the only walls are bodies, and the mover one cell.
  CellCrowd spare_;
  std::array<uint32_t, kFocusSide> in_focus_{};  // Rows of bodies, from `focus_`.
  Cell focus_;
  uint32_t focus_rows_ = 0;  // Two fewer than are filled.
};

}  // namespace jerboa
