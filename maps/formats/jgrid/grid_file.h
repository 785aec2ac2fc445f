#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// The .jgrid file, which docs/maps.md lays out: a grid's cells, with no rules.
struct GridFile {
  bool has_floors = false;
  std::vector<Sheet> sheets;     // Only their `floor` and `numbers` count.
  std::vector<uint8_t> symbols;  // Of each sheet in turn, row by row.
  // Likewise, or none: all the directions in which a cell may not be left.
  std::vector<uint8_t> walls;
};

std::string WriteGridFile(const GridFile& file);

// Makes the checksum of such a file match its content, and leaves any other bytes alone.
void SealGridFile(std::string& bytes);

absl::StatusOr<GridData> ReadGridFile(const MapSource& source);

}  // namespace jerboa
