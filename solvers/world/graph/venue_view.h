#pragma once

#include <cstdint>
#include <span>

#include "maps/venue/venue.h"
#include "solvers/map_view.h"

namespace jerboa::indoor {

// The venue's floors in its own coordinates. `shut` is sorted, and numbers fittings. With
// `with_graph`, the edges are drawn too, each with its piece as its region.
MapView ViewOf(const Venue& venue, std::span<const uint32_t> shut, bool with_graph);

}  // namespace jerboa::indoor
