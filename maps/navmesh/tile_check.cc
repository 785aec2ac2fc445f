#include "maps/navmesh/tile_check.h"

#include <recastnavigation/DetourNavMesh.h>

#include <cstring>
#include <span>
#include <vector>

#include "absl/strings/str_cat.h"
#include "maps/navmesh/facet.h"
#include "maps/navmesh/mesh_geometry.h"
#include "maps/navmesh/tile_parts.h"

namespace jerboa::navmesh {
namespace {

constexpr int kMaxTileNumber = 1 << 28;
constexpr int kMaxTileLayer = 255;
constexpr int kMaxTileItems = 0xffff;  // Vertices and polygons are numbered in 16 bits.
static_assert(sizeof(dtPolyRef) == sizeof(uint32_t), "Detour must have 32-bit references");
constexpr size_t kWideLinkBytes = 16;  // A dtLink with DT_POLYREF64.

// False for NaN too.
bool IsNear(float v) { return std::abs(v) <= 2 * kMaxCoordinate; }
bool IsNear(Vec v) { return IsNear(v.x) && IsNear(v.y) && IsNear(v.z); }
bool IsSize(float v) { return v >= 0 && IsNear(v); }

bool HeaderIsSound(const dtMeshHeader& h) {
  const auto within = [](int v, int min, int max) { return v >= min && v <= max; };
  const Bounds bounds{VecOf(h.bmin), VecOf(h.bmax)};
  return within(h.x, -kMaxTileNumber, kMaxTileNumber) &&
         within(h.y, -kMaxTileNumber, kMaxTileNumber) && within(h.layer, 0, kMaxTileLayer) &&
         within(h.polyCount, 1, kMaxTileItems) && within(h.vertCount, 3, kMaxTileItems) &&
         within(h.offMeshBase, 1, h.polyCount) && h.detailMeshCount == h.offMeshBase &&
         h.offMeshConCount == h.polyCount - h.offMeshBase && h.maxLinkCount > 0 &&
         h.detailVertCount >= 0 && h.detailTriCount >= 0 && h.bvNodeCount >= 0 &&
         IsSize(h.walkableHeight) && IsSize(h.walkableRadius) && IsSize(h.walkableClimb) &&
         IsNear(bounds.min) && IsNear(bounds.max) && bounds.Contains(bounds.min) &&
         h.bvQuantFactor > 0 && h.bvQuantFactor <= 1000;
}

size_t TileBytes(const dtMeshHeader& h, size_t link_bytes) {
  return sizeof(h) + sizeof(Vec) * h.vertCount + sizeof(dtPoly) * h.polyCount +
         link_bytes * h.maxLinkCount + sizeof(dtPolyDetail) * h.detailMeshCount +
         sizeof(Vec) * h.detailVertCount + sizeof(DetailTriangle) * h.detailTriCount +
         sizeof(dtBVNode) * h.bvNodeCount + sizeof(dtOffMeshConnection) * h.offMeshConCount;
}

dtMeshHeader HeaderOf(std::string_view tile) {
  dtMeshHeader header{};
  if (tile.size() >= sizeof(header)) std::memcpy(&header, tile.data(), sizeof(header));
  return header;
}

bool PolygonIsSound(const TileParts& parts, int index) {
  const dtPoly& polygon = parts.polygons[index];
  const bool ground = index < parts.header.offMeshBase;
  if (polygon.getType() != (ground ? DT_POLYTYPE_GROUND : DT_POLYTYPE_OFFMESH_CONNECTION) ||
      polygon.vertCount < (ground ? 3 : 2) ||
      polygon.vertCount > (ground ? DT_VERTS_PER_POLYGON : 2)) {
    return false;
  }
  for (int i = 0; i < polygon.vertCount; ++i) {
    const int neighbour = polygon.neis[i];
    const bool beyond_a_side = (neighbour & ~0b110) == DT_EXT_LINK;
    const bool inside = neighbour < DT_EXT_LINK && neighbour <= parts.header.offMeshBase;
    if (polygon.verts[i] >= parts.header.vertCount) return false;
    if (neighbour != 0 && !(ground && (beyond_a_side || inside))) return false;
  }
  return true;
}

// Detour follows a null pointer if no edge of a polygon's detail is marked as its boundary.
bool DetailIsSound(const TileParts& parts, int index) {
  const dtPolyDetail& detail = parts.details[index];
  if (size_t{detail.vertBase} + detail.vertCount > parts.detail_vertices.size() ||
      size_t{detail.triBase} + detail.triCount > parts.detail_triangles.size()) {
    return false;
  }
  bool has_boundary = false;
  for (size_t i = 0; i < detail.triCount; ++i) {
    const DetailTriangle& triangle = parts.detail_triangles[detail.triBase + i];
    for (int k = 0; k < 3; ++k) {
      if (triangle[k] >= parts.polygons[index].vertCount + detail.vertCount) return false;
      has_boundary |= (dtGetDetailTriEdgeFlags(triangle[3], k) & DT_DETAIL_EDGE_BOUNDARY) != 0;
    }
  }
  return has_boundary;
}

// A leaf holds a polygon's number, and any other node minus the count of nodes to skip.
bool TreeIsSound(const TileParts& parts) {
  for (int64_t i = 0; i < std::ssize(parts.tree); ++i) {
    const int64_t value = parts.tree[i].i;
    if (value >= parts.header.offMeshBase || i - value > std::ssize(parts.tree)) return false;
  }
  return true;
}

// What is wrong, or null.
const char* FaultIn(const TileParts& parts) {
  const auto near = [](Vec v) { return IsNear(v); };
  if (!std::ranges::all_of(parts.vertices, near) ||
      !std::ranges::all_of(parts.detail_vertices, near)) {
    return "a vertex is not finite, or too far out";
  }
  for (int i = 0; i < parts.header.polyCount; ++i) {
    if (!PolygonIsSound(parts, i)) return "a polygon is damaged";
    if (i < parts.header.offMeshBase && !DetailIsSound(parts, i)) {
      return "a polygon's height detail is damaged";
    }
  }
  if (!TreeIsSound(parts)) return "its search tree is damaged";
  for (const dtOffMeshConnection& link : parts.connections) {
    if (link.poly < parts.header.offMeshBase || link.poly >= parts.header.polyCount ||
        !IsNear(VecOf(link.pos)) || !IsNear(VecOf(link.pos + 3)) || !IsSize(link.rad)) {
      return "an off-mesh link is damaged";
    }
  }
  return nullptr;
}

// Ground rises by at most a climb from cell to cell, and stays within its tile.
bool CanBeGround(Vec sample, std::span<const Vec> corners, const dtMeshHeader& h) {
  // A way along the cells is up to half as long again as a straight one.
  const float steepest = 1.5F * std::max(h.walkableClimb * h.bvQuantFactor, 1.0F);
  Bounds box;
  bool reached = false;
  for (const Vec corner : corners) {
    box.Add(corner);
    reached |=
        std::abs(sample.y - corner.y) <= h.walkableHeight + steepest * PlanDistance(sample, corner);
  }
  box.min.y = std::min(box.min.y, h.bmin[1]);
  box.max.y = std::max(box.max.y, h.bmax[1]);
  const float cell = 1 / h.bvQuantFactor;
  return reached && box.Grown({cell, h.walkableHeight + cell, cell}).Contains(sample);
}

// The point of the polygon's box that is nearest to `sample` in plan, at the corners' own height.
Vec OnPolygon(Vec sample, std::span<const Vec> corners) {
  Bounds box;
  std::vector<Facet> fan;
  for (size_t i = 0; i < corners.size(); ++i) {
    box.Add(corners[i]);
    if (i >= 2 && Turn(corners[0], corners[i - 1], corners[i]) > 1e-6) {
      fan.emplace_back(corners[0], corners[i - 1], corners[i]);
    }
  }
  sample = box.Clamp(sample);
  if (!fan.empty()) sample.y = Facet::HeightOn(fan, sample);
  return sample;
}

}  // namespace

TileParts SplitTile(std::string_view tile) {
  TileParts parts{HeaderOf(tile)};
  const dtMeshHeader& h = parts.header;
  const char* next = tile.data() + sizeof(h);
  const auto take = [&]<class T>(std::vector<T>& items, int count) {
    if (count == 0) return;
    items.resize(count);
    std::memcpy(items.data(), next, sizeof(T) * count);
    next += sizeof(T) * count;
  };
  take(parts.vertices, h.vertCount);
  take(parts.polygons, h.polyCount);
  next += sizeof(dtLink) * h.maxLinkCount;  // Detour writes these afresh.
  take(parts.details, h.detailMeshCount);
  parts.detail_vertices_at = next - tile.data();
  take(parts.detail_vertices, h.detailVertCount);
  take(parts.detail_triangles, h.detailTriCount);
  take(parts.tree, h.bvNodeCount);
  take(parts.connections, h.offMeshConCount);
  return parts;
}

void NarrowLinks(std::string& tile) {
  const dtMeshHeader h = HeaderOf(tile);
  if (!HeaderIsSound(h) || tile.size() != TileBytes(h, kWideLinkBytes)) return;
  tile.erase(sizeof(h) + sizeof(Vec) * h.vertCount + sizeof(dtPoly) * h.polyCount,
             (kWideLinkBytes - sizeof(dtLink)) * h.maxLinkCount);
}

absl::Status CheckTile(std::string_view tile) {
  const dtMeshHeader header = HeaderOf(tile);
  if (tile.size() < sizeof(header)) return absl::InvalidArgumentError("it is cut short");
  if (header.magic != DT_NAVMESH_MAGIC) return absl::InvalidArgumentError("it is no Detour tile");
  if (header.version != DT_NAVMESH_VERSION) {
    return absl::InvalidArgumentError(absl::StrCat("it has Detour's tile version ", header.version,
                                                   ", and not ", DT_NAVMESH_VERSION));
  }
  if (!HeaderIsSound(header)) return absl::InvalidArgumentError("its header is damaged");
  if (tile.size() != TileBytes(header, sizeof(dtLink))) {
    return absl::InvalidArgumentError("its size does not match its counts");
  }
  const char* fault = FaultIn(SplitTile(tile));
  return fault == nullptr ? absl::OkStatus() : absl::InvalidArgumentError(fault);
}

int MendHeights(std::string& tile) {
  if (!CheckTile(tile).ok()) return 0;
  const TileParts parts = SplitTile(tile);
  const dtMeshHeader& header = parts.header;
  int mended = 0;
  std::vector<Vec> corners;
  for (size_t p = 0; p < parts.details.size(); ++p) {
    const dtPoly& polygon = parts.polygons[p];
    corners.clear();
    for (const int v : std::span(polygon.verts, polygon.vertCount))
      corners.push_back(parts.vertices[v]);
    const dtPolyDetail& detail = parts.details[p];
    for (size_t i = detail.vertBase; i < detail.vertBase + detail.vertCount; ++i) {
      if (CanBeGround(parts.detail_vertices[i], corners, header)) continue;
      const Vec sample = OnPolygon(parts.detail_vertices[i], corners);
      std::memcpy(&tile[parts.detail_vertices_at + i * sizeof(Vec)], &sample, sizeof(Vec));
      ++mended;
    }
  }
  return mended;
}

}  // namespace jerboa::navmesh
