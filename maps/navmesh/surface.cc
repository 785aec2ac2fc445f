#include "maps/navmesh/surface.h"

#include <recastnavigation/DetourNavMesh.h>

#include <bit>
#include <cstring>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "maps/navmesh/tile_check.h"

namespace jerboa::navmesh {
namespace {

static_assert(sizeof(dtPolyRef) == sizeof(uint32_t), "Detour must have 32-bit references");

constexpr int kReferenceBits = 22;  // For the tile and the polygon together.
constexpr uint8_t kNoSide = 0xff;
constexpr uint16_t kDemoDisabledFlag = 0x10;

bool IsDisabled(const dtPoly& polygon) {
  return polygon.flags == 0 || (polygon.flags & kDemoDisabledFlag) != 0;
}

Vec VertexOf(const dtMeshTile& tile, const dtPoly& polygon, int i) {
  return VecOf(&tile.verts[polygon.verts[i % polygon.vertCount] * 3]);
}

// Appends the facets of polygon `index`, unless it is level. True if they stray from a plane.
bool ListFacets(const dtMeshTile& tile, int index, std::span<const Vec> corners,
                std::vector<Facet>& facets) {
  constexpr double kSliver = 1e-6;
  Vec normal;
  for (size_t i = 2; i < corners.size(); ++i) {
    normal = normal + Cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  }
  const dtPolyDetail& detail = tile.detailMeshes[index];
  const size_t first = facets.size();
  bool level = true;
  bool uneven = false;
  for (size_t i = 0; i < detail.triCount; ++i) {
    std::array<Vec, 3> triangle;
    for (size_t k = 0; k < 3; ++k) {
      const size_t v = tile.detailTris[(detail.triBase + i) * 4 + k];
      triangle[k] = v < corners.size()
                        ? corners[v]
                        : VecOf(&tile.detailVerts[(detail.vertBase + v - corners.size()) * 3]);
      level &= triangle[k].y == corners[0].y;
      uneven |= std::abs(Dot(triangle[k] - corners[0], normal)) >
                std::abs(normal.y) * tile.header->walkableClimb / 4;
    }
    const auto [a, b, c] = triangle;
    if (std::abs(Turn(a, b, c)) > kSliver) facets.emplace_back(a, b, c);
  }
  if (level) facets.erase(facets.begin() + static_cast<ptrdiff_t>(first), facets.end());
  return uneven;
}

// The part of `edge`, which lies on the side of a tile, that the polygon across that side shares.
// Detour keeps this only to a 255th of the edge, which would let paths cut into walls.
Portal SharedPart(Portal edge, int side, const dtMeshTile& tile, const dtPoly& across) {
  const auto along = [&](Vec p) { return side % 4 == 0 ? p.z : p.x; };
  const float length = along(edge.right) - along(edge.left);
  float first = 1;
  float last = 0;
  for (int i = 0; i < across.vertCount && length != 0; ++i) {
    if (across.neis[i] != (DT_EXT_LINK | ((side + 4) % 8))) continue;
    for (const int end : {i, i + 1}) {
      const float t = (along(VertexOf(tile, across, end)) - along(edge.left)) / length;
      first = std::min(first, t);
      last = std::max(last, t);
    }
  }
  if (first > last) return edge;
  return {first > 0 ? Lerp(edge.left, edge.right, first) : edge.left,
          last < 1 ? Lerp(edge.left, edge.right, last) : edge.right};
}

}  // namespace

absl::StatusOr<Surface> Surface::Join(TileSet set, const Frame& frame,
                                      std::vector<LinkSettings>& links) {
  size_t bytes = 0;  // The arrays are about as large as the tiles, and are copied as they grow.
  for (const std::string& tile : set.tiles) bytes += tile.size();
  Checkpoint(3 * bytes);
  Surface surface;
  JERBOA_RETURN_IF_ERROR(surface.AddTiles(std::move(set)));
  surface.NumberPolygons();
  // Detour looks at every place for a tile that a box covers, filled or not.
  const Vec size = surface.bounds_.max - surface.bounds_.min;
  const dtNavMeshParams& params = *surface.detour_->getParams();
  if ((size.x / params.tileWidth + 1) * (size.z / params.tileHeight + 1) > 1 << kReferenceBits) {
    return absl::InvalidArgumentError("the tiles are too small for the area that they span");
  }
  surface.ListArcs();
  surface.ListLinks(frame, links);

  double farthest = 0;
  for (const Point& p : {frame.Out(surface.bounds_.min), frame.Out(surface.bounds_.max)}) {
    farthest = std::max({farthest, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
  }
  surface.tolerance_ = 1e-3 + 2 * farthest * std::numeric_limits<float>::epsilon();
  return surface;
}

absl::Status Surface::AddTiles(TileSet set) {
  const auto sound_side = [](float side) { return side >= 0.01F && side <= 4 * kMaxCoordinate; };
  const float far = 2 * kMaxCoordinate;
  if (!sound_side(set.tile_width) || !sound_side(set.tile_depth) ||
      !Bounds{{-far, -far, -far}, {far, far, far}}.Contains(set.origin)) {
    return absl::InvalidArgumentError("the origin or size of the tiles is damaged");
  }
  tiles_ = std::move(set.tiles);
  if (tiles_.empty()) return absl::InvalidArgumentError("no walkable surface: there are no tiles");

  dtNavMeshParams params{
      {set.origin.x, set.origin.y, set.origin.z}, set.tile_width, set.tile_depth};
  dtMeshHeader header{};
  for (size_t i = 0; i < tiles_.size(); ++i) {
    if (const absl::Status status = CheckTile(tiles_[i]); !status.ok()) {
      return absl::InvalidArgumentError(absl::StrCat("tile ", i, ": ", status.message()));
    }
    std::memcpy(&header, tiles_[i].data(), sizeof(header));
    params.maxPolys = std::max(params.maxPolys, header.polyCount);
  }
  body_ = {header.walkableRadius, std::max(header.walkableHeight, 0.01F), header.walkableClimb};
  // One spare bit keeps Detour from shifting by the whole width of a reference.
  params.maxPolys = std::max(params.maxPolys, 2);
  if (std::bit_ceil(tiles_.size()) * std::bit_ceil<size_t>(params.maxPolys) > 1 << kReferenceBits) {
    return absl::ResourceExhaustedError(absl::StrCat(
        tiles_.size(), " tiles of up to ", params.maxPolys,
        " polygons do not fit Detour's 22 bits; raise cell_size or tile_size, or split the level"));
  }
  params.maxTiles = static_cast<int>(tiles_.size());

  detour_ = std::make_shared<dtNavMesh>();
  if (dtStatusFailed(detour_->init(&params))) {
    return absl::ResourceExhaustedError("Detour has no room for the tiles");
  }
  for (size_t i = 0; i < tiles_.size(); ++i) {
    if (dtStatusFailed(detour_->addTile(reinterpret_cast<unsigned char*>(tiles_[i].data()),
                                        static_cast<int>(tiles_[i].size()), 0, 0, nullptr))) {
      return absl::InvalidArgumentError(absl::StrCat("tile ", i, ": another is in its place"));
    }
  }
  return absl::OkStatus();
}

void Surface::NumberPolygons() {
  for (int t = 0; t < detour().getMaxTiles(); ++t) {
    const dtMeshTile& tile = *detour().getTile(t);
    first_polygon_.push_back(polygons_.size());
    for (int i = 0; i < tile.header->offMeshBase; ++i) {
      const dtPoly& source = tile.polys[i];
      Polygon& polygon = polygons_.emplace_back();
      polygon.ref = detour().getPolyRefBase(&tile) | i;
      polygon.terrain = IsDisabled(source) ? kDisabled : source.getArea();
      polygon.first_corner = corners_.size();
      for (int k = 0; k < source.vertCount; ++k) {
        bounds_.Add(corners_.emplace_back(VertexOf(tile, source, k)));
      }
      polygon.first_facet = facets_.size();
      polygon.uneven = ListFacets(tile, i, std::span(corners_).last(source.vertCount), facets_);
    }
    for (int i = 0; i < tile.header->detailVertCount; ++i) {
      bounds_.Add(VecOf(&tile.detailVerts[i * 3]));
    }
  }
  polygons_.push_back({.first_corner = static_cast<uint32_t>(corners_.size()),
                       .first_facet = static_cast<uint32_t>(facets_.size())});
  facets_.shrink_to_fit();
  polygons_.shrink_to_fit();
  corners_.shrink_to_fit();
}

void Surface::ListArcs() {
  walking_nodes_ = polygon_count();
  absl::flat_hash_map<std::pair<uint32_t, int>, uint32_t> side_nodes;
  std::vector<std::pair<uint32_t, Arc>> arcs;
  for (uint32_t p = 0; p < polygon_count(); ++p) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* source = nullptr;
    detour_->getTileAndPolyByRefUnsafe(polygons_[p].ref, &tile, &source);
    for (unsigned i = source->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
      const dtLink& link = tile->links[i];
      const dtMeshTile* next_tile = nullptr;
      const dtPoly* next = nullptr;
      detour_->getTileAndPolyByRefUnsafe(link.ref, &next_tile, &next);
      if (next->getType() != DT_POLYTYPE_GROUND) continue;

      Portal portal{VertexOf(*tile, *source, link.edge), VertexOf(*tile, *source, link.edge + 1)};
      Arc arc{(portal.left + portal.right) * 0.5F, PolygonOf(link.ref), PolygonOf(link.ref)};
      if (link.side != kNoSide) {
        arc.middle =
            Lerp(portal.left, portal.right, static_cast<float>(link.bmin + link.bmax) / 510);
        portal = SharedPart(portal, link.side, *next_tile, *next);
      }
      if (link.side != kNoSide && link.side != 0) {
        const auto [entry, added] =
            side_nodes.try_emplace({arc.polygon, link.side}, walking_nodes_);
        walking_nodes_ += added ? 1 : 0;
        arc.node = entry->second;
      }
      arcs.emplace_back(p, arc);
      portals_.push_back(portal);
    }
  }
  arcs_ = Lists<Arc>(polygon_count(), [&](auto put) {
    for (const auto& [from, arc] : arcs) put(from, arc);
  });
  portals_.shrink_to_fit();
}

void Surface::ListLinks(const Frame& frame, std::vector<LinkSettings>& links) const {
  for (int t = 0; t < detour().getMaxTiles(); ++t) {
    const dtMeshTile& tile = *detour().getTile(t);
    for (const auto& link : std::span(tile.offMeshCons, tile.header->offMeshConCount)) {
      if (IsDisabled(tile.polys[link.poly])) continue;
      links.push_back({.id = absl::StrCat(link.userId),
                       .from = frame.Out(VecOf(link.pos)),
                       .to = frame.Out(VecOf(link.pos + 3)),
                       .two_way = (link.flags & DT_OFFMESH_CON_BIDIR) != 0,
                       .terrain = tile.polys[link.poly].getArea(),
                       .snap_radius = link.rad});
    }
  }
}

void Surface::SetHops(std::vector<Hop> hops) {
  std::ranges::sort(hops, {}, [](const Hop& hop) {
    return std::tuple(hop.from.polygon, hop.link, TripleOf(hop.to.at));
  });
  hops_ = Lists<Hop>(polygon_count(), [&](auto put) {
    for (const Hop& hop : hops) put(hop.from.polygon, hop);
  });
  hops_into_ = Lists<uint32_t>(polygon_count(), [&](auto put) {
    for (uint32_t h = 0; h < hops.size(); ++h) put(hops[h].to.polygon, h);
  });
}

Outline Surface::OutlineOf(uint32_t p) const {
  Outline outline;
  for (const Vec corner : corners(p)) outline.corners[outline.size++] = corner;
  return outline;
}

Vec Surface::Closest(uint32_t p, Vec point) const {
  Vec closest = point;
  float best = kInfinity;
  Vec from = corners(p).back();
  for (const Vec to : corners(p)) {
    if (Turn(from, to, point) <= 0) {
      const Vec on_edge = NearestOnSegment(from, to, point);
      const float gap = PlanDot(on_edge - point, on_edge - point);
      if (gap < best) {
        best = gap;
        closest = on_edge;
      }
    }
    from = to;
  }
  closest.y = Height(p, closest);
  return closest;
}

uint32_t Surface::PolygonOf(uint32_t ref) const {
  return first_polygon_[detour_->decodePolyIdTile(ref)] + detour_->decodePolyIdPoly(ref);
}

size_t Surface::Bytes() const {
  size_t bytes = sizeof(dtNavMesh) + std::span(polygons_).size_bytes() +
                 std::span(corners_).size_bytes() + std::span(facets_).size_bytes() +
                 arcs_.Bytes() + std::span(portals_).size_bytes() + hops_.Bytes() +
                 hops_into_.Bytes();
  for (const std::string& tile : tiles_) bytes += sizeof(dtMeshTile) + tile.size();
  return bytes;
}

}  // namespace jerboa::navmesh
