#pragma once

#include <recastnavigation/Recast.h>

// Numbers the spans of a tile by the patch of ground, Recast's "region", that one outline is drawn
// round. All calls need `open.borderSize`.

namespace jerboa::navmesh {

// Gives a cell that is alone in its area the area of a neighbour. Recast draws no outline round a
// single cell, and the hole could cut a narrow way.
void AbsorbLoneCells(rcCompactHeightfield& open);

// Makes patches that hold one run of cells in each row, and so can neither overlap themselves nor
// have holes. False if the numbers run out. Recast's own monotone and layer partitions overrun a
// buffer when a row has many runs, and the second also merges terrains.
bool PartitionIntoStrips(rcCompactHeightfield& open);

// Numbers the border, so that outlines get a corner wherever a floor that leaves the tile over or
// under another changes height. Detour joins tiles by the straight edges between corners, and a
// long one up a hill would join the bridge above the hill's foot. `base` is the height of the
// tile's lowest cell, in cells above a level that all tiles share and none is below.
void PartitionBorder(rcCompactHeightfield& open, int base);

}  // namespace jerboa::navmesh
