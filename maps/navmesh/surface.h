#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/lists.h"
#include "maps/hop.h"
#include "maps/navmesh/facet.h"
#include "maps/navmesh/mesh_geometry.h"
#include "maps/navmesh/mesh_settings.h"
#include "maps/navmesh/polygon_grid.h"
#include "maps/navmesh/tile_set.h"

namespace jerboa::navmesh {

inline constexpr uint32_t kNone = ~uint32_t{0};

// A point on a polygon.
struct Spot {
  uint32_t polygon = kNone;
  Vec at;

  explicit operator bool() const { return polygon != kNone; }
};

// The stretch of edge that two polygons share, as seen on leaving one.
struct Portal {
  Vec left;
  Vec right;
};

// A way into a neighbour.
struct Arc {
  Portal portal;
  Vec middle;
  uint32_t polygon = 0;
  // As in Detour, a polygon is a separate node of the corridor search for each side of its tile
  // that it can be entered from.
  uint32_t node = 0;
  uint32_t id = 0;  // Counts all arcs.
};

struct RimEdge;
struct TileParts;

// Its cost is before the rate of the link's terrain.
using Hop = HopOf<Spot, LinkSettings>;

// Where one body can walk: the polygons of its tiles, numbered from 0, with the ways between them
// in flat arrays. Immutable once its hops are set.
class Surface {
 public:
  // The terrain of a polygon that its file has switched off.
  static constexpr uint8_t kDisabled = kMaxTerrains;

  struct Polygon {
    uint32_t first_corner = 0;
    uint32_t first_facet = 0;  // It has none if it is level.
    uint8_t terrain = 0;
    bool uneven = false;  // Whether its ground strays from a plane.
  };

  // Checks the tiles and joins them. The links that they hold are appended to `links`.
  static absl::StatusOr<Surface> Join(TileSet set, const Frame& frame,
                                      std::vector<LinkSettings>& links);

  void SetHops(std::vector<Hop> hops);

  uint32_t polygon_count() const { return polygons_.size() - 1; }
  const Polygon& polygon(uint32_t p) const { return polygons_[p]; }
  std::span<const Arc> ArcsFrom(uint32_t p) const { return arcs_[p]; }
  uint32_t arc_count() const { return arcs_.values().size(); }
  std::span<const Hop> hops() const { return hops_.values(); }
  auto HopsFrom(uint32_t p) const { return hops_.NumbersIn(p); }
  std::span<const uint32_t> HopsInto(uint32_t p) const { return hops_into_[p]; }
  std::span<const Vec> corners(uint32_t p) const {
    return {corners_.data() + polygons_[p].first_corner,
            corners_.data() + polygons_[p + 1].first_corner};
  }
  const PolygonGrid& grid() const { return grid_; }

  // The height of a polygon's ground at a point that is on it in plan.
  float Height(uint32_t p, Vec point) const {
    return facets(p).empty() ? corners(p)[0].y : Facet::HeightOn(facets(p), point);
  }
  void PrefetchHeights(uint32_t p) const {
    const std::span bytes = std::as_bytes(facets(p));
    for (size_t i = 0; i < std::min<size_t>(bytes.size(), 512); i += 64)
      __builtin_prefetch(&bytes[i]);
  }
  std::span<const Facet> facets(uint32_t p) const {
    return {facets_.data() + polygons_[p].first_facet,
            facets_.data() + polygons_[p + 1].first_facet};
  }

  // Search nodes are numbered below this: the polygons, their other sides, and last the hops.
  uint32_t node_count() const { return walking_nodes_ + hops().size(); }
  uint32_t NodeOfHop(uint32_t hop) const { return walking_nodes_ + hop; }

  const Body& body() const { return body_; }  // Less its slope, which tiles do not record.
  const Bounds& bounds() const { return bounds_; }
  // Points this close are the same: it covers their rounding to floats in the map's coordinates.
  float tolerance() const { return tolerance_; }
  size_t tile_count() const { return tile_count_; }
  size_t Bytes() const;

 private:
  Surface() = default;

  // Appends a box for each polygon, and its neighbour within the tile for each corner.
  void AddPolygons(const TileParts& tile, std::vector<Bounds>& boxes,
                   std::vector<uint32_t>& neighbours, std::vector<RimEdge>& rims);
  void ListArcs(std::span<const uint32_t> neighbours, std::span<const RimEdge> rims);

  std::vector<Polygon> polygons_;  // And a spare, at which the corners and facets of the last end.
  std::vector<Vec> corners_;
  std::vector<Facet> facets_;
  Lists<Arc> arcs_;
  PolygonGrid grid_;
  Lists<Hop> hops_;
  Lists<uint32_t> hops_into_;
  uint32_t walking_nodes_ = 0;
  uint32_t tile_count_ = 0;
  Body body_;
  Bounds bounds_;
  float tolerance_ = 0;
};

}  // namespace jerboa::navmesh
