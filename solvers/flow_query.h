#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"
#include "solvers/path_query.h"

namespace jerboa {

// Directions 1 to 8 of a flow field are east, south-east, south and so on, clockwise on a map
// whose y grows down. These are the rest.
inline constexpr uint8_t kFlowNone = 0;   // Blocked, or no way to a goal.
inline constexpr uint8_t kFlowGoal = 9;   // Arrived.
inline constexpr uint8_t kFlowLink = 10;  // Take the link that FlowField::links lists here.

struct FlowQuery {
  std::vector<Point> goals;
  // The cells to report; all by default. The ways may leave the window.
  std::optional<Box> window;
  std::string profile;
  std::optional<Floors> floors;  // Those of the window, on a grid that has any; all by default.
};

struct FlowLink {
  Cell from;
  Cell to;
  std::string id;
  int32_t from_floor = 0;
  int32_t to_floor = 0;
};

struct FlowField {
  // kFound; or kGoalBlocked or kOutOfBounds, with no cells, if no goal can be stood on.
  Outcome outcome = Outcome::kFound;
  Box window;  // Clipped to the map.
  // One entry for each cell of the window, row by row. A cost is -1 where there is no way.
  std::vector<uint8_t> directions;
  std::vector<float> costs;
  std::vector<FlowLink> links;
  Floors floors;  // Of the window. Each one's cells follow those of the one before.
};

}  // namespace jerboa
