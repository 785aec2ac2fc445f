#pragma once

#include <string>
#include <vector>

#include "maps/navmesh/tile_set.h"

// Tile sets whose every polygon is known, made with Detour's builder and no baking.

namespace jerboa::navmesh {

struct TileLink {
  Vec from;
  Vec to;
  bool two_way = false;
  unsigned id = 0;
};

// One square polygon at y = 0 for each symbol but '#', with rows along z. A digit is its area
// number, and '-' is flagged as disabled. The mover is 2 tall, with a radius of 0.1.
TileSet DrawTiles(const std::vector<std::string>& rows, float cell = 1, int tile_cells = 8,
                  const std::vector<TileLink>& links = {});

// As a second layer, `rise` over where it was drawn.
std::string Raised(std::string tile, float rise);

// As a Detour with 64-bit references would make it.
std::string WithWideLinks(std::string tile);

// The file that RecastDemo would save, from a build with 32-bit references or 64-bit ones.
std::string SaveAsRecastDemo(const TileSet& set, bool wide_references = false);

}  // namespace jerboa::navmesh
