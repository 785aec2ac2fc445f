#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/graph/graph.h"
#include "maps/map_source.h"
#include "maps/venue/floor.h"
#include "maps/venue/names.h"
#include "maps/venue/plan.h"

namespace jerboa::indoor {

// A door or a whole connector: what a route reports, and what an instance can shut.
struct Fitting {
  Label label;
  NodeKind kind = NodeKind::kDoor;
  uint32_t floor = 0;  // Doors only, as is `line`.
  Segment line;
};

// Where a connector meets a floor. Each has two nodes at one position: `node` on the floor, and
// `shaft` inside the connector. Boarding is paid between the two, and floors between shafts.
struct Landing {
  Label label;
  uint32_t fitting = kNoFeature;
  uint32_t node = 0;
  uint32_t shaft = 0;
};

// Who may not use the edges of a zone.
struct Zone {
  Access access;
  bool is_area = false;  // Otherwise it is a door or a connector.
  uint32_t enclave = 0;  // As Room::enclave.
};

// A building, ready to be searched. A node's floor is an index into `floors`, and its position is
// in metres. Immutable once built, so any thread may read it.
struct Venue {
  Settings settings;
  Plan plan;                                // Kept to be drawn; its report covers the build too.
  std::vector<Floor> floors;                // As plan.floors.
  std::vector<std::vector<Segment>> walls;  // By floor, with the doorways cut out.
  Graph graph;
  std::vector<Fitting> fittings{1};  // By the edges' feature.
  std::vector<Zone> zones{1};        // By the edges' zone.
  std::vector<Landing> landings;     // Their shafts are the last nodes, in this order.
  std::vector<Foothold> places;      // As plan.places; with no links if there is nowhere to stand.
  Names floor_names;
  Names place_names;
  Names fitting_names;

  // The landing whose shaft `node` is, or null.
  const Landing* LandingOfShaft(uint32_t node) const {
    const size_t first = graph.size() - landings.size();
    return node >= first ? &landings[node - first] : nullptr;
  }

  size_t Bytes() const;
};

}  // namespace jerboa::indoor
