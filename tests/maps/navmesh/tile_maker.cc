#include "tests/maps/navmesh/tile_maker.h"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <cstring>
#include <map>

namespace jerboa::navmesh {
namespace {

// A cell's corners in Recast's order. Side i runs from corner i and faces kSides[i].
constexpr std::array<Cell, 4> kCorners = {{{0, 0}, {0, 1}, {1, 1}, {1, 0}}};
constexpr std::array<Cell, 4> kSides = {{{-1, 0}, {0, 1}, {1, 0}, {0, -1}}};
constexpr uint16_t kOuterSide = 0x8000;

std::string DrawTile(const std::vector<std::string>& rows, const Box& box, float cell,
                     const std::vector<TileLink>& links) {
  std::map<std::pair<int, int>, uint16_t> numbers;
  for (int z = box.min.y; z <= box.max.y && z < std::ssize(rows); ++z) {
    for (int x = box.min.x; x <= box.max.x && x < std::ssize(rows[z]); ++x) {
      if (rows[z][x] != '#') numbers.emplace(std::pair(z, x), numbers.size());
    }
  }
  std::vector<uint16_t> vertices;
  std::vector<uint16_t> polygons;
  std::vector<uint16_t> flags;
  std::vector<uint8_t> areas;
  for (const auto& [place, number] : numbers) {
    const auto [z, x] = place;
    for (const Cell corner : kCorners) {
      polygons.push_back(vertices.size() / 3);
      for (const int v : {x - box.min.x + corner.x, 0, z - box.min.y + corner.y})
        vertices.push_back(v);
    }
    for (int side = 0; side < 4; ++side) {
      const Cell next{x + kSides[side].x, z + kSides[side].y};
      const auto found = numbers.find({next.y, next.x});
      const int outer = kOuterSide | (box.Contains(next) ? 0xf : side);
      polygons.push_back(found != numbers.end() ? found->second : outer);
    }
    flags.push_back(rows[z][x] == '-' ? 0x11 : 1);
    areas.push_back(std::isdigit(rows[z][x]) != 0 ? rows[z][x] - '0' : 0);
  }

  std::vector<float> ends;
  std::vector<uint8_t> directions;
  std::vector<unsigned> ids;
  for (const TileLink& link : links) {
    ends.insert(ends.end(),
                {link.from.x, link.from.y, link.from.z, link.to.x, link.to.y, link.to.z});
    directions.push_back(link.two_way ? 1 : 0);
    ids.push_back(link.id);
  }
  const std::vector<float> radii(links.size(), 0.5F);
  const std::vector<uint16_t> link_flags(links.size(), 8);
  const std::vector<uint8_t> link_areas(links.size(), 5);

  const auto at = [&](int cells) { return static_cast<float>(cells) * cell; };
  dtNavMeshCreateParams params{.verts = vertices.data(),
                               .vertCount = static_cast<int>(vertices.size() / 3),
                               .polys = polygons.data(),
                               .polyFlags = flags.data(),
                               .polyAreas = areas.data(),
                               .polyCount = static_cast<int>(numbers.size()),
                               .nvp = 4,
                               .offMeshConVerts = ends.data(),
                               .offMeshConRad = radii.data(),
                               .offMeshConFlags = link_flags.data(),
                               .offMeshConAreas = link_areas.data(),
                               .offMeshConDir = directions.data(),
                               .offMeshConUserID = ids.data(),
                               .offMeshConCount = static_cast<int>(links.size()),
                               .tileX = box.min.x / box.width(),
                               .tileY = box.min.y / box.width(),
                               .bmin = {at(box.min.x), 0, at(box.min.y)},
                               .bmax = {at(box.max.x + 1), 1, at(box.max.y + 1)},
                               .walkableHeight = 2,
                               .walkableRadius = 0.1F,
                               .walkableClimb = 0.9F,
                               .cs = cell,
                               .ch = 0.2F,
                               .buildBvTree = true};
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&params, &data, &size)) return "";
  std::string tile(data, data + size);
  dtFree(data);
  return tile;
}

}  // namespace

TileSet DrawTiles(const std::vector<std::string>& rows, float cell, int tile_cells,
                  const std::vector<TileLink>& links) {
  const float side = cell * static_cast<float>(tile_cells);
  TileSet set{{}, side, side};
  for (int z = 0; z < std::ssize(rows); z += tile_cells) {
    for (int x = 0; x < std::ssize(rows[0]); x += tile_cells) {
      std::string tile =
          DrawTile(rows, {{x, z}, {x + tile_cells - 1, z + tile_cells - 1}}, cell, links);
      if (!tile.empty()) set.tiles.push_back(std::move(tile));
    }
  }
  return set;
}

std::string Raised(std::string tile, float rise) {
  auto* const header = reinterpret_cast<dtMeshHeader*>(tile.data());
  header->layer = 1;
  header->bmin[1] += rise;
  header->bmax[1] += rise;
  auto* const vertices = reinterpret_cast<Vec*>(header + 1);
  for (int i = 0; i < header->vertCount; ++i) vertices[i].y += rise;
  return tile;
}

std::string WithWideLinks(std::string tile) {
  dtMeshHeader h{};
  std::memcpy(&h, tile.data(), sizeof(h));
  return tile.insert(sizeof(h) + sizeof(Vec) * h.vertCount + sizeof(dtPoly) * h.polyCount,
                     size_t{4} * h.maxLinkCount, '\xff');
}

std::string SaveAsRecastDemo(const TileSet& set, bool wide_references) {
  std::string file;
  const auto put = [&](const auto& value) {
    file.append(reinterpret_cast<const char*>(&value), sizeof(value));
  };
  put('M' << 24 | 'S' << 16 | 'E' << 8 | 'T');
  put(1);
  put(static_cast<int>(set.tiles.size()));
  put(dtNavMeshParams{{set.origin.x, set.origin.y, set.origin.z},
                      set.tile_width,
                      set.tile_depth,
                      1 << 12,
                      1 << 10});
  int reference = 1 << 22;
  for (const std::string& narrow : set.tiles) {
    const std::string tile = wide_references ? WithWideLinks(narrow) : narrow;
    put(reference += 1 << 10);
    if (wide_references) put(0);
    put(static_cast<int>(tile.size()));
    if (wide_references) put(0);
    file += tile;
  }
  return file;
}

}  // namespace jerboa::navmesh
