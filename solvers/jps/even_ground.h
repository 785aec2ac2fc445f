#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "maps/grid/grid_layer.h"
#include "solvers/jps/gait.h"
#include "solvers/search/grid/way.h"
#include "solvers/search/topology.h"

namespace jerboa {

// Calls visit(Cell other, double price) for each link out of a free cell or into it, and for each
// of its steps in `directions` that is legal. A straight step into ground that costs `even` has
// the gait's price.
template <class Visit>
void ForEachPricedArc(const GridLayer& layer, const Gait& gait, double even, Cell cell,
                      DirectionSet directions, Heading heading, Visit visit) {
  const bool out = heading == Heading::kOut;
  const DirectionSet moves = out ? layer.MovesFrom(cell) : layer.MovesInto(cell);
  for (DirectionSet rest = moves & directions; rest != 0; rest &= rest - 1) {
    const int direction = std::countr_zero(rest);
    const Cell other = Step(cell, direction);
    visit(other, gait.PriceOf(layer.CostAt(out ? other : cell) / even, IsDiagonal(direction)));
  }
  if (layer.links().empty()) return;
  const auto take = [&](const Hop& hop, Cell other) {
    if (layer.IsFree(other) && layer.Allows(hop))
      visit(other, gait.PriceOf(layer.CostOf(hop) / even));
  };
  if (out) {
    for (const Hop& hop : layer.links().From(cell)) take(hop, hop.to);
  } else {
    for (const Hop* hop : layer.links().Into(cell)) take(*hop, hop->from);
  }
}

// A layer without patches as jumps see it: the cells of its commonest cost, with all others for
// walls, and likewise forced entrances and one side of each wall between cells. Every arc that this
// leaves out is *rough*: a link, a squeeze, or a step on to such a cell, off it or past it. Its two
// ends are *gates*, at which jumps stop. Immutable.
class EvenGround {
 public:
  // Nothing for hexagons, for so many gates that jumps would be short, or for costs that whole
  // prices would distort. `layer` must outlive the result.
  static std::optional<EvenGround> Of(const GridLayer& layer);

  const GridLayer& layer() const { return layer_; }
  const Gait& gait() const { return gait_; }

  // What it costs on `layer`, which is its own or differs only by one factor on all its ground.
  double CostOn(const GridLayer& layer) const { return layer.uniform() ? layer.min_cost() : cost_; }
  const Bitmap& cells() const { return cells_ ? *cells_ : layer_.rows(); }

  const Bitmap* gates() const { return gates_ ? &*gates_ : nullptr; }  // Null if there are none.
  bool IsGate(Cell cell) const { return gates_ && gates_->Get(cell); }

  // Whether a free cell is a forced entrance that no link of the map leaves or reaches, as that of
  // a warp is. A way can only end there.
  bool IsDeadEnd(Cell cell) const {
    return layer_.IsEntrance(cell) && layer_.links().From(cell).empty() &&
           layer_.links().Into(cell).empty();
  }

  // The steps of a jump that are legal from a free cell.
  DirectionSet MovesFrom(Cell cell) const {
    return cells().Get(cell) ? gait_.MovesFrom(cells(), cell) : 0;
  }

  // Calls visit(Cell other, double price) for each rough arc out of a gate, or into it.
  template <class Visit>
  void ForEachRoughArc(Cell gate, Heading heading, Visit visit) const {
    ForEachPricedArc(layer_, gait_, cost_, gate, ~MovesFrom(gate), heading,
                     [&](Cell other, double price) {
                       if (IsGate(other)) visit(other, price);
                     });
  }

  // Whether a link or cheap terrain can beat the straight way over open ground.
  bool has_shortcuts() const { return !margins_.empty(); }

  // No way from the cell to the nearest of those, or back, has a lower price.
  uint32_t MarginOf(Cell cell) const {
    return margins_[(cell.y >> 2) * margins_across_ + (cell.x >> 2)] * gait_.straight;
  }

  // No way between the two has a lower price.
  uint32_t LowerBound(Cell a, Cell b) const {
    const uint32_t across = gait_.Across(a, b);
    return has_shortcuts() ? std::min(across, MarginOf(a) + MarginOf(b)) : across;
  }

  size_t Bytes() const;

 private:
  EvenGround(const GridLayer& layer, double cost, std::span<const double> costs)
      : layer_(layer), gait_(layer, costs), cost_(cost) {}

  void FindCells();
  void FindGates();
  void FindMargins();

  const GridLayer& layer_;
  Gait gait_;
  double cost_;
  std::optional<Bitmap> cells_;  // Unless they are all that are free.
  std::optional<Bitmap> gates_;
  std::vector<uint8_t> margins_;  // In steps, for each 4x4 cells.
  size_t margins_across_ = 0;
};

// Gives a staircase mover's way straight steps for its diagonals, with few turns. They keep to
// ground that costs `even`; a diagonal that has no such way round it stays. `spare` is scratch.
void Straighten(const GridLayer& layer, double even, Way& way, Way& spare);

}  // namespace jerboa
