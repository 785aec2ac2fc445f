#include "maps/formats/tibia/items.h"

#include <algorithm>
#include <array>
#include <pugixml.hpp>

#include "absl/strings/match.h"
#include "maps/formats/tibia/node_tree.h"

namespace jerboa::tibia {
namespace {

bool ReadItemNode(std::string_view types, std::string_view data, std::vector<ItemType>& items) {
  constexpr char kGroundGroup = 1;
  constexpr uint8_t kIdAttribute = 0x10;
  if (types.size() != 2) return true;
  ByteCursor in(data);
  const uint16_t traits = (in.Take<uint32_t>() & (kSolid | kStopsShots | kShunned)) | kKnown |
                          (types[1] == kGroundGroup ? kGround : 0);
  while (in.has_more()) {
    const auto attribute = in.Take<uint8_t>();
    ByteCursor value(in.Bytes(in.Take<uint16_t>()));
    if (attribute == kIdAttribute) items[value.Take<uint16_t>()].traits = traits;
  }
  return in.ok();
}

ItemType ReadItemElement(const pugi::xml_node& item) {
  // In the order of FloorChange.
  static constexpr std::array kChanges = {"",     "down", "north",    "south",
                                          "east", "west", "southalt", "eastalt"};
  ItemType type;
  for (const pugi::xml_node attribute : item.children("attribute")) {
    const auto is = [&](const char* key, const char* value) {
      return absl::EqualsIgnoreCase(attribute.attribute("key").value(), key) &&
             absl::EqualsIgnoreCase(attribute.attribute("value").value(), value);
    };
    if (is("type", "door")) type.traits |= kDoor;
    if (is("type", "teleport")) type.traits |= kTeleport;
    for (size_t i = 1; i < kChanges.size(); ++i) {
      if (is("floorchange", kChanges[i])) type.floor_change = static_cast<FloorChange>(i);
    }
  }
  return type;
}

}  // namespace

absl::StatusOr<std::vector<ItemType>> ReadItemTypes(const Checkout& checkout) {
  const std::string otb = "data/items/items.otb";
  const std::string xml = "data/items/items.xml";
  std::vector<ItemType> items(1 << 16);
  JERBOA_ASSIGN_OR_RETURN(const std::string tree, checkout.Read(otb));
  if (!ForEachNode(tree, [&](auto types, auto data) { return ReadItemNode(types, data, items); }))
    return checkout.Damaged(otb);

  JERBOA_ASSIGN_OR_RETURN(const std::string text, checkout.Read(xml));
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed)
    return checkout.Error(xml, "not XML: ", parsed.description(), " at byte ", parsed.offset);
  if (!document.child("items")) return checkout.Error(xml, "it has no <items>");
  for (const pugi::xml_node item : document.child("items").children("item")) {
    const ItemType type = ReadItemElement(item);
    if (type.traits == 0 && type.floor_change == FloorChange::kNone) continue;
    const size_t first = item.attribute("id").as_uint(item.attribute("fromid").as_uint());
    const size_t last = item.attribute("id").as_uint(item.attribute("toid").as_uint());
    for (size_t id = first; id <= last && id < items.size(); ++id)
      items[id] = {static_cast<uint16_t>(items[id].traits | type.traits), type.floor_change};
  }
  return items;
}

}  // namespace jerboa::tibia
