#pragma once

#include <array>
#include <memory>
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

// A level's faces, as sight needs them.
struct Triangles {
  std::vector<Vec> vertices;
  std::vector<std::array<uint32_t, 3>> triangles;
};

struct BakedTile {
  std::array<uint64_t, 2> key{};      // A hash of all that it was made from.
  std::string bytes;                  // A Detour tile, or nothing if there is nowhere to stand.
  std::vector<std::string> warnings;  // Where it falls short of the level.
};

// While these are held, a bake in this process does not make the same tiles again.
using KeptTiles = std::vector<std::shared_ptr<const BakedTile>>;

// What baking gives, and a .navmesh file holds.
struct BakedMesh {
  Point offset;                   // Frame::offset.
  std::vector<TileSet> surfaces;  // One for each of Recipe::bodies.
  Triangles level;
  KeptTiles kept_tiles;     // Of a bake: each surface's in turn, with the empty ones.
  size_t reused_tiles = 0;  // How many of those it found made.
};

// A mesh as its files give it.
struct MeshData {
  BakedMesh baked;
  MeshSettings settings;
  Baker baker = Baker::kJerboa;
  MapReport report;
};

}  // namespace jerboa::navmesh
