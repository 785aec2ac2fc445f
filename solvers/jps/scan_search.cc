#include "solvers/jps/jump_rule.h"
#include "solvers/jps/jump_search.h"

namespace jerboa {

SearchResult SearchByScans(const GridSearch& search, Solver solver) {
  const auto octile = [&] { return OctileEstimator(search); };
  if (solver == Solver::kJps) {
    return SearchJumps<false>(search, ScanLocator<CellScan>(search.layer), octile);
  }
  const ScanLocator<BitScan> locator(search.layer);
  return solver == Solver::kJpsBit ? SearchJumps<false>(search, locator, octile)
                                   : SearchJumps<true>(search, locator, octile);
}

}  // namespace jerboa
