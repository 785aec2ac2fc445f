#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"
#include "maps/map_source.h"
#include "solvers/world.h"

namespace jerboa {

// Preprocesses a grid, which must keep the rules that GridData states.
std::shared_ptr<const World> MakeGridWorld(GridData data);

// Another world that shares all of `grid`, its index too. That must be a grid without patches.
std::shared_ptr<const World> TwinOfGrid(const World& grid);

}  // namespace jerboa
