#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "maps/warp.h"

namespace jerboa::indoor {

// A venue's NAME.settings.json. Lengths are metres, and a cost of 1 is a metre's walk.
struct Settings {
  double min_clearance = 0.5;
  double min_door_width = 0.7;
  double max_edge_length = 3;
  double door_tolerance = 0.25;  // How far a door may lie from its wall.
  double floor_height = 4;
  double vertical_cost = 8;  // For each floor, by stairs, escalator or ramp.
  double lift_floor_cost = 8;
  double lift_boarding_cost = 0;
  bool mvf_costs = false;  // Prices doors and connections as an MVF bundle does.
  // These name areas by id, name or category.
  std::map<std::string, double> area_costs;
  std::vector<std::string> restricted;

  std::vector<Warp> warps;

  // What the clearance shrinks to where the full one does not fit.
  double tight_clearance() const { return std::min(min_clearance, min_door_width / 2); }
};

inline constexpr double kMaxCost = 1e6;
inline constexpr double kMinAreaCost = 0.01;

}  // namespace jerboa::indoor
