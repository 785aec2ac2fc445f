#pragma once

#include "maps/formats/import/import.h"

namespace jerboa::tibia {

// The Importer of a checkout of The Forgotten Server.
absl::StatusOr<Import> ImportWorld(const MapSource& source);

}  // namespace jerboa::tibia
