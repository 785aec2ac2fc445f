#pragma once

#include <cstdint>
#include <span>

#include "maps/venue/venue.h"
#include "solvers/map_view.h"
#include "solvers/search/regions.h"

namespace jerboa::indoor {

// The venue's floors in its own coordinates. `shut` is sorted, and numbers fittings. Given
// the graph's `regions`, its edges are drawn too.
MapView ViewOf(const Venue& venue, std::span<const uint32_t> shut, const Regions* regions);

}  // namespace jerboa::indoor
