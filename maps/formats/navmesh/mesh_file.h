#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "maps/navmesh/mesh_settings.h"
#include "maps/navmesh/tile_set.h"

// The two kinds of .navmesh file: RecastDemo's tile set, and ours. That is little-endian, with no
// padding; a *block* is a 32-bit length and that many bytes. By bytes:
//
//   8: `JERBOANM`.
//   4: Format version: 2. Version 1 ends after the tiles, and still loads.
//   8: XXH3-64 of all that follows.
//   block: The settings, as JSON.
//   24: Three doubles to add to the tiles' coordinates. A level over 4,096 from the origin is baked
//       near it.
//   1: The number of meshes: one for each different mover, the default first and then by profile
//       name.
//   24, for each mesh: The tiles' origin, width and depth as five floats, and their number.
//   block, for each of its tiles: A Detour tile of version 7, with y up. A z-up point (x, y, z) is
//       stored as (x, z, -y).
//   4, and 12 for each: The level's vertices, as floats.
//   4, and 12 for each: Its triangles, as three vertex numbers.
//   4, and 24 for each: For the next bake: a 128-bit hash of all that shaped a tile, and its 64-bit
//       number in the file, from 1; 0 if it is empty.

namespace jerboa::navmesh {

struct TileKey {
  std::array<uint64_t, 2> key;  // BakedTile::key.
  uint64_t number;              // Of the tile in the file, from 1; 0 if it came out empty.
};

struct MeshFile {
  Baker baker = Baker::kJerboa;
  std::string settings;  // Those that it was baked with.
  BakedMesh mesh;
  std::vector<TileKey> keys;
};

// Tells the kinds apart by their first bytes. What the tiles hold is left to CheckTile.
absl::StatusOr<MeshFile> ReadMeshFile(std::string_view bytes);

std::string WriteMeshFile(const BakedMesh& mesh, std::string_view settings);

// The tiles as RecastDemo would save them.
std::string WriteDemoFile(const TileSet& set);

// Those that another bake need not make again.
std::vector<BakedTile> TilesToKeep(const MeshFile& file);

// Makes the checksum of one of our files match its content, and leaves any other bytes alone.
void SealMeshFile(std::string& bytes);

absl::StatusOr<MeshSettings> ReadMeshSettings(std::string_view text, Baker baker);

// A .navmesh file, under the source's settings if it has any, and else under its own.
absl::StatusOr<MeshData> ReadNavMesh(const MapSource& source);

}  // namespace jerboa::navmesh
