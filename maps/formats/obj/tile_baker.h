#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/obj/level.h"
#include "maps/formats/obj/solids.h"
#include "maps/navmesh/tile_set.h"
#include "maps/pace.h"

namespace jerboa::navmesh {

// A box whose ground gets polygons of its own: those of a terrain, or of one door.
struct Marking {
  Bounds ground;
  bool door = false;
  uint8_t terrain = 0;
};

// The volumes and then the doors of `recipe`, as they lie for `body`.
std::vector<Marking> MarkingsFor(const Recipe& recipe, const Frame& frame, const Body& body);

// How many cells a tile must see beyond its sides, for its edges to match its neighbours'.
int BorderCells(const Recipe& recipe, const Body& body);

// One tile, counted from the low corner of the level, and what lies in it or its border.
struct TileJob {
  int x = 0;
  int z = 0;
  std::vector<uint32_t> triangles;
  std::vector<Marking> markings;
};

// Runs Recast's pipeline, and again in more careful ways if Recast complains or the polygons do not
// fit the ground.
absl::StatusOr<BakedTile> BakeTile(const Level& level, const Solids& solids, const Recipe& recipe,
                                   const Body& body, const TileJob& job, Pace& pace);

}  // namespace jerboa::navmesh
