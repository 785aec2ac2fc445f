#pragma once

#include <map>
#include <string>

#include "solvers/load/load_world.h"

// What `jerboa route` makes of a route.

namespace jerboa {

// By name. A leg with no map is on the one that has no name.
using LoadedMaps = std::map<std::string, LoadedWorld>;

void PrintRoute(const Route& route, const LoadedMaps& maps);

// A LineString for each leg, and a Point for each entry, door and exit.
std::string RouteGeoJson(const Route& route, bool geographic, bool in_venue);

// The floors and maps that the route walks on, in its order, side by side; or if there is no
// route, the map `start`.
absl::Status DrawRoutePng(const Route& route, const LoadedMaps& maps, const std::string& start,
                          const std::string& profile, const std::string& file);

}  // namespace jerboa
