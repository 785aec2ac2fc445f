#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "maps/pace.h"
#include "maps/venue/plane.h"
#include "maps/venue/settings.h"
#include "maps/venue/wall_index.h"

namespace jerboa::indoor {

// A point of a room that may become a node.
struct Site {
  enum class Role {
    kMain,   // It keeps the full clearance, and ways may lead through it.
    kEnd,    // Ways only end here: a door, or a point that must be reached in a tight place.
    kSpare,  // Left out unless a tight place needs it.
  };

  Vec at;
  Role role = Role::kMain;
  bool exit = false;   // A door, a connector or a border, which leads out of the room.
  bool roomy = false;  // It stands on ground that is more than a nook.
};

struct RoomGraph {
  std::vector<bool> kept;                            // By site.
  std::vector<std::pair<uint32_t, uint32_t>> edges;  // Two-way, and of any length.
};

// Joins the sites of one room with few edges, such that the way between any two is within a few
// percent of the shortest that keeps the clearance: a greedy spanner (Althöfer, Das, Dobkin, Joseph
// and Soares, 1993) of their visibility graph. Edges with only the tight clearance are added where
// they lead to what would be out of reach, or save a long way round.
RoomGraph JoinSites(const std::vector<Site>& sites, const WallIndex& walls,
                    const Settings& settings, Pace& pace);

}  // namespace jerboa::indoor
