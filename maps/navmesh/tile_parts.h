#pragma once

#include <recastnavigation/DetourNavMesh.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "maps/navmesh/mesh_geometry.h"

namespace jerboa::navmesh {

using DetailTriangle = std::array<uint8_t, 4>;  // Three vertices, then the flags of its edges.

// A Detour tile's arrays, copied out because the file need not have aligned them.
struct TileParts {
  dtMeshHeader header{};
  std::vector<Vec> vertices;
  std::vector<dtPoly> polygons;
  std::vector<dtPolyDetail> details;
  std::vector<Vec> detail_vertices;
  size_t detail_vertices_at = 0;  // Where they start in the tile.
  std::vector<DetailTriangle> detail_triangles;
  std::vector<dtBVNode> tree;
  std::vector<dtOffMeshConnection> connections;
};

// The tile must be of the size that its header gives.
TileParts SplitTile(std::string_view tile);

}  // namespace jerboa::navmesh
