#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "maps/grid/grid_layer.h"
#include "solvers/path_query.h"
#include "solvers/search/topology.h"

namespace jerboa {

inline Plane ExtentOf(const GridLayer& layer) {
  return {static_cast<uint32_t>(layer.width()), static_cast<uint32_t>(layer.height())};
}

// The cost of crossing open ground: `longer` and `shorter` times the two sides of the way's box,
// plus `line` times its straight-line length. Between them they give every Heuristic.
struct Metric {
  // `scale.cheapest` is the least that any ground costs. kAuto is the tightest that is admissible.
  static Metric For(Heuristic heuristic, const Profile& profile, const PriceScale& scale) {
    if (heuristic == Heuristic::kAuto) {
      heuristic = profile.moves == 4 ? Heuristic::kManhattan : Heuristic::kOctile;
    }
    switch (heuristic) {
      case Heuristic::kManhattan:
        return {.longer = scale.step, .shorter = scale.step};
      case Heuristic::kEuclidean:  // Shaved, as the price of a diagonal step is rounded.
        return {.line = scale.step * (1 - 1e-8)};
      case Heuristic::kChebyshev:
        return {.longer = scale.step};
      case Heuristic::kOctile:
        return {scale.step,
                scale.PriceOf(scale.cheapest, std::min(profile.diagonal_cost, 2.0)) - scale.step};
      default:
        return {};
    }
  }

  double Across(int32_t dx, int32_t dy) const {
    const double sides = longer * std::max(dx, dy) + shorter * std::min(dx, dy);
    if (line == 0) return sides;
    return sides + std::floor(line * std::sqrt(1.0 * dx * dx + 1.0 * dy * dy));
  }

  double longer = 0;
  double shorter = 0;
  double line = 0;
};

// Fine enough for any terrain, in costs of type double.
inline PriceScale FineScaleOf(const GridLayer& layer) { return {1 << 30, layer.min_cost(), true}; }

// That of kStraightCost, for even ground.
inline PriceScale OctileScaleOf(const GridLayer& layer) {
  return {kStraightCost, layer.min_cost()};
}

// The prices of a layer's terrain and links. One that does not fit a Cost makes a search overflow.
template <class PriceType>
class TerrainPrices {
 public:
  using Cost = PriceType;

  TerrainPrices(const GridLayer& layer, const PriceScale& scale)
      : layer_(layer), scale_(scale), uniform_(layer.uniform()) {
    const auto prices_of = [&](double cost) {
      return std::array{Fit(cost, 1), Fit(cost, layer.profile().diagonal_cost)};
    };
    if (uniform_) {
      steps_[0] = prices_of(layer.min_cost());
      return;
    }
    for (const uint8_t symbol : layer.walkable_symbols()) {
      steps_[symbol] = prices_of(layer.profile().terrain[symbol].cost);
    }
  }

  // For a straight step into a cell, and for a diagonal one.
  std::array<Cost, 2> Into(Cell cell) const {
    if (layer_.tolls() != nullptr) [[unlikely]]
      return At(layer_.CostAt(cell));
    return On(TerrainAt(cell));
  }
  [[gnu::noinline]] std::array<Cost, 2> At(double cost) const {
    return {Fit(cost, 1), Fit(cost, layer_.profile().diagonal_cost)};
  }
  // Tolls aside.
  const std::array<Cost, 2>& On(uint8_t terrain) const { return steps_[terrain]; }
  uint8_t TerrainAt(Cell cell) const { return uniform_ ? 0 : layer_.TerrainAt(cell); }
  Cost OfLink(double cost) const { return Fit(cost, 1); }
  Cost Of(const Hop& hop) const { return OfLink(layer_.CostOf(hop)); }

 private:
  Cost Fit(double cost, double length) const {
    return static_cast<Cost>(
        std::min<double>(scale_.PriceOf(cost, length), std::numeric_limits<Cost>::max()));
  }

  const GridLayer& layer_;
  PriceScale scale_;
  bool uniform_;
  std::array<std::array<Cost, 2>, 256> steps_;  // By symbol.
};

// On even ground with no links, the prices of kStraightCost and kDiagonalCost; or 1 for everything.
template <uint32_t kStraight, uint32_t kDiagonal>
struct FlatPrices {
  using Cost = uint32_t;

  FlatPrices(const GridLayer& /*layer*/, const PriceScale& /*scale*/) {}

