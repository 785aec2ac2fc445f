#pragma once

#include "maps/grid/grid_layer.h"
#include "solvers/search/grid/way.h"

namespace jerboa {

// Drops the waypoints that a straight walk can skip, casting one line for each, and returns the new
// cost in cells, which is never higher. `corners` must be joined by straight or exactly diagonal
// lines; the result is joined by lines of any slope.
//
// A shortcut never touches the corner of a wall, whatever the mover's corner rule, and stays on
// ground of one cost. A mover with four moves gets none.
double Smooth(const GridLayer& layer, Way& corners);

}  // namespace jerboa
