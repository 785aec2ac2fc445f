#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "maps/navmesh/surface.h"

namespace jerboa::navmesh {

// An edge of a polygon that lies on a side of its tile.
struct RimEdge {
  // The tile's column and row, and Detour's number for the side: 0 is +x, 2 +z, 4 -x and 6 -z.
  std::array<int32_t, 3> place;
  uint32_t tile;
  uint32_t polygon;
  Portal edge;
  float climb;
};

struct Seam {
  uint32_t from;  // A polygon.
  int32_t side;
  Arc arc;  // Less its `node` and `id`.
};

// The ways between tiles, by polygon. They are those that Detour would make, and in its order, so
// that a search breaks ties as Detour does. But they need none of its references, which can number
// only 2^22 tiles and polygons. `rims` must be in the order of their polygons.
std::vector<Seam> FindSeams(std::span<const RimEdge> rims);

}  // namespace jerboa::navmesh
