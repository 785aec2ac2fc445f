#pragma once

#include <cstdint>
#include <vector>

#include "maps/formats/import/checkout.h"

namespace jerboa::tibia {

// What an item does to the tile that it lies on, as bits.
enum Trait : uint16_t {
  kSolid = 1 << 0,
  kStopsShots = 1 << 1,
  kShunned = 1 << 2,  // By monsters.
  kKnown = 1 << 3,
  kGround = 1 << 4,
  kDoor = 1 << 5,
  kTeleport = 1 << 6,
};

// Those but kDown lead up, to a tile in that direction.
enum class FloorChange : uint8_t {
  kNone,
  kDown,
  kNorth,
  kSouth,
  kEast,
  kWest,
  kSouthAlt,
  kEastAlt
};

struct ItemType {
  uint16_t traits = 0;
  FloorChange floor_change = FloorChange::kNone;
};

// For every id, from items.otb and items.xml.
absl::StatusOr<std::vector<ItemType>> ReadItemTypes(const Checkout& checkout);

}  // namespace jerboa::tibia
