#pragma once

#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"

namespace jerboa {

// One change to an instance of a map: a box (`min` and `max`, with `terrain`, a `cost` or else
// wall), `rows` of symbols from `min`, or a `feature` that is shut. Each kind of map refuses the
// forms that it cannot honour.
struct Patch {
  std::string id;
  // Cell numbers on a grid, map units elsewhere. Both ends are included; `max` defaults to `min`.
  std::optional<Point> min;
  std::optional<Point> max;
  std::string terrain;
  std::vector<std::string> rows;
  // A link, a door volume of a mesh, a node of a graph, or a door or lift of a venue.
  std::string feature;
  // If not 0, it multiplies the cost of the ground in the box, and leaves walls as they are.
  double cost = 0;

  bool operator==(const Patch&) const = default;
};

}  // namespace jerboa
