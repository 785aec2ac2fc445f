#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "maps/geometry.h"

namespace jerboa {

// For each anchor, row by row, the directions in which `walls`, as GridData has them, let a mover
// of `size` leave it, whatever stands on the cells. A diagonal step needs both ways round it to be
// open, and no step enters or leaves an anchor at which the mover would stand astride a wall.
std::vector<uint8_t> FindExits(std::span<const uint8_t> walls, const Box& bounds, int size);

}  // namespace jerboa
