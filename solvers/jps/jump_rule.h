#pragma once

#include <cstdint>

#include "base/cpu.h"
#include "solvers/jps/jump_successors.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/search/grid/guide.h"

namespace jerboa {

// The octile distance to the nearest goal.
class OctileEstimator {
 public:
  explicit OctileEstimator(const GridSearch& search) : goal_(search.goals.goals()[0].cell) {
    if (search.goals.goals().size() > 1) {
      guide_.emplace(search.layer, search.goals, OctileScaleOf(search.layer));
    }
  }

  uint32_t Estimate(Cell cell) const {
    return guide_ ? static_cast<uint32_t>(guide_->Estimate(cell)) : OctileCost(cell, goal_);
  }

 private:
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

  Cost Estimate(const Node<Cost>& node) const { return estimator_.Estimate(CellOf(node.place)); }

  template <class Emit>
  void Expand(const Node<Cost>& node, Emit emit) const {
    const Cell from = CellOf(node.place);
    const DirectionSet moves = locator_.Moves(from);
    const Reaches reaches = ForEachJumpPoint<kPrune>(
        locator_, from, node.is_start() ? moves : kOnwardDirections[node.tag()][moves],
        [&](Cell to, uint32_t cost, Direction arrival) {
          emit(PlaceOf(to), static_cast<Cost>(cost), arrival);
        });
    for (const Goal& goal : goals_) {
      if (IsDirect(locator_, from, reaches, goal.cell)) {
        emit(PlaceOf(goal.cell), static_cast<Cost>(OctileCost(from, goal.cell)), 0);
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
// no more work than walking there.
template <class Locator>
bool WalkStraightThere(const GridSearch& search, const Locator& locator) {
  const Cell goal = search.goals.goals()[0].cell;
  if (search.goals.goals().size() > 1 || goal == search.start ||
      !IsDirect(locator, search.start, kUnknownReaches, goal)) {
    return false;
  }
  search.way.push_back({search.start});
  search.way.push_back({goal});
  if (search.trace != nullptr) search.trace->push_back(search.start);
  return true;
}

// Searches with 12-byte nodes, and again with wider ones if the way is too long for those.
// make_estimator() is called only if there is something to search.
template <bool kPrune, class Locator, class MakeEstimator>
SearchResult SearchJumps(const GridSearch& search, const Locator& locator,
                         MakeEstimator make_estimator) {
  if (WalkStraightThere(search, locator)) return {SearchEnd::kGoal, 0, 1};
  const auto run = [&]<class Cost>(Cost) {
    const auto estimator = make_estimator();
    JumpRule<Cost, kPrune, Locator, decltype(estimator)> rule(search, locator, estimator);
    return RunGridSearch(
        rule, search,
        {.scale = OctileScaleOf(search.layer).per_cost(),
         .expansions_per_poll = Locator::kExpansionsPerPoll / search.goals.goals().size()});
  };
  const SearchResult result = RunTuned([&] { return run(uint32_t{}); });
  return result.end == SearchEnd::kOverflow ? run(double{}) : result;
}

}  // namespace jerboa
