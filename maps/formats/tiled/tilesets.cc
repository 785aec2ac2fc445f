#include "maps/formats/tiled/tilesets.h"

#include <set>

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
    if (!described_.contains(tileset)) described_[tileset] = Describe(tileset);
  }
}

Tilesets::Described Tilesets::Describe(pugi::xml_node tileset) {
  const auto suspect = [&](const char* part, const char* problem) {
    return rules_.suspects().Named(part + DescribeTiledNode(tileset), Suspicion::kSurely, problem);
  };
  Described described = {.plain = {tileset, tileset.child("tileoffset"), tileset.child("grid")}};
  const auto marks_many = [&](pugi::xml_node node) {
    const absl::string_view kind = node.name();
    return (kind == "wangset" || kind == "wangcolor" || kind == "terrain") && rules_.IsMarked(node);
  };
  if (rules_.IsMarked(tileset) || tileset.find_node(marks_many)) {
    described.plain.suspect =
        suspect("", "tiles do not inherit collision from their tileset, Wang set or terrain");
  }
  std::set<uint32_t> marked;
  for (const pugi::xml_node node : tileset.children("tile")) {
    const auto id = static_cast<uint32_t>(files_.Integer(node, "id", -1, 0, kGidMask));
    TiledTile& tile = described.tiles[id] = described.plain;
    tile.node = node;
    for (const pugi::xml_node shape : node.child("objectgroup").children("object")) {
      if (rules_.HasCollisionProperty(shape, false)) continue;
      shapes_[node].push_back(shape);
      tile.shapes = shapes_[node];
    }
    if (rules_.IsMarked(node)) marked.insert(id);
  }
  for (auto& [id, tile] : described.tiles) {
    for (const pugi::xml_node frame : tile.node.child("animation").children("frame")) {
      if (!marked.contains(frame.attribute("tileid").as_uint())) continue;
      tile.suspect =
          suspect("an animation of ", "a tile does not inherit collision from its frames");
    }
  }
  return described;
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
  const Described& described = described_[tileset];
  const auto found = described.tiles.find(gid - first);
  TiledTile tile = found != described.tiles.end() ? found->second : described.plain;
  tile.first = gid == first;
  return tile;
}

}  // namespace jerboa
