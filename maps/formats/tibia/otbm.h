#pragma once

#include <map>
#include <span>
#include <string>

#include "maps/formats/import/map_draft.h"
#include "maps/formats/tibia/items.h"

namespace jerboa::tibia {

inline constexpr uint8_t kNoTile = ' ';
inline constexpr uint8_t kLowBlock = '_';  // It stops walking, but not shots.
inline constexpr uint8_t kShutDoor = 'D';
inline constexpr uint8_t kScreen = ';';  // It stops shots, but not walking.
inline constexpr uint8_t kNoMonsters = 'P';
inline constexpr uint8_t kNoMonstersScreen = 'p';

bool IsWalkable(uint8_t symbol);

struct Tiles {
  explicit Tiles(const MapLimits& limits) : cells(kNoTile, limits) {}

  SparseCells cells;
  std::map<GameCell, FloorChange> floor_changes;
  std::map<GameCell, GameCell> teleports;
  size_t count = 0;
  size_t walkable = 0;
  size_t doors = 0;
  Tally unknown_items;
};

absl::Status ReadOtbm(const Checkout& checkout, const std::string& file,
                      std::span<const ItemType> items, Tiles& tiles);

}  // namespace jerboa::tibia
