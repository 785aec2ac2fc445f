#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/cell_numbers.h"
#include "solvers/index/hierarchy/hierarchy.h"
#include "solvers/jps/jump_tables.h"
#include "solvers/search/grid/grid_search.h"

namespace jerboa {

// The hierarchy of a layer without patches: of its free cells, where an arc's `via` is
// GridTopology's; or of the corners of its jump tables, where it is the corner that the arc leads
// to. The second is for worlds too large for labels. Its costs are only as exact as its gait's
// prices. Immutable.
struct CellHierarchy {
  // `tables` may be null. Both must outlive the result.
  static absl::StatusOr<std::unique_ptr<CellHierarchy>> Build(const GridLayer& layer,
                                                              const JumpTables* tables,
                                                              const IndexBudget& budget);
  CellHierarchy(const GridLayer& layer, const JumpTables* of_corners);

  uint32_t nodes() const { return tables != nullptr ? tables->corners.count() : numbers->count(); }
  size_t Bytes() const {
    return (numbers ? numbers->Bytes() : 0) + corners.size() * sizeof(Cell) + hierarchy.Bytes();
  }

  const JumpTables* tables;
  std::vector<Cell> corners;           // With tables,
  std::optional<CellNumbers> numbers;  // and without.
  Hierarchy hierarchy;
};

// Looks the way up, and expands no node. The search's layer must be the hierarchy's. A way by
// corners is yet to be straightened.
SearchResult SearchHierarchy(const GridSearch& search, const CellHierarchy& cells);

// Sets the cost, in cells, from the search's start to each of some free cells; or with kIn, from
// each of them to its goals. It is infinite where there is no way.
SearchEnd SweepHierarchy(const GridSearch& search, const CellHierarchy& cells, Heading heading,
                         std::span<const Cell> others, std::span<double> costs);

// Exact A* on that layer or any instance of it, with the hierarchy's costs for an estimate. It is
// plain A* where too much of an instance is easier than its map.
SearchResult SearchByPotentials(const GridSearch& search, const CellHierarchy& cells);

}  // namespace jerboa
