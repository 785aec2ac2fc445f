#include "maps/formats/trinity/trinity.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "maps/formats/import/checkout.h"
#include "maps/formats/import/map_draft.h"
#include "maps/navmesh/tile_check.h"
#include "maps/navmesh/tile_parts.h"

namespace jerboa::trinity {
namespace {

using navmesh::TileParts;

constexpr uint32_t kMmapMagic = 0x4d4d4150;

// Our numbers for areas. The first two are RecastDemo's, and the settings name the rest.
enum Area : uint8_t { kGround = 0, kWater = 1, kSteep = 6, kMagma = 7, kSlime = 8 };

constexpr char kRules[] = R"({
  "axes": ["z", "x", "y"],
  "areas": {"steep": 6, "magma": 7, "slime": 8},
  "profiles": {"monster": {"takes_links": false}}
}
)";

absl::StatusOr<navmesh::TileSet> ReadGrid(const Checkout& checkout, const std::string& file) {
  JERBOA_ASSIGN_OR_RETURN(const std::string bytes, checkout.Read(file));
  ByteCursor in(bytes);
  if (bytes.size() != sizeof(dtNavMeshParams)) {
    if (in.Take<uint32_t>() != kMmapMagic) return checkout.Damaged(file);
    in.Take<uint32_t>();  // The core's version.
  }
  navmesh::TileSet set{
      {in.Take<float>(), in.Take<float>(), in.Take<float>()}, in.Take<float>(), in.Take<float>()};
  in.Bytes(2 * sizeof(int32_t));
  if (!in.ok()) return checkout.Damaged(file);
  return set;
}

// The header's length differs between the cores, so the tile is found from the end.
absl::StatusOr<std::string> ReadTile(const Checkout& checkout, const std::string& file) {
  constexpr size_t kShortestHeader = 20;
  JERBOA_ASSIGN_OR_RETURN(const std::string bytes, checkout.Read(file));
  ByteCursor in(bytes);
  const auto magic = in.Take<uint32_t>();
  in.Bytes(2 * sizeof(uint32_t));  // Detour's version, and the core's.
  const size_t size = in.Take<uint32_t>();
  if (magic != kMmapMagic || size + kShortestHeader > bytes.size()) return checkout.Damaged(file);
  std::string tile = bytes.substr(bytes.size() - size);
  navmesh::NarrowLinks(tile);
  if (const absl::Status status = navmesh::CheckTile(tile); !status.ok())
    return checkout.Error(file, "the file is damaged or cut short: ", status.message());
  return tile;
}

// Newer cores number areas down from 11. Older ones have only flags, and 8 means another thing.
bool HasNumberedAreas(const std::string& tile) {
  return std::ranges::any_of(navmesh::SplitTile(tile).polygons, [](const dtPoly& polygon) {
    return polygon.getArea() >= 9 && polygon.getArea() <= 11;
  });
}

Area AreaOf(const dtPoly& polygon, bool numbered) {
  if (numbered) {
    const uint8_t area = polygon.getArea();
    if (area == 10) return kSteep;
    if (area == 9) return kWater;
    return area == 8 ? kMagma : kGround;
  }
  if ((polygon.flags & 1) != 0) return kGround;
  if ((polygon.flags & 2) != 0) return kMagma;
  return (polygon.flags & 4) != 0 ? kSlime : kWater;
}

// Gives the number of polygons.
int Relabel(std::string& tile, bool numbered) {
  TileParts parts = navmesh::SplitTile(tile);
  for (dtPoly& polygon : parts.polygons) {
    polygon.setArea(polygon.getType() == DT_POLYTYPE_GROUND ? AreaOf(polygon, numbered) : kGround);
    polygon.flags = polygon.flags != 0 ? 1 : 0;
  }
  std::memcpy(&tile[sizeof(dtMeshHeader) + std::span(parts.vertices).size_bytes()],
              parts.polygons.data(), std::span(parts.polygons).size_bytes());
  navmesh::MendHeights(tile);
  return parts.header.offMeshBase;
}

// A tile's name is its map's and then two numbers of two digits, with or without a '_' before each.
std::string MapOfTile(const std::string& stem) {
  const size_t mark = stem.find('_');
  return stem.substr(
      0, mark != std::string::npos ? mark : stem.size() - std::min<size_t>(stem.size(), 4));
}

}  // namespace

absl::StatusOr<Import> ImportWorld(const MapSource& source) {
  const Checkout checkout(source);
  std::string folder = "mmaps/";  // In the server's data folder.
  JERBOA_ASSIGN_OR_RETURN(std::vector<std::string> names, checkout.Stems(folder, ".mmap"));
  if (names.empty()) {
    JERBOA_ASSIGN_OR_RETURN(names, checkout.Stems(folder = "", ".mmap"));
  }
  if (names.empty())
    return checkout.WrongFolder("a World of Warcraft server's data", "mmaps/*.mmap");
  std::map<std::string, navmesh::TileSet> sets;
  for (const std::string& name : names) {
    JERBOA_ASSIGN_OR_RETURN(sets[name], ReadGrid(checkout, folder + name + ".mmap"));
  }

  JERBOA_ASSIGN_OR_RETURN(const std::vector<std::string> stems, checkout.Stems(folder, ".mmtile"));
  Tally strays;
  size_t tiles = 0;
  bool numbered = false;
  for (const std::string& stem : stems) {
    JERBOA_RETURN_IF_ERROR(checkout.Progress(0.5 * tiles / stems.size()));
    const auto set = sets.find(MapOfTile(stem));
    if (set == sets.end()) {
      strays.Add(stem + ".mmtile");
      continue;
    }
    JERBOA_ASSIGN_OR_RETURN(set->second.tiles.emplace_back(),
                            ReadTile(checkout, folder + stem + ".mmtile"));
    numbered = numbered || HasNumberedAreas(set->second.tiles.back());
    ++tiles;
  }
  if (tiles == 0)
    return checkout.WrongFolder("a World of Warcraft server's data", "mmaps/*.mmtile");

  Import import;
  Tally empty;
  int64_t polygons = 0;
  for (auto& [name, set] : sets) {
    JERBOA_RETURN_IF_ERROR(checkout.Progress(0.5 + 0.5 * import.maps.size() / sets.size()));
    if (set.tiles.empty()) {
      empty.Add(name);
      continue;
    }
    for (std::string& tile : set.tiles) polygons += Relabel(tile, numbered);
    // The game's own number, which file names pad with zeros.
    const std::string number = name.substr(std::min(name.find_first_not_of('0'), name.size() - 1));
    absl::StatusOr<ImportedMap> map =
        FinishMesh(number, std::exchange(set, {}), kRules, source.limits);
    if (!map.ok()) return checkout.Error(folder + name + ".mmap", map.status().message());
    if (std::ranges::count(import.maps, number, &ImportedMap::name) > 0)
      return checkout.Error(folder + name + ".mmap", "another file is of the same map");
    import.maps.push_back(*std::move(map));
  }
  import.read = {absl::StrCat(import.maps.size(), " maps, with ", tiles, " tiles and ", polygons,
                              " polygons; terrain by their ", numbered ? "areas" : "flags")};
  strays.Report("tiles of no map", import.left);
  empty.Report("maps with no tile", import.left);
  import.left.emplace_back("vmaps, which sight would need, and portals, transports and doors");
  return import;
}

}  // namespace jerboa::trinity
