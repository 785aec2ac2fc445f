#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"
#include "maps/navmesh/mesh_geometry.h"
#include "maps/warp.h"

namespace jerboa::navmesh {

// Detour's area numbers, which are our terrains, stop here.
inline constexpr size_t kMaxTerrains = 64;

// The size of a mover and what it can climb. Each distinct body has a surface baked for it.
struct Body {
  float radius = 0.6F;
  float height = 2;
  float climb = 0.9F;
  float slope = 45;  // Degrees.

  bool operator==(const Body&) const = default;
};

// A box of one terrain, or a door. In the map's coordinates.
struct Volume {
  std::string id;  // A door's.
  uint8_t terrain = 0;
  Point min;
  Point max;

  bool operator==(const Volume&) const = default;
};

// All that shapes the polygons. To change any of it is to bake again.
struct Recipe {
  Axes axes;
  float cell_size = 0.3F;
  float cell_height = 0.2F;
  int tile_size = 128;                // In cells.
  std::vector<std::string> terrains;  // The first is "ground".
  std::vector<Volume> volumes;
  std::vector<Volume> doors;
  std::vector<Body> bodies;
};

// A jump, ladder or teleport. In the map's coordinates.
struct LinkSettings {
  std::string id;
  Point from;
  Point to;
  std::optional<float> cost;  // Its length by default. Either is multiplied by the terrain's cost.
  bool two_way = false;
  uint8_t terrain = 0;
  float snap_radius = 0;  // How far an end may be moved to find the mesh, beyond the usual.
  std::vector<std::string> needs;  // Sorted.
};

struct ProfileSettings {
  std::string name;
  size_t body = 0;                          // An index into Recipe::bodies.
  std::array<float, kMaxTerrains> rates{};  // The cost of a unit of each terrain; 0 if blocked.
  bool takes_links = true;
};

struct MeshSettings {
  Recipe recipe;
  std::vector<LinkSettings> links;
  std::vector<Warp> warps;
  std::vector<ProfileSettings> profiles;  // The first is the default mover, named "".
};

// Tiles that another tool baked take no settings that would shape them, and have their own names
// for terrains.
enum class Baker { kJerboa, kRecastDemo };

}  // namespace jerboa::navmesh
