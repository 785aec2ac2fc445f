#pragma once

#include "maps/formats/import/import.h"

namespace jerboa::landsandboat {

// The Importer of LandSandBoat's navmeshes, for Final Fantasy XI.
absl::StatusOr<Import> ImportWorld(const MapSource& source);

}  // namespace jerboa::landsandboat
