#pragma once

#include <recastnavigation/Recast.h>

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "maps/formats/obj/level.h"
#include "maps/pace.h"

namespace jerboa::navmesh {

// Fills an empty heightfield with these triangles of a level. A span can be stood on if a floor
// lies within `climb` cells of its top, and its area is then one more than the terrain of the
// highest such floor. The order of the triangles does not matter, as it does to Recast alone.
absl::Status Rasterize(const Level& level, std::span<const uint32_t> triangles, const Body& body,
                       int climb, rcContext& log, Pace& pace, rcHeightfield& solid);

// Recast joins only this many floors above one another.
inline constexpr int kMaxStoreys = RC_NOT_CONNECTED;

// Makes the floors above those unwalkable. True if there were any.
bool DropHighStoreys(rcHeightfield& solid);

}  // namespace jerboa::navmesh
