#include "maps/formats/tibia/otbm.h"

#include "maps/formats/tibia/node_tree.h"
#include "maps/grid/grid_data.h"

namespace jerboa::tibia {
namespace {

// The types of nodes.
constexpr char kMapData = 2;
constexpr char kArea = 4;
constexpr char kTile = 5;
constexpr char kItem = 6;
constexpr char kHouseTile = 14;

constexpr int32_t kDeepestFloor = 15;

GameCell TakePosition(ByteCursor& in) {
  return {{in.Take<uint16_t>(), in.Take<uint16_t>()}, in.Take<uint8_t>()};
}

// An item's attributes have no lengths, so each must be known to be passed over.
bool SkipAttribute(uint8_t attribute, ByteCursor& in) {
  switch (attribute) {
    case 12:
    case 14:
    case 15:
    case 17:
      return in.Bytes(1), true;
    case 4:
    case 5:
    case 10:
    case 22:
      return in.Bytes(2), true;
    case 16:
    case 18:
    case 20:
    case 21:
      return in.Bytes(4), true;
    case 6:
    case 7:
    case 19:
      return in.Bytes(in.Take<uint16_t>()), true;
    default:
      return false;
  }
}

class OtbmReader {
 public:
  OtbmReader(std::span<const ItemType> items, Tiles& tiles) : items_(items), tiles_(tiles) {}

  bool Visit(std::string_view types, std::string_view data) {
    ByteCursor in(data);
    if (types.size() == 1) version = in.Take<uint32_t>();
    if (types.size() < 3 || types[1] != kMapData || types[2] != kArea)
      return in.ok() && version != 0;
    if (types.size() == 3) {
      area_ = TakePosition(in);
      return in.ok() && area_.floor <= kDeepestFloor;
    }
    if (types[3] != kTile && types[3] != kHouseTile) return false;
    if (types.size() == 4) return ReadTile(in, types[3] == kHouseTile);
    return types.size() > 5 || (types[4] == kItem && ReadItem(in));
  }

  void EndTile() {
    if (!tile_) return;
    const bool hides = (traits_ & kStopsShots) != 0;
    uint8_t symbol = hides ? kWallSymbol : kLowBlock;
    if ((traits_ & (kGround | kSolid)) == kGround) {
      symbol = (traits_ & kShunned) != 0 ? (hides ? kNoMonstersScreen : kNoMonsters)
                                         : (hides ? kScreen : kGroundSymbol);
      ++tiles_.walkable;
    } else if ((traits_ & (kGround | kDoor)) == (kGround | kDoor)) {
      symbol = kShutDoor;
    }
    ++tiles_.count;
    tiles_.doors += (traits_ & kDoor) != 0;
    tiles_.cells.Set(*tile_, {symbol, 0});
  }

  std::optional<uint32_t> version;

 private:
  bool ReadTile(ByteCursor& in, bool in_house) {
    constexpr uint8_t kFlagsAttribute = 3;
    constexpr uint8_t kItemAttribute = 9;
    constexpr uint32_t kProtectionZone = 1;
    EndTile();
    tile_ = {{area_.at.x + in.Take<uint8_t>(), area_.at.y + in.Take<uint8_t>()}, area_.floor};
    traits_ = in_house ? kShunned : 0;
    if (in_house) in.Take<uint32_t>();
    while (in.has_more()) {
      const auto attribute = in.Take<uint8_t>();
      if (attribute == kItemAttribute) {
        AddItem(*tile_, in.Take<uint16_t>());
      } else if (attribute == kFlagsAttribute) {
        if ((in.Take<uint32_t>() & kProtectionZone) != 0) traits_ |= kShunned;
      } else {
        return false;
      }
    }
    return in.ok();
  }

  bool ReadItem(ByteCursor& in) {
    constexpr uint8_t kDestinationAttribute = 8;
    if (!tile_) return false;
    const bool teleports = (AddItem(*tile_, in.Take<uint16_t>()).traits & kTeleport) != 0;
    while (teleports && in.has_more()) {
      const auto attribute = in.Take<uint8_t>();
      if (attribute == kDestinationAttribute) {
        if (const GameCell end = TakePosition(in); end != GameCell{})
          tiles_.teleports[*tile_] = end;
        break;
      }
      if (!SkipAttribute(attribute, in)) return false;
    }
    return in.ok();
  }

  const ItemType& AddItem(const GameCell& tile, uint16_t id) {
    const ItemType& item = items_[id];
    if ((item.traits & kKnown) == 0)
      tiles_.unknown_items.Add(absl::StrCat(id, " at ", tile.Text()));
    traits_ |= item.traits;
    // The first counts.
    if (item.floor_change != FloorChange::kNone)
      tiles_.floor_changes.emplace(tile, item.floor_change);
    return item;
  }

  const std::span<const ItemType> items_;
  Tiles& tiles_;
  GameCell area_;
  std::optional<GameCell> tile_;
  uint32_t traits_ = 0;  // Of its items together.
};

}  // namespace

bool IsWalkable(uint8_t symbol) {
  return symbol == kGroundSymbol || symbol == kScreen || symbol == kNoMonsters ||
         symbol == kNoMonstersScreen;
}

absl::Status ReadOtbm(const Checkout& checkout, const std::string& file,
                      std::span<const ItemType> items, Tiles& tiles) {
  JERBOA_ASSIGN_OR_RETURN(const std::string bytes, checkout.Read(file));
  OtbmReader reader(items, tiles);
  const bool whole =
      ForEachNode(bytes, [&](auto types, auto data) { return reader.Visit(types, data); });
  if (reader.version == 0)
    return checkout.Error(file,
                          "it is of the first version of OTBM; save it again from a map editor");
  reader.EndTile();
  return whole ? absl::OkStatus() : checkout.Damaged(file);
}

}  // namespace jerboa::tibia
