#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "base/json_reader.h"
#include "maps/grid/grid_data.h"

// A grid's settings file, which docs/maps.md describes.

namespace jerboa {

// Fills in the frame and the profiles, which must be known before any cell is read.
absl::Status ReadGridRules(const Json& settings, GridData& grid);

// For settings that were read without complaint.
void WarnOfNulls(const Json& settings, GridData& grid);

// The symbol that `text` names. Complains of `place` unless it is one visible ASCII character.
uint8_t ReadGridSymbol(const std::string& text, const Json& place);

}  // namespace jerboa
