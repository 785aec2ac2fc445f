#include "maps/formats/navmesh/mesh_file.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "maps/navmesh/tile_check.h"

namespace jerboa::navmesh {
namespace {

static_assert(std::endian::native == std::endian::little, "tiles are stored little-endian");

constexpr std::string_view kMeshMagic = "JERBOANM";
constexpr uint32_t kMeshFormat = 2;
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

  template <class T>
  std::vector<T> ReadArray() {
    const std::string_view bytes = Take(sizeof(T) * Read<uint32_t>());
    Checkpoint(bytes.size());
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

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

template <class T>
void AppendArray(std::string& bytes, const std::vector<T>& values) {
  AppendRaw(bytes, static_cast<uint32_t>(values.size()));
  for (const T& value : values) AppendRaw(bytes, value);
}

uint64_t ChecksumOf(std::string_view file) {
  return XXH3_64bits(file.data() + kContentAt, file.size() - kContentAt);
}

TileSet ReadTileGrid(ByteReader& reader) {
  return {reader.Read<Vec>(), reader.Read<float>(), reader.Read<float>()};
}

// Stops at an empty tile, so that a wild count costs no more memory than the file has bytes.
absl::Status ReadTile(ByteReader& reader, uint32_t size, TileSet& set) {
  constexpr size_t kSmallestTile = 100;
  Checkpoint();
  set.tiles.emplace_back(reader.Take(size));
  if (set.tiles.back().size() >= kSmallestTile) return absl::OkStatus();
  return absl::InvalidArgumentError("the file is cut short or damaged");
}

void AppendTileGrid(std::string& bytes, const TileSet& set) {
  AppendRaw(bytes, set.origin);
  AppendRaw(bytes, set.tile_width);
  AppendRaw(bytes, set.tile_depth);
}

// What version 2 adds.
absl::Status ReadLevelAndKeys(ByteReader& reader, MeshFile& file) {
  Triangles& level = file.mesh.level;
  level.vertices = reader.ReadArray<Vec>();
  level.triangles = reader.ReadArray<std::array<uint32_t, 3>>();
  const Bounds room = Bounds{Vec{}, Vec{}}.Grown(Vec{2, 2, 2} * kMaxCoordinate);
  if (!std::ranges::all_of(level.vertices, [&](Vec v) { return room.Contains(v); }) ||
      !std::ranges::all_of(level.triangles, [&](const auto& triangle) {
        return std::ranges::max(triangle) < level.vertices.size();
      })) {
    return absl::InvalidArgumentError("the level's triangles are damaged");
  }
  file.keys = reader.ReadArray<TileKey>();
  return absl::OkStatus();
}

absl::StatusOr<MeshFile> ReadOwnFile(std::string_view bytes) {
  ByteReader reader(bytes.substr(kMeshMagic.size()));
  const auto format = reader.Read<uint32_t>();
  const auto checksum = reader.Read<uint64_t>();
  if (reader.ok() && (format < 1 || format > kMeshFormat)) {
    return absl::InvalidArgumentError(absl::StrCat("the file has format version ", format,
                                                   ", and this program reads versions 1 to ",
                                                   kMeshFormat, "; bake it again"));
  }
  if (!reader.ok() || checksum != ChecksumOf(bytes)) {
    return absl::InvalidArgumentError("the checksum is wrong: the file is cut short or damaged");
  }
  MeshFile file{Baker::kJerboa, reader.ReadSized(), {reader.Read<Point>()}};
  for (auto surfaces = reader.Read<uint8_t>(); surfaces > 0; --surfaces) {
    TileSet& set = file.mesh.surfaces.emplace_back(ReadTileGrid(reader));
    for (auto tiles = reader.Read<uint32_t>(); tiles > 0; --tiles) {
      if (absl::Status status = ReadTile(reader, reader.Read<uint32_t>(), set); !status.ok())
        return status;
    }
  }
  if (absl::Status status = format > 1 ? ReadLevelAndKeys(reader, file) : absl::OkStatus();
      !status.ok())
    return status;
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
  const bool wide = reader.rest().substr(0, 20).ends_with(kDetourTileMagic);
  for (; tiles > 0; --tiles) {
    reader.Take(wide ? 8 : 4);  // The tile's reference in the program that saved it.
    const auto size = reader.Read<uint32_t>();
    reader.Take(wide ? 4 : 0);
    if (absl::Status status = ReadTile(reader, size, set); !status.ok()) return status;
    NarrowLinks(set.tiles.back());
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
    AppendTileGrid(bytes, set);
    AppendRaw(bytes, static_cast<uint32_t>(set.tiles.size()));
    for (const std::string& tile : set.tiles) AppendSized(bytes, tile);
  }
  AppendArray(bytes, mesh.level.vertices);
  AppendArray(bytes, mesh.level.triangles);
  // A tile with a warning is baked again each time, so that the warning is given again.
  std::vector<TileKey> keys;
  uint64_t number = 0;
  for (const auto& tile : mesh.kept_tiles) {
    number += tile->bytes.empty() ? 0 : 1;
    if (tile->warnings.empty()) keys.push_back({tile->key, tile->bytes.empty() ? 0 : number});
  }
  AppendArray(bytes, keys);
  SealMeshFile(bytes);
  return bytes;
}

std::string WriteDemoFile(const TileSet& set) {
  std::string bytes(kDemoSetMagic);
  AppendRaw(bytes, uint32_t{1});
  const auto count = static_cast<uint32_t>(set.tiles.size());
  AppendRaw(bytes, count);
  AppendTileGrid(bytes, set);
  AppendRaw(bytes, std::array{count, uint32_t{1} << 16});
  for (const std::string& tile : set.tiles) {
    AppendRaw(bytes, uint32_t{1});
    AppendSized(bytes, tile);
  }
  return bytes;
}

std::vector<BakedTile> TilesToKeep(const MeshFile& file) {
  std::vector<const std::string*> numbered = {nullptr};
  for (const TileSet& set : file.mesh.surfaces) {
    for (const std::string& tile : set.tiles) numbered.push_back(&tile);
  }
  std::vector<BakedTile> tiles;
  for (const auto& [key, number] : file.keys) {
    if (number == 0) tiles.push_back({key});
    if (number > 0 && number < numbered.size() && numbered[number] != nullptr)
      tiles.push_back({key, *std::exchange(numbered[number], nullptr)});
  }
  return tiles;
}

void SealMeshFile(std::string& bytes) {
  if (!bytes.starts_with(kMeshMagic) || bytes.size() < kContentAt) return;
  const uint64_t checksum = ChecksumOf(bytes);
  std::memcpy(bytes.data() + kChecksumAt, &checksum, sizeof(checksum));
}

}  // namespace jerboa::navmesh
