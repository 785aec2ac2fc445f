#pragma once

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "maps/grid/cell_numbers.h"
#include "solvers/index/hierarchy/hierarchy.h"
#include "solvers/search/grid/grid_search.h"

namespace jerboa {

// The hierarchy of a layer without patches. An arc's `via` is GridTopology's. Immutable.
struct CellHierarchy {
  // `layer` must outlive the result.
  static absl::StatusOr<std::unique_ptr<CellHierarchy>> Build(const GridLayer& layer,
                                                              const IndexBudget& budget);

  explicit CellHierarchy(const GridLayer& layer) : numbers(layer.rows()) {}

  size_t Bytes() const { return numbers.Bytes() + hierarchy.Bytes(); }

  CellNumbers numbers;
  Hierarchy hierarchy;
};

// Looks the way up, and expands no node. The search's layer must be the hierarchy's.
SearchResult SearchHierarchy(const GridSearch& search, const CellHierarchy& cells);

// Exact A* on that layer or any instance of it, with the hierarchy's costs for an estimate. It is
// plain A* where too much of an instance is easier than its map.
SearchResult SearchByPotentials(const GridSearch& search, const CellHierarchy& cells);

}  // namespace jerboa
