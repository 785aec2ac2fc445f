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
      : tables_(tables), gait_(tables.ground.gait()), start_(start), goal_(goal) {
    // The goal's way to a landmark is direct, or leads through one of its jump points.
    using Lanes [[gnu::vector_size(16)]] = uint32_t;
    std::array<Lanes, kGroups> least;
    least.fill(Lanes{} + Landmarks<true>::kTop);
    const auto pass = [&](Cell corner, uint32_t cost, Direction /*arrival*/) {
      const auto* const beyond = tables.landmarks.At(tables.corners.IdOf(corner));
      for (size_t i = 0; i < least.size(); ++i) {
        const Lanes through = std::bit_cast<Lanes>(beyond[i]) + cost;
        least[i] = through < least[i] ? through : least[i];
      }
    };
    const TableLocator locator = tables.locator();
    const Reaches reaches = ForEachJumpPoint<true>(locator, goal, locator.Moves(goal), pass);
    if (locator.IsGate(goal)) pass(goal, 0, kEast);
    for (size_t i = 0; i < JumpTables::kMostLandmarks; ++i) {
      if (i >= landmarks.size() || landmarks[i] == goal) {
        least[i / 4][i % 4] = 0;
      } else if (IsDirect(locator, goal, reaches, landmarks[i])) {
        least[i / 4][i % 4] = gait_.Across(goal, landmarks[i]);
      }
    }
    for (size_t i = 0; i < least.size(); ++i) {
      heights_.least[i] = heights_.most[i] = std::bit_cast<Landmarks<true>::Heights>(least[i]);
    }
  }

  uint32_t Estimate(Cell cell) const {
    const auto octile = static_cast<int32_t>(gait_.Across(cell, goal_));
    if (cell == goal_ || cell == start_) return octile;
    const auto* const here = tables_.landmarks.At(0) + tables_.corners.IdOf(cell) * kGroups;
    return std::max(Landmarks<true>::Bound({here, kGroups}, heights_), octile);
  }

 private:
  static constexpr size_t kGroups = JumpTables::kMostLandmarks / 4;

  const JumpTables& tables_;
  const Gait gait_;
  Cell start_;
  Cell goal_;
  Landmarks<true>::Goals heights_;  // The goal's.
};

}  // namespace

SearchResult SearchByScans(const GridSearch& search, Solver solver, const Gait& gait) {
  const auto run = [&]<bool kPrune>(const auto& locator) -> SearchResult {
    if (WalkStraightThere(search, locator)) return {SearchEnd::kGoal, 0, 1};
    const double even = search.layer.min_cost();
    return SearchJumps<kPrune>(search, locator, even, OctileEstimator(search, gait, even, false));
  };
  const auto choose = [&]<bool kUsual> {
    if (solver == Solver::kJps)
      return run.template operator()<false>(ScanLocator<CellScan, kUsual>(search.layer, gait));
    const ScanLocator<BitScan, kUsual> locator(search.layer, gait);
    return solver == Solver::kJpsBit ? run.template operator()<false>(locator)
                                     : run.template operator()<true>(locator);
  };
  return gait.cuts() || gait.squeezes ? choose.operator()<false>() : choose.operator()<true>();
}

SearchResult SearchByTable(const GridSearch& search, Solver solver, const JumpTables& tables,
                           Guidance guidance) {
  const TableLocator locator = tables.locator();
  const EvenGround& ground = tables.ground;
  const std::span<const Goal> goals = search.goals.goals();
  const Cell goal = goals[0].cell;
  const double even = ground.CostOn(search.layer);
  if (RunTuned([&] { return WalkStraightThere(search, tables); })) return {SearchEnd::kGoal, 0, 1};
  if (guidance == Guidance::kLandmarks && solver == Solver::kJpsBitPrunePre && goals.size() == 1) {
    const std::span<const Cell> landmarks =
        tables.LandmarksIn(search.regions.base().Of(search.start));
    if (!landmarks.empty()) {
      return SearchJumps<true>(search, locator, even, RunTuned([&] {
                                 return LandmarkEstimator(tables, landmarks, search.start, goal);
                               }));
    }
  }
  const OctileEstimator octile(search, ground.gait(), even, ground.has_shortcuts());
  const SearchResult result = solver == Solver::kJpsBitPre
                                  ? SearchJumps<false>(search, locator, even, octile)
                                  : SearchJumps<true>(search, locator, even, octile);
  NameLinks(tables, search.way);
  return result;
}

}  // namespace jerboa
