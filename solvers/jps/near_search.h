#pragma once

#include "solvers/jps/gait.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/search/grid/hindrance.h"

// Short ways among a query's avoided areas and bodies, with nothing set up for them.

namespace jerboa {

// Finds a way to the one goal that is as short as over open ground, if there is one and the ground
// has one cost. Nothing may beat open ground, and the goal must be within 31 cells.
bool WeaveThere(const GridSearch& search, const Gait& gait, const GridHindrance& hindrance);

// A*, which gives up on a way of over some hundreds of cells' cost.
SearchResult SearchNear(const GridSearch& search, const Gait& gait, const GridHindrance& hindrance);

}  // namespace jerboa
