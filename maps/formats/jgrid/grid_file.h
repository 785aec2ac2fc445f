#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// The .jgrid file: a grid's cells, with no rules. A *sheet* is a rectangle of one floor. All is
// little-endian, and a *block* is a 64-bit length and that many bytes of Zstandard. By bytes:
//
//   8: `JERBGRID`.
//   4: Format version: 1.
//   4: CRC-32 of all that follows.
//   4: Flags: 1 has floors, 2 has walls.
//   8: The number of sheets.
//   20 for each: Its floor, x, y, width and height.
//   block: A terrain symbol for each cell, sheet by sheet and row by row.
//   block: With walls, a byte for each cell: bit d bars a flow field's direction d + 1.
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
