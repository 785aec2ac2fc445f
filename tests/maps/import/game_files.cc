#include "tests/maps/import/game_files.h"

#include <zlib.h>

#include <cstdint>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "maps/navmesh/tile_parts.h"
#include "tests/maps/navmesh/tile_maker.h"
#include "tests/maps/venue/bundles.h"

namespace jerboa {
namespace {

template <class Number>
std::string BytesOf(int64_t value) {
  std::string bytes;
  for (size_t i = 0; i < sizeof(Number); ++i) bytes += static_cast<char>(value >> 8 * i);
  return bytes;
}
constexpr auto U8 = BytesOf<uint8_t>;
constexpr auto U16 = BytesOf<uint16_t>;
constexpr auto U32 = BytesOf<uint32_t>;

std::string SizedCells(const std::vector<std::string>& rows) {
  std::string cells;
  for (const std::string& row : rows) {
    for (const char cell : row) cells += U8(cell == '.' ? 0 : cell - '0');
  }
  uLongf size = compressBound(cells.size());
  std::string packed(size, 0);
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(cells.data()), cells.size());
  return U16(std::ssize(rows[0])) + U16(std::ssize(rows)) + U32(static_cast<int64_t>(size)) +
         packed.substr(0, size);
}

std::string Node(int type, const std::string& data, const std::string& children = "") {
  std::string node = absl::StrCat("\xFE", U8(type));
  for (const char byte : data) {
    if (static_cast<uint8_t>(byte) >= 0xFD) node += '\xFD';
    node += byte;
  }
  return node + children + "\xFF";
}

}  // namespace

std::string Mcache(const std::vector<std::string>& rows) {
  return U16(1) + std::string(16, 'x') + SizedCells(rows);
}

std::string MapCacheDat(const std::map<std::string, std::vector<std::string>>& maps) {
  std::string body;
  for (const auto& [name, rows] : maps)
    body += name + std::string(12 - name.size(), 0) + SizedCells(rows);
  return U32(std::ssize(body) + 8) + U16(std::ssize(maps)) + U16(0) + body;
}

GameFiles RagnarokFiles() {
  return {{"maps/re/town.mcache", Mcache({"...5....", "...3....", "........", "........"})},
          {"maps/re/1@cave.mcache", Mcache({".....", ".1...", "....."})},
          {"npc/re/scripts_main.conf",
           "npc_removed_list: (\n\t\"npc/gone.txt\",\n)\nnpc_global_list: (\n@include "
           "\"npc/more.conf\"\n"
           "//\"npc/off.txt\",\n\"npc/gone.txt\",\n)\n"},
          {"npc/more.conf", "\"npc/warps.txt\", // The only one.\n"},
          {"npc/off.txt", "town,1,1,0\twarp\toff\t0,0,1@cave,0,0\n"},
          {"npc/gone.txt", "town,1,1,0\twarp\tgone\t0,0,1@cave,0,0\n"},
          {"npc/warps.txt",
           "// \xC0\xCC\n"
           "town,6,1,0\twarp\tgate\xB0\t0,1,1@cave,0,0\t/* east */\n"
           "/*\ntown,1,1,0\twarp\told\t0,0,1@cave,0,0\n*/\n"
           "1@cave,3,0\twarp\tback\t0,0,town,0,0\n"
           "town,0,2,0\twarp\tpit\t0,0,1@cave,1,1\n"
           "town,2,2,0\twarp\tlost\t0,0,nowhere,1,1\n"
           "town,4,2,0\tscript\tairship\tWARPNPC,1,1,{\n\tmes \"/* not a comment\";\n}\n"
           "town,0,0,0,0\tmonster\tPoring\t1002,30,5000,0,0\n"}};
}

GameFiles RuneScapeFiles() {
  std::string bits(4096, 0);
  const auto open = [&](int x, int y, int plane, int east) {
    const int bit = ((plane * 64 + y) * 64 + x) * 2 + east;
    bits[bit / 8] = static_cast<char>(bits[bit / 8] | 1 << bit % 8);
  };
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 6; ++x) {
      if (y < 2) open(x, y, 0, 0);
      if (x < 5 && x != 2) open(x, y, 0, 1);
    }
  }
  open(0, 0, 1, 1);
  bits.erase(bits.find_last_not_of('\0') + 1);
  const std::string folder = "src/main/resources/";
  return {{folder + "collision-map.zip", indoor::Zipped({{"50_50", bits}})},
          {folder + "transports/transports.tsv",
           "# Origin\tDestination\tmenuOption menuTarget objectID\tSkills\tItems\tDuration\n"
           "# A comment\n"
           "3202 3200 0\t3203 3200 0\tOpen Door 1\t\t\t1\n"
           "3199 3200 0\t3200 3200 1\tClimb Ladder 2\t5 Agility\tROPE=1;COINS=3\t4\n"},
          {folder + "transports/rings.tsv",
           "# Origin\tDestination\tDuration\tQuests\n"
           "3205 3202 0\t\t5\t\n\t3200 3202 0\t\t\n\t3201 3200 1\t7\tFairytale\n"},
          {folder + "transports/spells.tsv", "# Destination\tDuration\n3200 3200 0\t3\n"}};
}

