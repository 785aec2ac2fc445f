#pragma once

#include "maps/formats/import/import.h"

namespace jerboa::trinity {

// The Importer of the mmaps of TrinityCore, AzerothCore or CMaNGOS.
absl::StatusOr<Import> ImportWorld(const MapSource& source);

}  // namespace jerboa::trinity
