#pragma once

#include <string>
#include <vector>

#include "maps/map_source.h"
#include "maps/navmesh/mesh_geometry.h"
#include "maps/navmesh/mesh_settings.h"

namespace jerboa::navmesh {

// The walkable surface of one body, as Detour tiles that have not been checked or joined.
struct TileSet {
  Vec origin;
  float tile_width = 0;
  float tile_depth = 0;
  std::vector<std::string> tiles;
};

// What baking gives, and a .navmesh file holds.
struct BakedMesh {
  Point offset;                   // Frame::offset.
  std::vector<TileSet> surfaces;  // One for each of Recipe::bodies.
};

// A mesh as its files give it.
struct MeshData {
  BakedMesh baked;
  MeshSettings settings;
  Baker baker = Baker::kJerboa;
  MapReport report;
};

}  // namespace jerboa::navmesh
