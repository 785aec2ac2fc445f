#pragma once

#include <cstdint>
#include <map>
#include <pugixml.hpp>
#include <span>
#include <vector>

#include "maps/formats/tiled/files.h"
#include "maps/formats/tiled/rules.h"

namespace jerboa {

struct TiledTile {
  pugi::xml_node tileset;
  pugi::xml_node offset;       // The tileset's <tileoffset>.
  pugi::xml_node grid;         // The tileset's <grid>.
  pugi::xml_node node;         // Empty if the tileset does not describe this tile.
  Suspect* suspect = nullptr;  // A mark on its tileset or its animation, which it does not inherit.
  std::span<const pugi::xml_node>
      shapes;          // From the collision editor, less those set not to block.
  bool first = false;  // Of its tileset.

  TiledTraits Traits(TiledRules& rules, bool with_class) const {
    return rules.TraitsOf(node, with_class).Over({.suspect = suspect});
  }
};

// The tiles of a map and of its templates, which each number them in their own way.
class Tilesets {
 public:
  Tilesets(TiledFiles& files, TiledRules& rules) : files_(files), rules_(rules) {}

  // Reads every tileset of a <map> or <template>, used or not.
  void Open(pugi::xml_node owner);

  // The tile that `gid`, which may have flip bits, means in the file where `user` stands.
  TiledTile Find(pugi::xml_node user, uint32_t gid);

  // The top four bits of a gid flip the tile's picture and its shapes.
  static constexpr uint32_t kGidMask = 0x0FFFFFFF;

 private:
  struct Described {
    TiledTile plain;                      // Any tile that is not among `tiles`.
    std::map<uint32_t, TiledTile> tiles;  // By id.
  };

  Described Describe(pugi::xml_node tileset);

  TiledFiles& files_;
  TiledRules& rules_;
  std::map<pugi::xml_node, std::map<uint32_t, pugi::xml_node>> by_first_gid_;  // For each file.
  std::map<pugi::xml_node, Described> described_;                              // For each tileset.
  std::map<pugi::xml_node, std::vector<pugi::xml_node>> shapes_;  // For each tile that has any.
};

}  // namespace jerboa
