#include <limits>

#include "solvers/jps/jump_rule.h"
#include "solvers/jps/jump_search.h"

namespace jerboa {
namespace {

// The better of the octile distance and the landmarks' bound, for a search that stops only on
// corners and its one goal.
class LandmarkEstimator {
 public:
  LandmarkEstimator(const JumpTables& tables, std::span<const Cell> landmarks, Cell start,
                    Cell goal)
      : tables_(tables), start_(start), goal_(goal) {
    // The goal's way to a landmark is direct, or leads through one of its jump points.
    from_goal_.to.fill(std::numeric_limits<int32_t>::max());
    const TableLocator locator(tables.jumps);
    const Reaches reaches = ForEachJumpPoint<true>(
        locator, goal, locator.Moves(goal), [&](Cell corner, uint32_t cost, Direction) {
          const auto& beyond = DistancesOf(corner);
          for (size_t i = 0; i < CornerLandmarks::kMost; ++i) {
            from_goal_.to[i] = std::min<uint32_t>(from_goal_.to[i], beyond.to[i] + cost);
          }
        });
    for (size_t i = 0; i < CornerLandmarks::kMost; ++i) {
      if (i >= landmarks.size() || landmarks[i] == goal) {
        from_goal_.to[i] = 0;
      } else if (IsDirect(locator, goal, reaches, landmarks[i])) {
        from_goal_.to[i] = static_cast<int32_t>(OctileCost(goal, landmarks[i]));
      }
    }
  }

  uint32_t Estimate(Cell cell) const {
    const auto octile = static_cast<int32_t>(OctileCost(cell, goal_));
    if (cell == goal_ || cell == start_) return octile;
    const auto& from_cell = DistancesOf(cell);
    int32_t bound = 0;
    for (size_t i = 0; i < CornerLandmarks::kMost; ++i) {
      bound = std::max(bound, std::abs(from_cell.to[i] - from_goal_.to[i]));
    }
    return std::max(bound, octile);
  }

 private:
  const CornerLandmarks::Distances& DistancesOf(Cell corner) const {
    return tables_.landmarks.Of(tables_.corners.IdOf(corner));
  }

  const JumpTables& tables_;
  Cell start_;
  Cell goal_;
  CornerLandmarks::Distances from_goal_;
};

}  // namespace

SearchResult SearchByTable(const GridSearch& search, Solver solver, const JumpTables& tables,
                           bool use_landmarks) {
  const TableLocator locator(tables.jumps);
  const auto octile = [&] { return OctileEstimator(search); };
  if (solver == Solver::kJpsBitPre) return SearchJumps<false>(search, locator, octile);
  const std::span<const Goal> goals = search.goals.goals();
  const std::span<const Cell> landmarks =
      tables.landmarks.InRegion(search.layer.base().regions().Of(search.start));
  if (!use_landmarks || landmarks.empty() || goals.size() > 1) {
    return SearchJumps<true>(search, locator, octile);
  }
  return SearchJumps<true>(search, locator, [&] {
    return LandmarkEstimator(tables, landmarks, search.start, goals[0].cell);
  });
}

}  // namespace jerboa
