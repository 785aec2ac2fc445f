#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <set>
#include <string>

#include "base/json_reader.h"
#include "maps/formats/tiled/files.h"
#include "maps/formats/tiled/suspects.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// The straight directions from which a cell may not be entered, and in which it may not be left.
struct TiledSides {
  uint8_t no_entry = 0;
  uint8_t no_exit = 0;
};

// What a layer, a tile or an object says of the cells that it covers.
struct TiledTraits {
  std::optional<bool> collides;
  uint8_t symbol = 0;  // Its terrain, or 0 if it gives none.
  Suspect* suspect = nullptr;
  bool has_class = false;
  std::optional<TiledSides> sides;  // What has these is not solid, whatever `collides` says.

  bool Matters() const { return collides == true || symbol != 0 || sides; }
  bool IsSolid() const { return sides ? sides->no_entry == 0x55 : collides == true; }
  // The suspect, unless something says what the cells are.
  Suspect* Unanswered() const { return collides || symbol != 0 || sides ? nullptr : suspect; }

  // These traits, with `base` filling in what they leave unsaid.
  TiledTraits Over(const TiledTraits& base) const {
    const bool surer = suspect != nullptr &&
                       (base.suspect == nullptr || suspect->suspicion >= base.suspect->suspicion);
    return {collides ? collides : base.collides, symbol != 0 ? symbol : base.symbol,
            surer ? suspect : base.suspect, has_class || base.has_class,
            sides ? sides : base.sides};
  }
};

// The conventions by which games mark walls in Tiled, as the "tiled" settings amend them.
class TiledRules {
 public:
  // Complains of bad settings to `settings`, and of bad properties to `files`. Each cost is given a
  // symbol of its own, beyond ASCII, in the profiles of `grid`.
  TiledRules(const Json& settings, TiledFiles& files, GridData& grid);

  // By its properties, then its class, and for a layer or group then by its name.
  TiledTraits TraitsOf(pugi::xml_node node, bool with_class = true);

  // These complain of nothing, and serve for elements whose traits are not read.
  bool HasCollisionProperty(pugi::xml_node node, bool truth) const;
  // Whether its class or its property would block.
  bool IsMarked(pugi::xml_node node) const;

  // Whether a layer or group of this name holds walls.
  bool IsCollisionLayer(const std::string& name);

  // Whether the first tile of a tileset is a wall in such a layer. By convention it is an eraser.
  bool first_tile_blocks() const { return first_tile_blocks_; }
  // Whether shapes from Tiled's collision editor make a wall of their tile.
  bool tile_shapes_block() const { return tile_shapes_block_; }

  Suspects& suspects() { return suspects_; }

  // At the end: a layer that the settings name must have been met, and anything else should.
  void CheckAllWereMet();

 private:
  std::map<std::string, uint8_t> ReadTerrainNames(const Json& names);
  uint8_t SymbolForCost(double cost);
  TiledTraits ByProperties(pugi::xml_node node);
  std::optional<TiledSides> SidesOf(pugi::xml_node node);
  TiledTraits ByClass(pugi::xml_node node);
  TiledTraits ByName(pugi::xml_node layer);
  bool IsCollisionClass(const std::string& name) const {
    return !collision_class_.empty() && name.starts_with(collision_class_);
  }
  // What to make of a name that no rule takes up. Nothing, if `setting` has chosen among them.
  Suspicion Doubt(const std::string& name, const char* setting) const {
    return settings_[setting].present() ? Suspicion::kNone : SuspicionOf(name);
  }

  Json settings_;
  TiledFiles& files_;
  GridData& grid_;
  Suspects suspects_{grid_};
  std::map<std::pair<pugi::xml_node, bool>, TiledTraits> traits_;  // By TraitsOf's arguments.
  std::map<double, uint8_t> cost_symbols_;
  // Names are kept in lower case.
  std::set<std::string> collision_layers_;
  std::string collision_property_;
  std::string collision_class_;
  std::string cost_property_;
  std::map<std::string, uint8_t> layer_terrain_;
  std::map<std::string, uint8_t> class_terrain_;
  bool first_tile_blocks_;
  bool tile_shapes_block_;
  std::set<std::string> layers_met_;
  std::set<std::string> classes_met_;
  std::set<std::string> properties_met_;
};

}  // namespace jerboa
