#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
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

  std::array<Vec, 3> CornersOf(const Triangle& t) const {
    return {vertices[t.corners[0]], vertices[t.corners[1]], vertices[t.corners[2]]};
  }
};

// Reads the vertices and faces of a Wavefront OBJ file. A face is of the terrain that its material
// is named after, if there is one; material files are not read. The result has a triangle.
absl::StatusOr<Level> ReadObj(const std::string& text, const std::string& name,
                              const Recipe& recipe);

}  // namespace jerboa::navmesh
