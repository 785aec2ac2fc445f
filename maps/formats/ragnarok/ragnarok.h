#pragma once

#include "maps/formats/import/import.h"

namespace jerboa::ragnarok {

// The Importer of a checkout of Hercules, rAthena or eAthena.
absl::StatusOr<Import> ImportWorld(const MapSource& source);

}  // namespace jerboa::ragnarok
