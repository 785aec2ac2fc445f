#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"
#include "solvers/path_query.h"

// Routes through a map of any kind. In a venue, positions are in its own coordinates, as a rule
// longitude and latitude, and lengths are metres; elsewhere all is in the map's units.

namespace jerboa {

// A point; in a venue, a named `place` or else a position on a floor.
struct RouteEnd {
  Point point() const { return {x, y, z}; }

  std::string place;
  std::string floor;  // Its id or its name.
  double x = 0;
  double y = 0;
  double z = 0;
  std::string map;  // Only a server, which has other maps, takes one.
};

struct RouteQuery {
  RouteEnd start;
  RouteEnd goal;
  bool accessible = false;        // No stairs and no escalators.
  bool allow_restricted = false;  // May cross restricted areas.
  bool trace = false;             // Fills Route::trace.
  std::string profile;
  std::vector<std::string> has;  // As a PathQuery's.
};

// A door, or the connector by which a leg begins or ends.
struct Passage {
  std::string id;
  std::string kind;  // "door", "stairs", "escalator", "lift", "ramp", "link" or "warp".
  std::string name;
  double x = 0;
  double y = 0;
  double z = 0;
};

// The part of a route that is walked between two connectors, links or warps.
struct RouteLeg {
  std::string floor;
  std::string floor_name;
  std::vector<Point> points;
  double length = 0;
  std::optional<Passage> entry;  // Absent on the first leg.
  std::optional<Passage> exit;   // Absent on the last.
  std::vector<Passage> doors;
  std::string map;     // Set by a server.
  bool has_z = false;  // Whether the points' z means anything.
};

struct Route {
  Outcome outcome = Outcome::kUnreachable;
  double length = 0;
  double cost = 0;
  std::vector<RouteLeg> legs;
  uint64_t expanded = 0;
  std::vector<Point> trace;  // The nodes that were expanded; z is the index of their floor.
};

}  // namespace jerboa
