#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "solvers/index/hierarchy/buckets.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/world/grid/grid_aids.h"

namespace jerboa {

// An index holds only the links that need nothing, so that it serves every query. This adds the
// rest: the cost, by that index, from where each comes out to where each is entered. A query with
// keys then searches only the links that it may take. Immutable.
class LockedLinks {
 public:
  // `aids` must have labels or a hierarchy. RESOURCE_EXHAUSTED or CANCELLED by the budget.
  static absl::StatusOr<std::unique_ptr<LockedLinks>> Build(const GridRegions& regions,
                                                            const LayerAids& aids,
                                                            const IndexBudget& budget);

  // The best way on the search's layer, which is the index's, with the links that are open and
  // unlocked in `keyed` too. Its landings are yet to be spelt out. `spare` is scratch.
  SearchResult Search(const GridSearch& search, const LayerAids& aids, const GridLayer& keyed,
                      Way& spare) const;

  size_t Bytes() const {
    return passes_.size() * sizeof(Pass) + (entrances_.size() + exits_.size()) * sizeof(Cell) +
           between_.size() * sizeof(float) +
           (buckets_ ? (*buckets_)[0].Bytes() + (*buckets_)[1].Bytes() : 0);
  }

 private:
  class Query;

  absl::Status AddBuckets(const CellHierarchy& cells, const IndexBudget& budget);

  struct Pass {
    const Hop* hop;
    uint32_t entrance;
    uint32_t exit;
    double cost;
  };

  std::vector<Pass> passes_;  // Sorted by entrance.
  std::vector<Cell> entrances_;
  std::vector<Cell> exits_;
  std::vector<float> between_;  // A padded row for each exit.
  // With a hierarchy: to the entrances, and from the exits.
  std::optional<std::array<Buckets, 2>> buckets_;
};

}  // namespace jerboa
