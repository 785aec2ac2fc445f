#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "solvers/search/grid/grid_search.h"
#include "solvers/search/grid/guide.h"

// The successor rule that steps to neighbouring cells and takes links, and the ways to price it.

namespace jerboa {

// One price for straight steps, one for diagonal, and one for links.
struct FlatPrices {
  using Cost = uint32_t;

  Cost Step(Cell /*into*/, uint32_t direction) const {
    return IsDiagonal(direction) ? diagonal : straight;
  }
  Cost Link(const Hop& /*hop*/) const { return straight; }

  Cost straight;
  Cost diagonal;
};

// The prices of a layer's terrain and links. They are whole numbers, so that sums are exact and
// equally good ways tie.
class TerrainPrices {
 public:
  using Cost = double;

  // What the cheapest straight step costs.
  static constexpr double kUnit = 1 << 30;

  explicit TerrainPrices(const GridLayer& layer)
      : layer_(layer), lengths_{kUnit, kUnit * layer.profile().diagonal_cost} {}

  // What a cost of 1 on the map comes to.
  double scale() const { return kUnit / layer_.min_cost(); }

  Cost Step(Cell into, uint32_t direction) const {
    const double price = layer_.CostAt(into) / layer_.min_cost() * lengths_[direction & 1];
    return static_cast<double>(static_cast<int64_t>(price));
  }
  Cost Link(const Hop& hop) const { return std::round(hop.cost * scale()); }

 private:
  const GridLayer& layer_;
  std::array<double, 2> lengths_;
};

// `Estimator` has a consistent `Estimate(Cell)` in the units of `Prices`.
template <class Prices, class Estimator = Guide>
class CellRule {
 public:
  using Cost = typename Prices::Cost;
  static constexpr Ties kTies = Ties::kLargerG;

  CellRule(const GridSearch& search, const Prices& prices, const Estimator& estimator)
      : layer_(search.layer), goals_(search.goals), prices_(prices), estimator_(estimator) {}

  bool IsGoal(Place place) const { return goals_.ReachedAt(layer_, CellOf(place)) != nullptr; }

  Cost Estimate(Place place) const { return static_cast<Cost>(estimator_.Estimate(CellOf(place))); }

  template <class Emit>
  void Expand(const Node<Cost>& node, Emit emit) const {
    const Cell cell = CellOf(node.place);
    for (DirectionSet rest = layer_.MovesFrom(cell); rest != 0; rest &= rest - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
      const Cell next = Step(cell, direction);
      emit(PlaceOf(next), prices_.Step(next, direction), kWalked);
    }
    if (layer_.links().empty()) return;
    for (const Hop& hop : layer_.links().From(cell)) {
      if (layer_.IsFree(hop.to)) emit(PlaceOf(hop.to), prices_.Link(hop), kHopped);
    }
  }

  // A range is tried for each goal at each node, perhaps with a ray.
  size_t ExpansionsPerPoll() const { return goals_.range() ? 64 / goals_.goals().size() : 512; }

  const Hop* HopTo(Cell from, const Node<Cost>& to) const {
    if (to.tag() != kHopped) return nullptr;
    const Hop* cheapest = nullptr;
    for (const Hop& hop : layer_.links().From(from)) {
      if (hop.to == CellOf(to.place) && (cheapest == nullptr || hop.cost < cheapest->cost)) {
        cheapest = &hop;
      }
    }
    return cheapest;
  }

 private:
  static constexpr uint32_t kWalked = 0;
  static constexpr uint32_t kHopped = 1;

  const GridLayer& layer_;
  const GoalSet& goals_;
  const Prices prices_;
  const Estimator& estimator_;
};

}  // namespace jerboa
