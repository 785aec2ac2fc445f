#pragma once

#include "jerboa/v1/route.pb.h"
#include "service/api/pins.h"

namespace jerboa {

// Whether the answer depends on nothing but the request and `world`, which is that of its map.
bool StaysOnItsMap(const v1::FindRouteRequest& request, const World& world);

// FindRoute, across all the maps and instances of `pins`. `home` is the request's own map, as it is
// to be walked. Fills all of `response` but its own map_version and revision.
absl::Status AnswerRoute(const v1::FindRouteRequest& request, RouteQuery query, const Target& home,
                         Pins& pins, Workspace& workspace, v1::FindRouteResponse& response);

}  // namespace jerboa
