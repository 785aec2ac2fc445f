#pragma once

#include <span>

#include "solvers/search/grid/grid_search.h"
#include "solvers/world/grid/grid_aids.h"

namespace jerboa {

// Questions to whichever index a layer has, labels or a hierarchy. The search's layer must be one
// that it holds for.

// The way is straightened, but its landings are yet to be spelt out. `spare` is scratch.
SearchResult LookUpWay(const GridSearch& search, const LayerAids& aids, Way& spare);

// Sets the cost, in cells, from the search's start to each of some free cells; or with kIn, from
// each of them to its goals. It is infinite where there is no way, and no more exact than the
// index's prices. The search's way is scratch.
SearchEnd LookUpCosts(const GridSearch& search, const LayerAids& aids, Heading heading,
                      std::span<const Cell> others, std::span<double> costs);

}  // namespace jerboa
