#pragma once

#include <gmock/gmock.h>

#include <string>

#include "absl/strings/str_join.h"
#include "maps/formats/table.h"
#include "tests/files.h"

namespace jerboa {

using ::testing::AllOf;
using ::testing::HasSubstr;

// The rows joined by '/', with '#' for a wall, '.' for plain ground and a digit for any other
// cost; or the error.
inline std::string Drawn(const absl::StatusOr<GridData>& grid) {
  if (!grid.ok()) return grid.status().ToString();
  std::string text;
  for (size_t i = 0; i < grid->symbols.size(); ++i) {
    if (i > 0 && i % grid->width == 0) text += '/';
    const Terrain& terrain = grid->profiles[0].terrain[grid->symbols[i]];
    text += terrain.blocked ? '#' : terrain.cost == 1 ? '.' : static_cast<char>('0' + terrain.cost);
  }
  return text;
}

inline std::string WarningsOf(const absl::StatusOr<GridData>& grid) {
  return grid.ok() ? absl::StrJoin(grid->report.warnings, "\n") : grid.status().ToString();
}

inline absl::StatusOr<GridData> ReadText(const std::string& file, const std::string& text,
                                         const std::string& settings = "") {
  return ReadMap<GridData>(MemorySource(file, {{file, text}}, settings));
}

}  // namespace jerboa
