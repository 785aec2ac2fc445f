#pragma once

#include <bit>
#include <cmath>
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

  // The same for a mover that has started or landed there.
  DirectionSet StandingMovesFrom(Cell cell) const {
    return layer_.IsEntrance(cell) ? layer_.StandingMovesFrom(cell, BarredAround(cell))
                                   : MovesFrom(cell);
  }
  // Infinite if it cannot be taken from its first cell.
  double CostOf(const Hop& hop) const {
    if (!IsOpen(hop.to) || !layer_.Unlocks(hop)) return INFINITY;
    if (!hop.walks_off()) return hop.cost;
    if (!IsOpen(hop.landing) || !layer_.CanWalkOff(hop, BarredAround(hop.landing))) return INFINITY;
    return hop.cost + CostOfStep(hop.landing, hop.to);
  }
  double CostOfStep(Cell from, Cell to) const {
    return (tolled_ ? layer_.CostAt(to, *hindrance_) : layer_.CostAt(to)) *
           layer_.LengthOfStep(from, to);
  }

  // As a rule's. Unless `freely`, the caller refuses some cells, and so needs every step. An `emit`
  // that takes a fourth argument is told where a link lands on its way.
  template <class Emit>
  void Expand(const Node<Cost>& node, bool freely, Emit emit) const {
    const Cell cell = CellOf(node.place);
    DirectionSet moves = node.is_start() ? StandingMovesFrom(cell) : MovesFrom(cell);
    if (even_ && freely && !node.is_start() && (!has_links_ || layer_.links().Into(cell).empty()))
      moves = gait_.Onward(node.tag(), moves);
    const DirectionSet tolled = tolled_ ? hindrance_->TolledFrom(cell) : 0;
    for (; moves != 0; moves &= moves - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(moves));
      const Cell next = Step(cell, direction);
      emit(PlaceOf(next),
           even_ ? prices_.On(0)[direction & 1]
                 : PricesInto(next, tolled >> direction & 1)[direction & 1],
           direction);
    }
    if (!has_links_) return;
    for (const Hop& hop : layer_.links().From(cell)) {
      const double cost = CostOf(hop);
      if (cost == INFINITY) continue;
      if constexpr (std::is_invocable_v<Emit, Place, Cost, uint32_t, Place>) {
        emit(PlaceOf(hop.to), prices_.OfLink(cost), 0, PlaceOf(hop.landing));
      } else {
        emit(PlaceOf(hop.to), prices_.OfLink(cost), 0);
      }
    }
  }

  // Says of each waypoint of a way of single arcs by which link it is reached, unless a step is as
  // cheap.
  void NameHops(Way& way) const {
    for (size_t i = 1; i < way.size() && has_links_; ++i) {
      const Cell from = way[i - 1].cell;
      const Cell to = way[i].cell;
      const DirectionSet moves = i == 1 ? StandingMovesFrom(from) : MovesFrom(from);
      const bool steps = StepsBetween(from, to) == 1 && (moves >> Towards(from, to) & 1) != 0;
      double least = steps ? CostOfStep(from, to) : INFINITY;
      way[i].hop = nullptr;
      for (const Hop& hop : layer_.links().From(from)) {
        if (hop.to != to || CostOf(hop) >= least) continue;
        least = CostOf(hop);
        way[i].hop = &hop;
      }
    }
  }

 private:
  uint32_t BarredAround(Cell cell) const {
    return hindrance_ != nullptr ? hindrance_->BarredAround(cell) : 0;
  }
  std::array<Cost, 2> PricesInto(Cell cell, bool tolled) const {
    return tolled ? prices_.At(layer_.CostAt(cell, *hindrance_)) : prices_.Into(cell);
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
