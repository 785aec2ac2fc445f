#pragma once

#include <cstdint>
#include <map>
#include <pugixml.hpp>

#include "maps/formats/tiled/files.h"
#include "maps/formats/tiled/rules.h"

namespace jerboa {

struct TiledTile {
  pugi::xml_node tileset;
  TiledTraits traits;
  bool first = false;       // Of its tileset.
  bool has_shapes = false;  // From Tiled's collision editor.
  bool has_edges = false;   // It may be entered or left by some sides only.
};

// The tiles of a map and of its templates, which each number them in their own way.
class Tilesets {
 public:
  Tilesets(TiledFiles& files, TiledRules& rules) : files_(files), rules_(rules) {}

  // Reads every tileset of a <map> or <template>, used or not.
  void Open(pugi::xml_node owner);

  // The tile that `gid`, which may have flip bits, means in the file where `user` stands.
  TiledTile Find(pugi::xml_node user, uint32_t gid);

  // The top four bits of a gid only flip the tile's picture.
  static constexpr uint32_t kGidMask = 0x0FFFFFFF;

 private:
  TiledFiles& files_;
  TiledRules& rules_;
  std::map<pugi::xml_node, std::map<uint32_t, pugi::xml_node>> by_first_gid_;  // For each file.
  // For each tileset, the tiles that it describes; they are read when first used.
  struct Described {
    pugi::xml_node node;
    std::optional<TiledTile> tile;
  };
  std::map<pugi::xml_node, std::map<uint32_t, Described>> described_;
};

}  // namespace jerboa
