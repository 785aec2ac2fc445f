#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "maps/venue/plan.h"
#include "solvers/world.h"

namespace jerboa {

// A venue answers FindRoute. `source` is what `data` was read from.
absl::StatusOr<std::shared_ptr<const World>> MakeWorld(indoor::VenueData data,
                                                       const MapSource& source);

}  // namespace jerboa
