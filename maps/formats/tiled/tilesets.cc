#include "maps/formats/tiled/tilesets.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace jerboa {

void Tilesets::Open(pugi::xml_node owner) {
  const auto [entry, fresh] = by_first_gid_.try_emplace(owner.root());
  if (!fresh) return;
  for (pugi::xml_node tileset : owner.children("tileset")) {
    const auto first = static_cast<uint32_t>(files_.Integer(tileset, "firstgid", 0, 1, kGidMask));
    // Names that begin ":/" are built into Tiled.
    if (const auto source = tileset.attribute("source");
        source && !absl::StartsWith(source.value(), ":/")) {
      tileset = files_.Follow(tileset, "source", "tileset");
    }
    entry->second[first] = tileset;
    const auto [tiles, unread] = described_.try_emplace(tileset);
    if (!unread) continue;
    for (const pugi::xml_node tile : tileset.children("tile")) {
      tiles->second[static_cast<uint32_t>(files_.Integer(tile, "id", -1, 0, kGidMask))] = {tile};
    }
  }
}

TiledTile Tilesets::Find(pugi::xml_node user, uint32_t gid) {
  gid &= kGidMask;
  const auto& tilesets = by_first_gid_[user.root()];
  const auto after = tilesets.upper_bound(gid);
  if (after == tilesets.begin()) {
    files_.Fail(user, absl::StrCat("tile ", gid, " belongs to no tileset"));
    return {};
  }
  const auto& [first, tileset] = *std::prev(after);
  TiledTile tile = {.tileset = tileset, .first = gid == first};
  auto& tiles = described_[tileset];
  const auto found = tiles.find(gid - first);
  if (found == tiles.end()) return tile;
  auto& [node, known] = found->second;
  if (known) return *known;

  tile.traits = rules_.TraitsOf(node);
  tile.has_shapes = !node.child("objectgroup").child("object").empty();
  if (tile.has_shapes && rules_.tile_shapes_block()) tile.traits = tile.traits.Over({true});
  for (const char* side_rule : {"enter_from", "exit_from"}) {
    tile.has_edges |= !node.child("properties").find_child_by_attribute("name", side_rule).empty();
  }
  known = tile;
  return tile;
}

}  // namespace jerboa
