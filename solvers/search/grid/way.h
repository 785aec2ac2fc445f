#pragma once

#include <vector>

#include "maps/grid/direction.h"
#include "maps/grid/grid_layer.h"
#include "solvers/path_query.h"

namespace jerboa {

struct Waypoint {
  Cell cell;
  const Hop* hop = nullptr;  // The link by which it is reached, if it is not walked to.
};

// A path in cells, from its start. Between two waypoints it takes its diagonal steps first.
using Way = std::vector<Waypoint>;

// Calls visit(Cell from, Direction, steps) for the one or two straight lines of a walk, until it
// returns false.
template <class Visit>
bool ForEachLine(Cell from, Cell to, Visit visit) {
  const Cell bend = BendBetween(from, to);
  return (bend == from || visit(from, Towards(from, bend), StepsBetween(from, bend))) &&
         (bend == to || visit(bend, Towards(bend, to), StepsBetween(bend, to)));
}

// The smallest box that holds a way, which is not empty.
inline Box HullOf(const Way& way) {
  Box hull{way[0].cell, way[0].cell};
  for (const Waypoint& point : way) hull = hull.Join({point.cell, point.cell});
  return hull;
}

// Gives each hop that walks off its landing a waypoint there. All that follows needs this done.
void SpellOutLandings(Way& way);

// The way's cost, in cells, summed step by step.
double CostOf(const GridLayer& layer, const Way& way);

// Whether a way can be walked on `layer`, which need not be the one it was found on, by a mover
// that has stepped on to its start.
bool IsWalkable(const GridLayer& layer, const Way& way);

// Keeps the longest beginning of the way that costs at most `max_cost`, in cells.
void Truncate(const GridLayer& layer, double max_cost, Way& way);

// Fills the cost, the points and the links of `path`, which has none yet. `spare` is scratch.
void WritePath(const GridLayer& layer, const Way& way, Shape shape, Way& spare, Path& path);

// Drops the waypoints that a straight walk can skip, casting one line for each, and returns the new
// cost in cells, which is never higher. `corners` must be joined by straight or exactly diagonal
// lines; the result is joined by lines of any slope.
//
// A shortcut never touches the corner of a wall, whatever the mover's corner rule, and stays on
// ground of one cost. A mover with four moves gets none.
double Smooth(const GridLayer& layer, Way& corners);

}  // namespace jerboa
