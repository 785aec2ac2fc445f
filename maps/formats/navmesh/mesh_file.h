#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "maps/navmesh/mesh_settings.h"
#include "maps/navmesh/tile_set.h"

// The two kinds of .navmesh file: ours, laid out in docs/navmesh.md, and RecastDemo's tile set.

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
