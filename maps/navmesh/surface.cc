#include "maps/navmesh/surface.h"

#include <recastnavigation/DetourNavMesh.h>

#include <bit>
#include <cstring>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "maps/navmesh/seams.h"
#include "maps/navmesh/tile_check.h"
#include "maps/navmesh/tile_parts.h"

namespace jerboa::navmesh {
namespace {

constexpr size_t kMaxMeshArcs = size_t{1} << 27;  // Searches number up to 16 places for each.
constexpr uint16_t kDemoDisabledFlag = 0x10;

bool IsDisabled(const dtPoly& polygon) {
  return polygon.flags == 0 || (polygon.flags & kDemoDisabledFlag) != 0;
}

// Appends the facets of polygon `index`, unless it is level. True if they stray from a plane.
bool ListFacets(const TileParts& tile, int index, std::span<const Vec> corners,
                std::vector<Facet>& facets, Bounds& box) {
  constexpr double kSliver = 1e-6;
  Vec normal;
  for (size_t i = 2; i < corners.size(); ++i) {
    normal = normal + Cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  }
  const dtPolyDetail& detail = tile.details[index];
  const size_t first = facets.size();
  bool level = true;
  bool uneven = false;
  for (size_t i = 0; i < detail.triCount; ++i) {
    std::array<Vec, 3> triangle;
    for (size_t k = 0; k < 3; ++k) {
      const size_t v = tile.detail_triangles[detail.triBase + i][k];
      triangle[k] = v < corners.size() ? corners[v]
                                       : tile.detail_vertices[detail.vertBase + v - corners.size()];
      box.Add(triangle[k]);
      level &= triangle[k].y == corners[0].y;
      uneven |= std::abs(Dot(triangle[k] - corners[0], normal)) >
                std::abs(normal.y) * tile.header.walkableClimb / 4;
    }
    const auto [a, b, c] = triangle;
    if (std::abs(Turn(a, b, c)) > kSliver) facets.emplace_back(a, b, c);
  }
  if (level) facets.erase(facets.begin() + static_cast<ptrdiff_t>(first), facets.end());
  return uneven;
}

void ListLinks(const TileParts& tile, const Frame& frame, std::vector<LinkSettings>& links) {
  for (const dtOffMeshConnection& link : tile.connections) {
    if (IsDisabled(tile.polygons[link.poly])) continue;
    links.push_back({.id = absl::StrCat(link.userId),
                     .from = frame.Out(VecOf(link.pos)),
                     .to = frame.Out(VecOf(link.pos + 3)),
                     .two_way = (link.flags & DT_OFFMESH_CON_BIDIR) != 0,
                     .terrain = tile.polygons[link.poly].getArea(),
                     .snap_radius = link.rad});
  }
}

absl::Status CheckTileSet(const TileSet& set) {
  const auto sound_side = [](float side) { return side >= 0.01F && side <= 4 * kMaxCoordinate; };
  const float far = 2 * kMaxCoordinate;
  if (!sound_side(set.tile_width) || !sound_side(set.tile_depth) ||
      !Bounds{{-far, -far, -far}, {far, far, far}}.Contains(set.origin)) {
    return absl::InvalidArgumentError("the origin or size of the tiles is damaged");
  }
  if (set.tiles.empty())
    return absl::InvalidArgumentError("no walkable surface: there are no tiles");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Surface> Surface::Join(TileSet set, const Frame& frame,
                                      std::vector<LinkSettings>& links) {
  JERBOA_RETURN_IF_ERROR(CheckTileSet(set));
  size_t bytes = 0;  // The arrays are about as large as the tiles, and are copied as they grow.
  for (const std::string& tile : set.tiles) bytes += tile.size();
  Checkpoint(3 * bytes);
  Surface surface;
  std::vector<Bounds> boxes;
  std::vector<uint32_t> neighbours;
  std::vector<RimEdge> rims;
  absl::flat_hash_set<std::array<int, 3>> places;
  for (std::string& tile : set.tiles) {
    Checkpoint();
    const auto refuse = [&](absl::string_view why) {
      return absl::InvalidArgumentError(absl::StrCat("tile ", surface.tile_count_, ": ", why));
    };
    if (const absl::Status status = CheckTile(tile); !status.ok()) return refuse(status.message());
    const TileParts parts = SplitTile(std::exchange(tile, {}));
    const dtMeshHeader& header = parts.header;
    if (!places.insert({header.x, header.y, header.layer}).second)
      return refuse("another is in its place");
    surface.body_ = {header.walkableRadius, std::max(header.walkableHeight, 0.01F),
                     header.walkableClimb};
    surface.AddPolygons(parts, boxes, neighbours, rims);
    ListLinks(parts, frame, links);
    ++surface.tile_count_;
  }
  surface.polygons_.push_back({.first_corner = static_cast<uint32_t>(surface.corners_.size()),
                               .first_facet = static_cast<uint32_t>(surface.facets_.size())});
  surface.facets_.shrink_to_fit();
  surface.polygons_.shrink_to_fit();
  surface.corners_.shrink_to_fit();
  surface.ListArcs(neighbours, rims);
  if (surface.arc_count() > kMaxMeshArcs)
    return absl::ResourceExhaustedError(
        absl::StrCat("the limit is ", kMaxMeshArcs, " ways between polygons"));
  boxes.shrink_to_fit();
  surface.grid_ = PolygonGrid(std::move(boxes), surface.bounds_);

  double farthest = 0;
  for (const Point& p : {frame.Out(surface.bounds_.min), frame.Out(surface.bounds_.max)}) {
    farthest = std::max({farthest, std::abs(p.x), std::abs(p.y), std::abs(p.z)});
  }
  surface.tolerance_ = 1e-3 + 2 * farthest * std::numeric_limits<float>::epsilon();
  return surface;
}

void Surface::AddPolygons(const TileParts& tile, std::vector<Bounds>& boxes,
                          std::vector<uint32_t>& neighbours, std::vector<RimEdge>& rims) {
  const auto first = static_cast<uint32_t>(polygons_.size());
  for (int i = 0; i < tile.header.offMeshBase; ++i) {
    const dtPoly& source = tile.polygons[i];
    Polygon& polygon = polygons_.emplace_back();
    polygon.terrain = IsDisabled(source) ? kDisabled : source.getArea();
    polygon.first_corner = corners_.size();
    Bounds& box = boxes.emplace_back();
    for (int k = 0; k < source.vertCount; ++k) {
      box.Add(corners_.emplace_back(tile.vertices[source.verts[k]]));
      const uint16_t beyond = source.neis[k];
      neighbours.push_back(beyond == 0 || beyond >= DT_EXT_LINK ? kNone : first + beyond - 1);
      if (beyond < DT_EXT_LINK) continue;
      rims.push_back({{tile.header.x, tile.header.y, beyond & 0xff},
                      tile_count_,
                      first + i,
                      {corners_.back(), tile.vertices[source.verts[(k + 1) % source.vertCount]]},
                      tile.header.walkableClimb});
    }
    polygon.first_facet = facets_.size();
    polygon.uneven = ListFacets(tile, i, std::span(corners_).last(source.vertCount), facets_, box);
    bounds_.Add(box.min);
    bounds_.Add(box.max);
  }
}

void Surface::ListArcs(std::span<const uint32_t> neighbours, std::span<const RimEdge> rims) {
  walking_nodes_ = polygon_count();
  absl::flat_hash_map<std::pair<uint32_t, int>, uint32_t> side_nodes;
  std::vector<Seam> seams = FindSeams(rims);
  for (auto& [from, side, arc] : seams) {
    arc.node = arc.polygon;
    if (side == 0) continue;
    const auto [entry, added] = side_nodes.try_emplace({arc.polygon, side}, walking_nodes_);
    walking_nodes_ += added ? 1 : 0;
    arc.node = entry->second;
  }
  arcs_ = Lists<Arc>(polygon_count(), [&](auto put) {
    uint32_t id = 0;
    auto seam = seams.begin();
    for (uint32_t p = 0; p < polygon_count(); ++p) {
      if (p % 8192 == 0) Checkpoint();
      for (; seam != seams.end() && seam->from == p; ++seam) {
        seam->arc.id = id++;
        put(p, seam->arc);
      }
      const std::span<const Vec> ring = corners(p);
      for (size_t k = 0; k < ring.size(); ++k) {
        const uint32_t next = neighbours[polygons_[p].first_corner + k];
        const Portal portal{ring[k], ring[(k + 1) % ring.size()]};
        if (next != kNone) put(p, {portal, (portal.left + portal.right) * 0.5F, next, next, id++});
      }
    }
  });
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

size_t Surface::Bytes() const {
  return std::span(polygons_).size_bytes() + std::span(corners_).size_bytes() +
         std::span(facets_).size_bytes() + arcs_.Bytes() + grid_.Bytes() + hops_.Bytes() +
         hops_into_.Bytes();
}

}  // namespace jerboa::navmesh
