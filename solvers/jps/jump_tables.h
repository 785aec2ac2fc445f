#pragma once

#include <cstddef>

#include "maps/grid/grid_layer.h"
#include "solvers/jps/corner_landmarks.h"
#include "solvers/jps/corners.h"
#include "solvers/jps/jump_table.h"

namespace jerboa {

// All that JPS+ precomputes when a map loads. It holds for any jumpable layer with the same free
// cells as the one it was built for. Immutable.
struct JumpTables {
  explicit JumpTables(const GridLayer& layer)
      : jumps(layer.rows()), corners(layer.rows()), landmarks(layer, corners) {}

  size_t Bytes() const { return jumps.Bytes() + corners.Bytes() + landmarks.Bytes(); }

  JumpTable jumps;
  Corners corners;
  CornerLandmarks landmarks;
};

}  // namespace jerboa
