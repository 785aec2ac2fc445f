#pragma once

#include <recastnavigation/Recast.h>

namespace jerboa::navmesh {

// Holds a tile's polygons to the cells that they were made from, as Recast can lose ground or
// misplace it without a word. Counts the cells of open ground that no polygon covers, those where a
// polygon has no ground of its area near it, and the polygons that have no area or are cut off from
// their island. `open` must have its distance field, and `detail` must be as Recast made it.
int CountMisfits(const rcCompactHeightfield& open, const rcPolyMesh& mesh,
                 const rcPolyMeshDetail& detail);

}  // namespace jerboa::navmesh
