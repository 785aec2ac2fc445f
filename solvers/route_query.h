#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"
#include "solvers/path_query.h"

// Routes through a venue. Positions are in the venue's own coordinates, as a rule longitude and
// latitude; lengths are metres.

namespace jerboa {

// A named `place`, or else a position on a floor.
struct RouteEnd {
  std::string place;
  std::string floor;  // Its id or its name.
  double x = 0;
  double y = 0;
};

struct RouteQuery {
  RouteEnd start;
  RouteEnd goal;
  bool accessible = false;        // No stairs and no escalators.
  bool allow_restricted = false;  // May cross restricted areas.
  bool trace = false;             // Fills Route::trace.
};

// A door, or the connector by which a leg begins or ends.
struct Passage {
  std::string id;
  std::string kind;  // "door", "stairs", "escalator", "lift" or "ramp".
  std::string name;
  double x = 0;
  double y = 0;
};

// The part of a route that lies on one floor.
struct RouteLeg {
  std::string floor;
  std::string floor_name;
  std::vector<Point> points;
  double length = 0;
  std::optional<Passage> entry;  // Absent on the first leg.
  std::optional<Passage> exit;   // Absent on the last.
  std::vector<Passage> doors;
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
