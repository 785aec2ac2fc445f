#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <vector>

#include "maps/map_source.h"
#include "maps/navmesh/mesh_geometry.h"
#include "maps/navmesh/mesh_settings.h"

namespace jerboa::navmesh {

// A level's collision geometry.
struct Level {
  struct Triangle {
    std::array<uint32_t, 3> corners;  // Counter-clockwise as seen from its front.
    uint8_t terrain = 0;
  };

  Frame frame;
  Bounds bounds;  // Of the triangles.
  std::vector<Vec> vertices;
  std::vector<Triangle> triangles;
  std::array<double, kMaxTerrains> terrain_areas{};  // How much of each there is.
  MapReport report;

  std::array<Vec, 3> CornersOf(const Triangle& t) const {
    return {vertices[t.corners[0]], vertices[t.corners[1]], vertices[t.corners[2]]};
  }
};

// Whether a triangle faces up, and is gentle enough for `body`.
inline bool IsFloor(const std::array<Vec, 3>& corners, const Body& body) {
  const Vec normal = Cross(corners[1] - corners[0], corners[2] - corners[0]);
  return normal.y > Length(normal) * std::cos(body.slope * std::numbers::pi / 180);
}

}  // namespace jerboa::navmesh
