#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "maps/geometry.h"
#include "maps/grid/direction.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// What holds back a mover of one size, whatever stands on the cells: walls between them, and the
// entrances of forced links. Tiles that have none, or the same as another, take no room. Immutable.
class GridWalls {
 public:
  // No step enters or leaves an anchor at which the mover would stand astride a wall.
  GridWalls(const GridData& grid, int size);

  // These take an anchor of the map.
  bool IsEntrance(Cell cell) const { return (At(cell) & kEntrance) != 0; }
  // The ways in which it may be left by one who has stepped on to it, and by one who has not.
  DirectionSet ExitsOf(Cell cell) const {
    const uint32_t entry = At(cell);
    return (entry & kEntrance) != 0 ? 0 : ~entry & 0xFF;
  }
  DirectionSet StandingExitsOf(Cell cell) const { return ~At(cell) & 0xFF; }
  // Whether a wall that holds both ways stands on that side of a cell.
  bool HidesSide(Cell cell, Direction straight) const {
    return (At(cell) >> (kFirstSide + straight / 2) & 1) != 0;
  }
  // Whether any tile that meets `box`, which lies in the map, has anything.
  bool MayMeet(const Box& box) const;

  bool only_entrances() const { return only_entrances_; }
  bool hides_any() const { return hides_any_; }
  size_t Bytes() const {
    return directory_.size() * sizeof(uint32_t) + tiles_.size() * sizeof(Tile);
  }

  static constexpr int32_t kTileSide = 8;

 private:
  // The lowest eight bits of an entry are the directions that are barred.
  static constexpr uint32_t kEntrance = 1 << 8;
  static constexpr uint32_t kFirstSide = 9;
  using Tile = std::array<uint16_t, kTileSide * kTileSide>;

  size_t TileOf(Cell cell) const { return (cell.y >> 3) * across_ + (cell.x >> 3); }
  static size_t IndexInTile(Cell cell) { return (cell.y & 7) * kTileSide + (cell.x & 7); }
  uint32_t At(Cell cell) const { return tiles_[directory_[TileOf(cell)]][IndexInTile(cell)]; }
  void AddWalls(const GridData& grid, int size);

  size_t across_;
  std::vector<uint32_t> directory_;
  std::vector<Tile> tiles_{1};  // The first is empty.
  bool only_entrances_;
  bool hides_any_ = false;
};

}  // namespace jerboa
