#include "maps/formats/navmesh/mesh_file.h"

#include <xxhash.h>

#include <bit>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"

namespace jerboa::navmesh {
namespace {

static_assert(std::endian::native == std::endian::little, "tiles are stored little-endian");

constexpr std::string_view kMeshMagic = "JERBOANM";
constexpr uint32_t kMeshFormat = 1;
constexpr size_t kChecksumAt = kMeshMagic.size() + sizeof(kMeshFormat);
constexpr size_t kContentAt = kChecksumAt + sizeof(uint64_t);

// Recast writes its four-letter marks as numbers, so that they read backwards.
constexpr std::string_view kDemoSetMagic = "TESM";
constexpr std::string_view kDemoCacheMagic = "TEST";
constexpr std::string_view kDetourTileMagic = "VAND";

// Reading past the end gives zeros and clears ok().
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  std::string_view rest() const { return rest_; }

  std::string_view Take(size_t size) {
    ok_ = ok_ && size <= rest_.size();
    if (!ok_) return {};
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <class T>
  T Read() {
    T value{};
    const std::string_view bytes = Take(sizeof(T));
    if (ok_) std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  std::string ReadSized() { return std::string(Take(Read<uint32_t>())); }

  absl::Status Finish() const {
    if (!ok_) return absl::InvalidArgumentError("the file is cut short or damaged");
    if (!rest_.empty()) return absl::InvalidArgumentError("there are bytes after the last tile");
    return absl::OkStatus();
  }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

template <class T>
void AppendRaw(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

void AppendSized(std::string& bytes, std::string_view text) {
  AppendRaw(bytes, static_cast<uint32_t>(text.size()));
  bytes.append(text);
}

uint64_t ChecksumOf(std::string_view file) {
  return XXH3_64bits(file.data() + kContentAt, file.size() - kContentAt);
}

TileSet ReadTileGrid(ByteReader& reader) {
  return {reader.Read<Vec>(), reader.Read<float>(), reader.Read<float>()};
}

// Stops at an empty tile, so that a wild count costs no more memory than the file has bytes.
absl::Status ReadTile(ByteReader& reader, TileSet& set) {
  constexpr size_t kSmallestTile = 100;
  Checkpoint();
  set.tiles.push_back(reader.ReadSized());
  if (set.tiles.back().size() >= kSmallestTile) return absl::OkStatus();
  return absl::InvalidArgumentError("the file is cut short or damaged");
}

absl::StatusOr<MeshFile> ReadOwnFile(std::string_view bytes) {
  ByteReader reader(bytes.substr(kMeshMagic.size()));
  const auto format = reader.Read<uint32_t>();
  const auto checksum = reader.Read<uint64_t>();
  if (reader.ok() && format != kMeshFormat) {
    return absl::InvalidArgumentError(absl::StrCat("the file has format version ", format,
                                                   ", and this program reads version ", kMeshFormat,
                                                   "; bake it again"));
  }
  if (!reader.ok() || checksum != ChecksumOf(bytes)) {
    return absl::InvalidArgumentError("the checksum is wrong: the file is cut short or damaged");
  }
  MeshFile file{Baker::kJerboa, reader.ReadSized(), {reader.Read<Point>()}};
  for (auto surfaces = reader.Read<uint8_t>(); surfaces > 0; --surfaces) {
    TileSet& set = file.mesh.surfaces.emplace_back(ReadTileGrid(reader));
    for (auto tiles = reader.Read<uint32_t>(); tiles > 0; --tiles) {
      if (absl::Status status = ReadTile(reader, set); !status.ok()) return status;
    }
  }
  if (absl::Status status = reader.Finish(); !status.ok()) return status;
  return file;
}

absl::StatusOr<MeshFile> ReadDemoFile(std::string_view bytes) {
  ByteReader reader(bytes.substr(kDemoSetMagic.size()));
  const auto version = reader.Read<uint32_t>();
  if (reader.ok() && version != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("the tile set has version ", version, ", and RecastDemo writes version 1"));
  }
  auto tiles = reader.Read<uint32_t>();
  MeshFile file{Baker::kRecastDemo};
  TileSet& set = file.mesh.surfaces.emplace_back(ReadTileGrid(reader));
  reader.Take(2 * sizeof(int32_t));  // Its capacities, which we work out for ourselves.
  // A wide reference and its padding put the first tile 16 bytes in, and not 8.
  if (reader.rest().substr(0, 20).find(kDetourTileMagic) == 16) {
    return absl::InvalidArgumentError(
        "the tile set has 64-bit polygon references (DT_POLYREF64); only 32-bit ones are read");
  }
  for (; tiles > 0; --tiles) {
    reader.Read<uint32_t>();  // The tile's reference in the program that saved it.
    if (absl::Status status = ReadTile(reader, set); !status.ok()) return status;
  }
  if (absl::Status status = reader.Finish(); !status.ok()) return status;
  return file;
}

}  // namespace

absl::StatusOr<MeshFile> ReadMeshFile(std::string_view bytes) {
  if (bytes.starts_with(kMeshMagic)) return ReadOwnFile(bytes);
  if (bytes.starts_with(kDemoSetMagic)) return ReadDemoFile(bytes);
  if (bytes.starts_with(kDemoCacheMagic)) {
    return absl::InvalidArgumentError(
        "this is a RecastDemo tile cache; save from its Solo Mesh or Tile Mesh sample");
  }
  return absl::InvalidArgumentError(
      "this is neither from `jerboa maps bake` nor a little-endian RecastDemo tile set");
}

std::string WriteMeshFile(const BakedMesh& mesh, std::string_view settings) {
  std::string bytes(kMeshMagic);
  AppendRaw(bytes, kMeshFormat);
  bytes.resize(kContentAt);
  AppendSized(bytes, settings);
  AppendRaw(bytes, mesh.offset);
  AppendRaw(bytes, static_cast<uint8_t>(mesh.surfaces.size()));
  for (const TileSet& set : mesh.surfaces) {
    AppendRaw(bytes, set.origin);
    AppendRaw(bytes, set.tile_width);
    AppendRaw(bytes, set.tile_depth);
    AppendRaw(bytes, static_cast<uint32_t>(set.tiles.size()));
    for (const std::string& tile : set.tiles) AppendSized(bytes, tile);
  }
  SealMeshFile(bytes);
  return bytes;
}

void SealMeshFile(std::string& bytes) {
  if (!bytes.starts_with(kMeshMagic) || bytes.size() < kContentAt) return;
  const uint64_t checksum = ChecksumOf(bytes);
  std::memcpy(bytes.data() + kChecksumAt, &checksum, sizeof(checksum));
}

}  // namespace jerboa::navmesh
