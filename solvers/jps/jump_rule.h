#pragma once

#include <cstdint>

#include "base/cpu.h"
#include "solvers/jps/jump_successors.h"
#include "solvers/jps/jump_tables.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/search/grid/guide.h"

namespace jerboa {

// The price over open ground to the nearest goal, or less where links or cheap terrain may help.
class OctileEstimator {
 public:
  // A straight step into ground that costs `even` has the gait's price.
  OctileEstimator(const GridSearch& search, const Gait& gait, double even, bool has_shortcuts)
      : gait_(gait), goal_(search.goals.goals()[0].cell) {
    const GridLayer& layer = search.layer;
    if (search.goals.goals().size() == 1 && !has_shortcuts) return;
    const double share = layer.min_cost() / even;
    const double longer = std::floor(gait.straight * share);
    guide_.emplace(layer, search.goals, PriceScale{1.0 * gait.straight, even, true},
                   Metric{longer, std::min(longer, std::floor(gait.diagonal * share) - longer)});
  }

  uint32_t Estimate(Cell cell) const {
    return guide_ ? static_cast<uint32_t>(guide_->Estimate(cell)) : gait_.Across(cell, goal_);
  }

 private:
  const Gait gait_;
  Cell goal_;
  std::optional<Guide> guide_;
};

// Jump point search as a rule of the best-first loop. A node's tag is its direction of arrival.
template <class NodeCost, bool kPrune, class Locator, class Estimator>
class JumpRule {
 public:
  using Cost = NodeCost;
  static constexpr Ties kTies = Ties::kNewer;

  JumpRule(const GridSearch& search, const Locator& locator, const Estimator& estimator)
      : locator_(locator),
        estimator_(estimator),
        goals_(search.goals.goals()),
        extent_(ExtentOf(search.layer)) {}

  Plane extent() const { return extent_; }

  bool IsGoal(Place place) const {
    for (const Goal& goal : goals_) {
      if (PlaceOf(goal.cell) == place) return true;
    }
    return false;
  }

  Cost Estimate(const Node<Cost>& node) const {
    locator_.Prefetch(CellOf(node.place));  // It is about to be queued.
    return estimator_.Estimate(CellOf(node.place));
  }

  template <class Emit>
  void Expand(const Node<Cost>& node, Emit emit) const {
    const Cell from = CellOf(node.place);
    const bool is_gate = locator_.IsGate(from);
    if (is_gate) [[unlikely]] {
      locator_.ForEachRoughArc(from, [&](Cell to, double price) {
        emit(PlaceOf(to),
             static_cast<Cost>(std::min<double>(price + 0.5, std::numeric_limits<Cost>::max())), 0);
      });
      if (!locator_.IsEven(from)) return;
    }
    const Gait& gait = locator_.gait();
    const DirectionSet moves = locator_.Moves(from);
    const Reaches reaches = ForEachJumpPoint<kPrune>(
        locator_, from, node.is_start() || is_gate ? moves : gait.Onward(node.tag(), moves),
        [&](Cell to, uint32_t cost, Direction arrival) {
          emit(PlaceOf(to), static_cast<Cost>(cost), arrival);
        });
    for (const Goal& goal : goals_) {
      if (IsDirect(locator_, from, reaches, goal.cell)) {
        emit(PlaceOf(goal.cell), static_cast<Cost>(gait.Across(from, goal.cell)), 0);
      }
    }
  }

 private:
  const Locator locator_;
  const Estimator& estimator_;
  std::span<const Goal> goals_;
  Plane extent_;
};

// Answers a search for one goal that is in plain reach of the start, as most of a game's are, with
// no more work than walking there. Nothing may beat open ground.
template <class Locator>
bool WalkStraightThere(const GridSearch& search, const Locator& locator) {
  const Cell goal = search.goals.goals()[0].cell;
  if (search.goals.goals().size() > 1 || search.goals.range() || goal == search.start ||
      !locator.IsEven(search.start) || !IsDirect(locator, search.start, kUnknownReaches, goal)) {
    return false;
  }
  search.way.push_back({search.start});
  search.way.push_back({goal});
  if (search.trace != nullptr) search.trace->push_back(search.start);
  return true;
}

inline bool WalkStraightThere(const GridSearch& search, const JumpTables& tables) {
  const EvenGround& ground = tables.ground;
  const Cell goal = search.goals.goals()[0].cell;
  return (!ground.has_shortcuts() ||
          ground.LowerBound(search.start, goal) == ground.gait().Across(search.start, goal)) &&
         WalkStraightThere(search, tables.locator());
}

// Searches with 12-byte nodes, and again with wider ones if the way is too long for those.
// The way's diagonals are the gait's. A straight step into ground that costs `even` has its price.
template <bool kPrune, class Locator, class Estimator>
SearchResult SearchJumps(const GridSearch& search, const Locator& locator, double even,
                         const Estimator& estimator) {
  const auto run = [&]<class Cost>(Cost) {
    JumpRule<Cost, kPrune, Locator, Estimator> rule(search, locator, estimator);
    return RunGridSearch(
        rule, search,
        {.scale = std::max(locator.gait().straight + 1.0,
                           locator.gait().diagonal / search.layer.profile().diagonal_cost) /
                  even,
         .expansions_per_poll = Locator::kExpansionsPerPoll / search.goals.goals().size()});
  };
  const SearchResult result = RunTuned([&] { return run(uint32_t{}); });
  return result.end == SearchEnd::kOverflow ? run(double{}) : result;
}

}  // namespace jerboa
