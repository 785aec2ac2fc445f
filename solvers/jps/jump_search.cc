#include "solvers/jps/jump_rule.h"
#include "solvers/jps/jump_tables.h"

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
    using Lanes [[gnu::vector_size(16)]] = uint32_t;
    std::array<Lanes, 2> least;
    least.fill(Lanes{} + Landmarks<true>::kTop);
    const TableLocator locator(tables.jumps);
    const Reaches reaches = ForEachJumpPoint<true>(
        locator, goal, locator.Moves(goal), [&](Cell corner, uint32_t cost, Direction) {
          const auto* const beyond = tables.landmarks.At(tables.corners.IdOf(corner));
          for (size_t i = 0; i < least.size(); ++i) {
            const Lanes through = std::bit_cast<Lanes>(beyond[i]) + cost;
            least[i] = through < least[i] ? through : least[i];
          }
        });
    for (size_t i = 0; i < JumpTables::kMostLandmarks; ++i) {
      if (i >= landmarks.size() || landmarks[i] == goal) {
        least[i / 4][i % 4] = 0;
      } else if (IsDirect(locator, goal, reaches, landmarks[i])) {
        least[i / 4][i % 4] = OctileCost(goal, landmarks[i]);
      }
    }
    for (size_t i = 0; i < least.size(); ++i) {
      heights_.least[i] = heights_.most[i] = std::bit_cast<Landmarks<true>::Heights>(least[i]);
    }
  }

  uint32_t Estimate(Cell cell) const {
    const auto octile = static_cast<int32_t>(OctileCost(cell, goal_));
    if (cell == goal_ || cell == start_) return octile;
    return std::max(tables_.landmarks.Bound(tables_.corners.IdOf(cell), heights_), octile);
  }

 private:
  const JumpTables& tables_;
  Cell start_;
  Cell goal_;
  Landmarks<true>::Goals heights_;  // The goal's.
};

}  // namespace

SearchResult SearchByScans(const GridSearch& search, Solver solver) {
  const auto octile = [&] { return OctileEstimator(search); };
  if (solver == Solver::kJps) {
    return SearchJumps<false>(search, ScanLocator<CellScan>(search.layer), octile);
  }
  const ScanLocator<BitScan> locator(search.layer);
  return solver == Solver::kJpsBit ? SearchJumps<false>(search, locator, octile)
                                   : SearchJumps<true>(search, locator, octile);
}

SearchResult SearchByTable(const GridSearch& search, Solver solver, const JumpTables& tables,
                           bool use_landmarks) {
  const TableLocator locator(tables.jumps);
  const auto octile = [&] { return OctileEstimator(search); };
  if (solver == Solver::kJpsBitPre) return SearchJumps<false>(search, locator, octile);
  const std::span<const Goal> goals = search.goals.goals();
  const std::span<const Cell> landmarks =
      tables.LandmarksIn(search.regions.base().Of(search.start));
  if (!use_landmarks || landmarks.empty() || goals.size() > 1) {
    return SearchJumps<true>(search, locator, octile);
  }
  return SearchJumps<true>(search, locator, [&] {
    return LandmarkEstimator(tables, landmarks, search.start, goals[0].cell);
  });
}

}  // namespace jerboa
