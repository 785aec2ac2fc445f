#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"
#include "maps/grid/grid_layout.h"
#include "maps/map_source.h"
#include "maps/warp.h"

namespace jerboa {

// The longest side of a grid. A cell's coordinates then pack into 32 bits.
inline constexpr int32_t kMaxGridSide = 65'000;
inline constexpr int kMaxProfiles = 32;
inline constexpr int kMaxMoverSize = 32;
inline constexpr int kMaxLinks = 100'000;
inline constexpr size_t kMaxEntrances = 500'000;  // Of all its links together.
inline constexpr double kMinTerrainCost = 1e-3;
inline constexpr double kMaxTerrainCost = 1e6;
inline constexpr double kMaxLinkCost = 1e9;

// Free ground and wall. Both are defined in every grid, though settings may change them.
inline constexpr uint8_t kGroundSymbol = '.';
inline constexpr uint8_t kWallSymbol = '@';
// What lies between sheets. No terrain defines it, so it stops both movers and sight.
inline constexpr uint8_t kVoidSymbol = 0;

// What one symbol means to one mover.
struct Terrain {
  bool defined = false;
  bool blocked = true;
  bool opaque = true;
  double cost = 1;  // Multiplies the length of a step into the cell.

  bool operator==(const Terrain&) const = default;
};

using TerrainTable = std::array<Terrain, 256>;

// How many of the two cells beside a diagonal step must be free.
enum class CornerRule { kBothFree, kOneFree, kAlways };

// A kind of mover. One of size n stands on n x n cells, anchored top left, and pays for the
// dearest of them.
struct Profile {
  std::string name;
  int size = 1;
  int moves = 8;  // 4 or 8.
  CornerRule corners = CornerRule::kBothFree;
  double diagonal_cost = std::numbers::sqrt2;  // From 1 to 4.
  TerrainTable terrain;
  bool takes_links = true;
};

// A teleport or a drop, between cells of the grid. Its cost is in cells, like terrain's.
struct GridLink {
  std::string id;
  Cell from;
  Cell to;
  double cost = 0;
  bool two_way = false;
  std::vector<Cell> also_from;  // Further entrances, unless it is two-way.
  std::vector<std::string> needs;
};

// World coordinates. `origin` is the outer corner of cell (0,0).
struct GridFrame {
  double cell_size = 1;
  Point origin;
};

// A grid as its files give it: checked, but not yet preprocessed. Its size, and every cell, are
// those of the layout's plane.
struct GridData {
  int32_t width = 0;
  int32_t height = 0;
  // Row by row. Each is defined in every profile's terrain, but for the void.
  std::vector<uint8_t> symbols;
  // Walls between cells, if there are any: for each cell, the straight directions in which it may
  // not be left, as a DirectionSet. A wall that only one of its two cells lists is one-way.
  std::vector<uint8_t> walls;
  // Whether those list the diagonal directions too. If not, a diagonal step needs both ways round.
  bool walls_list_diagonals = false;
  // Absent where coordinates are cell numbers.
  std::optional<GridFrame> frame;
  // The default mover comes first, and has no name.
  std::vector<Profile> profiles;
  std::vector<GridLink> links;
  // The entrances of forced links and warps. Whoever steps on to one can take no further step.
  std::vector<Cell> forced;
  GridLayout layout;
  MapExits exits;
  // Past this, ground that is not plain gets a hierarchy of its corners, as labels would not fit.
  uint32_t most_labelled_corners = 200'000;
  MapReport report;
};

}  // namespace jerboa
