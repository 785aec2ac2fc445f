#pragma once

#include <vector>

#include "maps/formats/venue/features.h"
#include "maps/venue/plan.h"

namespace jerboa::indoor {

// One geometry that a connection is entered or left at.
struct ConnectionEnd {
  const Feature* geometry;
  Stop stop;
};

// Adds to the plan's floors the doorways that a connection of type "door" has or implies. False if
// those do not join all its ends, which are then left ready to be joined as stops.
bool AddDoorConnection(const Label& label, const Settings& settings,
                       std::vector<ConnectionEnd>& ends, Plan& plan);

}  // namespace jerboa::indoor