GameFiles TibiaFiles() {
  // # wall, D shut door, P protection zone, > stairs that lead up and east, v a hole, T a teleport
  // to the first tile, and a blank no tile. The wall's id has a byte that must be escaped.
  const std::map<int, std::vector<std::string>> floors = {{7, {"..#...", ".#.D.>", "PP#..."}},
                                                          {6, {"", "     v.T"}}};
  const std::map<char, int> ids = {{'.', 100}, {'#', 0x1FE}, {'D', 102},
                                   {'>', 103}, {'v', 104},   {'T', 105}};
  std::string types;
  for (const auto& [symbol, id] : ids)
    types += Node(symbol == '.' ? 1 : 0,
                  U32(symbol == '#' || symbol == 'D' ? 3 : 0) + U8(0x10) + U16(2) + U16(id));
  std::string areas;
  for (const auto& [floor, rows] : floors) {
    std::string tiles;
    for (int y = 0; y < std::ssize(rows); ++y) {
      for (int x = 0; x < std::ssize(rows[y]); ++x) {
        const char symbol = rows[y][x];
        if (symbol == ' ') continue;
        const std::string teleport =
            symbol == 'T' ? U8(4) + U16(7) + U8(8) + U16(32'000) + U16(32'000) + U8(7) : "";
        tiles +=
            Node(5, U8(x) + U8(y) + (symbol == 'P' ? U8(3) + U32(1) : "") + U8(9) + U16(100),
                 symbol == '.' || symbol == 'P' ? "" : Node(6, U16(ids.at(symbol)) + teleport));
      }
    }
    areas += Node(4, U16(32'000) + U16(32'000) + U8(floor), tiles);
  }
  return {
      {"data/items/items.otb", U32(0) + Node(0, U32(0), types)},
      {"data/items/items.xml", R"(<items>
             <item fromid="102" toid="102"><attribute key="type" value="door"/></item>
             <item id="103"><attribute key="floorchange" value="east"/></item>
             <item id="104"><attribute key="floorChange" value="down"/></item>
             <item id="105"><attribute key="type" value="teleport"/></item></items>)"},
      {"data/world/isle.otbm", U32(0) + Node(0, U32(2) + U16(256) + U16(256), Node(2, "", areas))}};
}

GameFiles LandSandBoatFiles() {
  return {{"navmeshes/Ring.nav", navmesh::SaveAsRecastDemo(navmesh::DrawTiles({".#.", "..."}))}};
}

GameFiles TrinityFiles(Core core) {
  constexpr int64_t kMagic = 0x4d4d4150;
  const bool numbered = core == Core::kTrinity || core == Core::kNewTrinity;
  const navmesh::TileSet set = navmesh::DrawTiles({"...."}, 1, 2);
  const std::string grid = navmesh::SaveAsRecastDemo(set).substr(12, 28);
  const std::string name = core == Core::kNewTrinity ? "mmaps/0001" : "mmaps/001";
  GameFiles files = {
      {name + ".mmap", core == Core::kNewTrinity ? U32(kMagic) + U32(16) + grid + U32(0) : grid}};
  const std::array areas = numbered ? std::array{11, 9, 8, 11} : std::array{1, 8, 2, 1};
  for (size_t i = 0; i < 2; ++i) {
    std::string tile = set.tiles[i];
    navmesh::TileParts parts = navmesh::SplitTile(tile);
    for (size_t k = 0; k < 2; ++k) {
      const int area = areas[2 * i + k];
      parts.polygons[k].setArea(area);
      parts.polygons[k].flags = numbered ? 1 << (11 - area) : area;
    }
    std::memcpy(&tile[sizeof(dtMeshHeader) + std::span(parts.vertices).size_bytes()],
                parts.polygons.data(), 2 * sizeof(dtPoly));
    tile = navmesh::WithWideLinks(tile);
    files[absl::StrCat(name, core == Core::kNewTrinity ? "_32_3" : "323", i, ".mmtile")] =
        absl::StrCat(U32(kMagic), U32(7), U32(15), U32(std::ssize(tile)),
                     std::string(core == Core::kAzeroth ? 40 : 4, 1), tile);
  }
  return files;
}

GameFiles FilesOfGame(const std::string& game) {
  if (game == "landsandboat") return LandSandBoatFiles();
  if (game == "trinity") return TrinityFiles(Core::kTrinity);
  return game == "ragnarok" ? RagnarokFiles() : game == "tibia" ? TibiaFiles() : RuneScapeFiles();
}

}  // namespace jerboa
