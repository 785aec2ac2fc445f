#include "solvers/jps/near_search.h"

#include <array>

#include "base/cpu.h"
#include "solvers/jps/hindered_cells.h"
#include "solvers/search/grid/guide.h"

namespace jerboa {
namespace {

struct NearRule {
  using Cost = uint32_t;
  static constexpr Ties kTies = Ties::kNewer;

  Plane extent() const { return cells.extent(); }
  bool IsGoal(Place place) const {
    return search.goals.ReachedAt(search.layer, CellOf(place)) != nullptr;
  }
  Cost Estimate(const Node<Cost>& node) const {
    return static_cast<Cost>(std::min(guide.Estimate(CellOf(node.place)), 4e9));
  }
  void Expand(const Node<Cost>& node, auto emit) const { cells.Expand(node, true, emit); }

  const GridSearch& search;
  const HinderedCells<Cost>& cells;
  const Guide& guide;
};

}  // namespace

// Such ways differ only in the order of so many diagonal steps and so many straight. This tries the
// orders depth first, diagonals first, and no cell twice.
bool WeaveThere(const GridSearch& search, const Gait& gait, const GridHindrance& hindrance) {
  const Cell goal = search.goals.goals()[0].cell;
  if (gait.staircase || goal == search.start || hindrance.Bars(search.start)) return false;
  const Cell bend = BendBetween(search.start, goal);
  const int32_t diagonals = StepsBetween(search.start, bend);
  const int32_t straights = StepsBetween(bend, goal);
  const Direction diagonal = Towards(search.start, goal);
  const Direction straight = straights > 0 ? Towards(bend, goal) : diagonal;
  std::array<uint32_t, 32> dead_ends{};  // By diagonals taken, a bit for each count of straights.
  uint32_t order = 0;                    // A bit for each step so far: set if it is diagonal.
  int32_t across = 0;
  int32_t along = 0;
  for (Cell at = search.start; at != goal;) {
    const DirectionSet moves = hindrance.MovesFrom(at) & ~hindrance.TolledFrom(at);
    const auto is_open = [&](Direction way, int32_t i, int32_t j) {
      return (moves >> way & 1) != 0 && i <= diagonals && j <= straights &&
             (dead_ends[i] >> j & 1) == 0;
    };
    if (const bool slants = is_open(diagonal, across + 1, along);
        slants || is_open(straight, across, along + 1)) {
      order = order << 1 | uint32_t{slants};
      ++(slants ? across : along);
      at = Step(at, slants ? diagonal : straight);
      continue;
    }
    if (at == search.start) return false;
    dead_ends[across] |= 1U << along;
    --((order & 1) != 0 ? across : along);
    at = Step(at, (order & 1) != 0 ? diagonal : straight, -1);
    order >>= 1;
  }
  Cell at = search.start;
  search.way.assign(1, {at});
  for (int32_t left = diagonals + straights; left > 0; --left) {
    const bool slants = (order >> (left - 1) & 1) != 0;
    at = Step(at, slants ? diagonal : straight);
    // Between two waypoints, diagonal steps come first.
    if (left == 1 || (!slants && (order >> (left - 2) & 1) != 0)) search.way.push_back({at});
  }
  return true;
}

SearchResult SearchNear(const GridSearch& search, const Gait& gait,
                        const GridHindrance& hindrance) {
  if (hindrance.Bars(search.start)) return {};
  const PriceScale scale{1e7, search.layer.min_cost()};
  const HinderedCells<uint32_t> cells(search.layer, gait, &hindrance, scale);
  const Guide guide(search.layer, search.goals, scale);
  NearRule rule{search, cells, guide};
  const SearchResult result = RunTuned([&] {
    return RunGridSearch(rule, search, {.scale = scale.per_cost(), .expansions_per_poll = 128});
  });
  cells.NameHops(search.way);
  return result;
}

}  // namespace jerboa