  static const std::array<Cost, 2>& Into(Cell /*cell*/) {
    static constexpr std::array<Cost, 2> kSteps = {kStraight, kDiagonal};
    return kSteps;
  }
  static Cost Of(const Hop& hop) { return hop.walks_off() ? 2 * kStraight : kStraight; }
};

// A layer's free cells, joined by its steps and links. An arc's `via` is the direction of its step,
// or kFirstHop plus the number of its hop.
template <class Prices = TerrainPrices<double>>
class GridTopology {
 public:
  using Cost = typename Prices::Cost;
  static constexpr uint32_t kFirstHop = 8;

  // `layer` must outlive this. LowerBound is the sides' part of `heuristic`.
  GridTopology(const GridLayer& layer, const PriceScale& scale,
               Heuristic heuristic = Heuristic::kAuto)
      : layer_(layer), prices_(layer, scale) {
    if (!layer.links().empty()) return;  // A link may lead anywhere for nothing.
    const Metric metric = Metric::For(heuristic, layer.profile(), scale);
    longer_ = static_cast<Cost>(metric.longer);
    shorter_ = static_cast<Cost>(metric.shorter);
  }

  const GridLayer& layer() const { return layer_; }
  const Prices& prices() const { return prices_; }
  Plane extent() const { return ExtentOf(layer_); }

  void ForEachNode(auto visit) const {
    for (Cell cell; cell.y < layer_.height(); cell = {0, cell.y + 1}) {
      while (cell.x < layer_.width()) {
        const bool is_free = layer_.rows().Get(cell);
        const int32_t end = cell.x + 1 + layer_.RunAfter<1>(cell, layer_.width() - 1 - cell.x);
        for (; is_free && cell.x < end; ++cell.x) visit(PlaceOf(cell));
        cell.x = end;
      }
    }
  }

  void ForEachArcFrom(Place place, auto visit) const {
    const Cell cell = CellOf(place);
    for (DirectionSet rest = layer_.MovesFrom(cell); rest != 0; rest &= rest - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
      const Cell next = Step(cell, direction);
      visit(PlaceOf(next), prices_.Into(next)[direction & 1], direction);
    }
    if (layer_.links().empty()) return;
    for (const Hop& hop : layer_.links().From(cell)) VisitHop(hop, hop.to, visit);
  }

  void ForEachArcInto(Place place, auto visit) const {
    const Cell cell = CellOf(place);
    const std::array<Cost, 2> prices = prices_.Into(cell);
    for (DirectionSet rest = layer_.MovesInto(cell); rest != 0; rest &= rest - 1) {
      const auto direction = static_cast<uint32_t>(std::countr_zero(rest));
      visit(PlaceOf(Step(cell, direction)), prices[direction & 1], uint32_t{Turn(direction, 4)});
    }
    if (layer_.links().empty()) return;
    for (const Hop* hop : layer_.links().Into(cell)) VisitHop(*hop, hop->from, visit);
  }

  // Links join no regions, so that regions are what can be walked.
  bool Joins(Place place, uint32_t via) const {
    return via < kFirstHop && layer_.MayLeave(Step(CellOf(place), via), CellOf(place));
  }

  // Null for a step.
  const Hop* HopOfArc(uint32_t via) const {
    return via >= kFirstHop && via != kNoArc ? &layer_.links().hops()[via - kFirstHop] : nullptr;
  }

  Cost LowerBound(Place from, Place to) const {
    const auto dx = static_cast<uint32_t>(std::abs(CellOf(from).x - CellOf(to).x));
    const auto dy = static_cast<uint32_t>(std::abs(CellOf(from).y - CellOf(to).y));
    return longer_ * std::max(dx, dy) + shorter_ * std::min(dx, dy);
  }

  Point PositionOf(Place place) const { return layer_.units().PointOf(CellOf(place)); }

  std::optional<Place> NodeAt(const Point& point) const {
    const Cell cell = layer_.units().CellAt(point);
    return layer_.IsFree(cell) ? std::optional(PlaceOf(cell)) : std::nullopt;
  }

 private:
  void VisitHop(const Hop& hop, Cell other, auto& visit) const {
    if (!layer_.IsFree(other) || !layer_.Allows(hop)) return;
    visit(PlaceOf(other), prices_.Of(hop), kFirstHop + layer_.links().NumberOf(hop));
  }

  const GridLayer& layer_;
  Cost longer_ = 0;
  Cost shorter_ = 0;
  Prices prices_;
};

static_assert(Topology<GridTopology<>>);

}  // namespace jerboa
