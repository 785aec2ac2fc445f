#pragma once

#include <bit>
#include <cstdint>

#include "solvers/jps/gait.h"
#include "solvers/search/best_first.h"
#include "solvers/search/grid/grid_topology.h"
#include "solvers/search/grid/hindrance.h"

namespace jerboa {

// A layer's steps and links as one query meets them, for the best-first loop. On ground of one cost
// it follows only the ways that take their diagonal steps first, as jumps do, and so offers each
// cell about once and not eight times (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016).
template <class PriceType>
class HinderedCells {
 public:
  using Cost = PriceType;

  // All must outlive this. `hindrance` may be null.
  HinderedCells(const GridLayer& layer, const Gait& gait, const GridHindrance* hindrance,
                const PriceScale& scale)
      : layer_(layer),
        gait_(gait),
        hindrance_(hindrance),
        tolled_(hindrance != nullptr && hindrance->has_tolls()),
        even_(layer.uniform() && !tolled_ && !layer.has_walls() && !gait.staircase),
        has_links_(!layer.links().empty()),
        prices_(layer, scale) {}

  Plane extent() const { return ExtentOf(layer_); }
  bool even() const { return even_; }

  bool IsOpen(Cell cell) const {
    return layer_.IsFree(cell) && (hindrance_ == nullptr || !hindrance_->Bars(cell));
  }
  DirectionSet MovesFrom(Cell cell) const {
    return hindrance_ != nullptr ? hindrance_->MovesFrom(cell) : layer_.MovesFrom(cell);
  }

  // As a rule's. Unless `freely`, the caller refuses some cells, and so needs every step.
  template <class Emit>
  void Expand(const Node<Cost>& node, bool freely, Emit emit) const {
    const Cell cell = CellOf(node.place);
    DirectionSet moves = MovesFrom(cell);
    if (even_ && freely && !node.is_start() && (!has_links_ || layer_.links().Into(cell).empty()))
      moves = gait_.Onward(node.tag(), moves);
    for (; moves != 0; moves &= moves - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(moves));
      const Cell next = Step(cell, direction);
      emit(PlaceOf(next), even_ ? prices_.On(0)[direction & 1] : PricesInto(next)[direction & 1],
           direction);
    }
    if (!has_links_) return;
    for (const Hop& hop : layer_.links().From(cell)) {
      if (IsOpen(hop.to)) emit(PlaceOf(hop.to), prices_.Of(hop), 0);
    }
  }

 private:
  std::array<Cost, 2> PricesInto(Cell cell) const {
    return tolled_ ? prices_.At(layer_.CostAt(cell, *hindrance_)) : prices_.Into(cell);
  }

  const GridLayer& layer_;
  const Gait& gait_;
  const GridHindrance* const hindrance_;
  const bool tolled_;
  const bool even_;
  const bool has_links_;
  const TerrainPrices<Cost> prices_;
};

}  // namespace jerboa
