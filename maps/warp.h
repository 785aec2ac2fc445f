#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "maps/geometry.h"

namespace jerboa {

inline constexpr size_t kMaxWarps = 4096;       // Out of one map.
inline constexpr int64_t kMaxLinkBox = 16'384;  // The cells from which one link is entered.
inline constexpr size_t kMaxNeeds = 64;         // The words that one link needs.

// A link to another map.
struct Warp {
  // A point; in a venue, a point on a `floor` or else a named `place`.
  struct End {
    Point at;
    std::string floor;
    std::string place;
  };

  uint32_t entrance_count() const { return entrances.x * entrances.y; }
  // They are counted row by row.
  Point EntranceAt(int32_t number) const {
    const int32_t row = number / entrances.x;
    return {from.at.x + spacing * (number % entrances.x), from.at.y + spacing * row, from.at.z};
  }

  std::string id;
  End from;  // In the units of its own map.
  // On a grid, every cell of a box is an entrance: so many across and down, so far apart.
  Cell entrances = {1, 1};
  double spacing = 1;
  std::string to_map;    // From the folder of its own map.
  End to;                // On a grid, the numbers of a cell.
  bool to_tile = false;  // Whether those are Tiled's, which differ on an infinite map.
  double cost = 0;
  std::vector<std::string> needs;
};

// What a route across maps needs to know of one.
struct MapExits {
  bool HasWarp(std::string_view id) const { return std::ranges::count(warps, id, &Warp::id) > 0; }
  size_t Bytes() const { return warps.capacity() * sizeof(Warp); }

  std::vector<Warp> warps;
  std::vector<std::string> inner_needs;  // The words that its other links need, sorted.
  std::vector<std::string> grounded;     // The profiles that take no link.
  // The point of a cell is its numbers times `spacing`, from here.
  Point first_cell;
  double spacing = 1;
  Cell first_tile;  // Tiled's numbers for the cell 0,0.
  // Whether a link has the map's own name for `to_map`, so that the name bears on its ways.
  bool names_itself = false;
};

}  // namespace jerboa
