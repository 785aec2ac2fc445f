#pragma once

#include "maps/formats/import/import.h"

namespace jerboa::runescape {

// The Importer of the data of the Shortest Path plugin for Old School RuneScape.
absl::StatusOr<Import> ImportWorld(const MapSource& source);

}  // namespace jerboa::runescape
