#include "maps/formats/tiled/rules.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/text_lines.h"
#include "maps/formats/grid/grid_settings.h"
#include "maps/formats/tiled/properties.h"

namespace jerboa {
namespace {

constexpr size_t kFirstCostSymbol = 128;
constexpr size_t kMaxTiledCosts = 256 - kFirstCostSymbol;

constexpr const char* kUnusedLayers =
    "layers named like walls were not used; the setting tiled.collision_layers lists those that "
    "block";
constexpr const char* kUnusedClasses =
    "classes named like walls were not used; the settings tiled.collision_class and tiled.classes "
    "name those that block";
constexpr const char* kUnusedProperties =
    "properties named like walls were not used; the setting tiled.collision_property names the one "
    "that blocks";

}  // namespace

TiledRules::TiledRules(const Json& settings, TiledFiles& files, GridData& grid)
    : settings_(settings.AllowOnly({"collision_layers", "collision_property", "collision_class",
                                    "first_tile_blocks", "tile_shapes_block", "cost_property",
                                    "layers", "classes", "warps"})),
      files_(files),
      grid_(grid),
      collision_property_(TiledName(settings["collision_property"].StringOr("collides"))),
      collision_class_(TiledName(settings["collision_class"].StringOr("collision"))),
      cost_property_(TiledName(settings["cost_property"].StringOr(""))),
      layer_terrain_(ReadTerrainNames(settings["layers"])),
      class_terrain_(ReadTerrainNames(settings["classes"])),
      first_tile_blocks_(
          settings["first_tile_blocks"].BoolOr(settings["collision_layers"].present())),
      tile_shapes_block_(settings["tile_shapes_block"].BoolOr(false)) {
  for (const Json& name : settings["collision_layers"].Items()) {
    collision_layers_.insert(TiledName(name.String()));
  }
}

std::map<std::string, uint8_t> TiledRules::ReadTerrainNames(const Json& names) {
  std::map<std::string, uint8_t> symbols;
  for (const auto& [name, value] : names.Members()) {
    const uint8_t symbol = value.is_string()
                               ? ReadGridSymbol(value.String(), value)
                               : SymbolForCost(value.Number(kMinTerrainCost, kMaxTerrainCost));
    if (!grid_.profiles.front().terrain[symbol].defined) {
      value.Fail("this symbol is not defined under \"terrain\"");
    }
    symbols[TiledName(name)] = symbol;
  }
  return symbols;
}

uint8_t TiledRules::SymbolForCost(double cost) {
  if (const auto known = cost_symbols_.find(cost); known != cost_symbols_.end()) {
    return known->second;
  }
  if (cost_symbols_.size() == kMaxTiledCosts) {
    settings_.Fail(
        absl::StrCat("the map is past the limit of ", kMaxTiledCosts, " different costs"));
    return kWallSymbol;
  }
  const auto symbol = static_cast<uint8_t>(kFirstCostSymbol + cost_symbols_.size());
  for (Profile& profile : grid_.profiles) {
    profile.terrain[symbol] = {.defined = true, .blocked = false, .opaque = false, .cost = cost};
  }
  return cost_symbols_[cost] = symbol;
}

TiledTraits TiledRules::TraitsOf(pugi::xml_node node, bool with_class) {
  const auto [entry, fresh] = traits_.try_emplace({node, with_class});
  TiledTraits& traits = entry->second;
  if (!fresh || !node) return traits;
  const TiledTraits of_class = ByClass(node);  // Even one that is replaced counts as met.
  traits = ByProperties(node).Over(with_class ? of_class : TiledTraits{});
  traits.sides = SidesOf(node);
  const absl::string_view kind = node.name();
  if (kind != "tile" && kind != "object") traits = traits.Over(ByName(node));
  return traits;
}

TiledTraits TiledRules::ByProperties(pugi::xml_node node) {
  TiledTraits traits;
  for (const TiledProperty& property : TiledPropertiesOf(node)) {
    const auto& [name, value] = property;
    if (name.empty()) continue;
    double cost = 0;
    if (name == collision_property_) {
      properties_met_.insert(name);
      traits.collides = property.Is(true);
      if (property.Is(true) || property.Is(false)) continue;
      files_.Fail(node, absl::StrCat(name, " must be true or false, not ", Excerpt(value)));
    } else if (name != cost_property_) {
      const bool opposite = name == "walkable" || name == "passable";
      if (!property.Is(!opposite)) continue;
      const Suspicion suspicion = Doubt(opposite ? "blocked" : name, "collision_property");
      traits = traits.Over(
          {.suspect = suspects_.Named("property " + Excerpt(name), suspicion, kUnusedProperties)});
    } else if (absl::SimpleAtod(value, &cost) && cost >= kMinTerrainCost &&
               cost <= kMaxTerrainCost) {
      properties_met_.insert(name);
      traits.symbol = SymbolForCost(cost);
    } else {
      files_.Fail(node, absl::StrCat(name, " must be a cost from ", kMinTerrainCost, " to ",
                                     kMaxTerrainCost, ", not ", Excerpt(value)));
    }
  }
  return traits;
}

// As Tuxemon reads them. `endure` carries a mover on, and so is a way out too.
std::optional<TiledSides> TiledRules::SidesOf(pugi::xml_node node) {
  static constexpr std::array<absl::string_view, 4> kSides = {"right", "down", "left", "up"};
  std::map<std::string, uint8_t> listed;
  for (const auto& [name, value] : TiledPropertiesOf(node)) {
    if (name != "enter_from" && name != "exit_from" && name != "endure") continue;
    uint8_t& sides = listed[name];
    for (const absl::string_view word :
         absl::StrSplit(value, absl::ByAnyChar(", "), absl::SkipEmpty())) {
      const size_t side = std::ranges::find(kSides, TiledName(word)) - kSides.begin();
      sides |= 1 << 2 * side;
      if (side < kSides.size() || name == "endure") continue;
      grid_.report.warnings.push_back(absl::StrCat(DescribeTiledNode(node), ": ", name,
                                                   " is not honoured, as ", Excerpt(word),
                                                   " is not up, down, left or right"));
      return std::nullopt;
    }
  }
  if (!listed.contains("enter_from") && !listed.contains("exit_from")) return std::nullopt;
  const uint8_t no_entry =
      listed.contains("enter_from") ? 0x55 & ~listed["enter_from"] : listed["exit_from"];
  const uint8_t exits = listed["exit_from"] | listed["endure"];
  return TiledSides{no_entry, static_cast<uint8_t>(exits != 0 ? 0x55 & ~exits : 0)};
}

TiledTraits TiledRules::ByClass(pugi::xml_node node) {
  const std::string type = TiledClassOf(node);
  TiledTraits traits = {.suspect = suspects_.Named("class " + Excerpt(type),
                                                   Doubt(type, "collision_class"), kUnusedClasses),
                        .has_class = !type.empty()};
  if (const auto named = class_terrain_.find(type); named != class_terrain_.end()) {
    traits.symbol = named->second;
    classes_met_.insert(type);
  }
  if (IsCollisionClass(type)) {
    traits.collides = true;
    classes_met_.insert(collision_class_);
  }
  return traits;
}

TiledTraits TiledRules::ByName(pugi::xml_node layer) {
  const std::string name = TiledName(layer.attribute("name").value());
  const auto named = layer_terrain_.find(name);
  if (named != layer_terrain_.end()) return {.symbol = named->second};
  return {.suspect = suspects_.Named(DescribeTiledNode(layer), Doubt(name, "collision_layers"),
                                     kUnusedLayers)};
}

bool TiledRules::HasCollisionProperty(pugi::xml_node node, bool truth) const {
  return std::ranges::any_of(TiledPropertiesOf(node), [&](const TiledProperty& property) {
    return property.name == collision_property_ && property.Is(truth);
  });
}

bool TiledRules::IsMarked(pugi::xml_node node) const {
  return IsCollisionClass(TiledClassOf(node)) || HasCollisionProperty(node, true);
}

bool TiledRules::IsCollisionLayer(const std::string& name) {
  const std::string key = TiledName(name);
  layers_met_.insert(key);
  if (settings_["collision_layers"].present()) return collision_layers_.contains(key);
  return key.starts_with("collision") && !layer_terrain_.contains(key);
}

void TiledRules::CheckAllWereMet() {
  const auto need_layer = [&](const std::string& name, const Json& place) {
    if (!layers_met_.contains(TiledName(name))) place.Fail("the map has no layer " + Excerpt(name));
  };
  for (const Json& name : settings_["collision_layers"].Items()) need_layer(name.String(), name);
  for (const auto& [name, value] : settings_["layers"].Members()) need_layer(name, value);

  const auto want = [&](const char* what, const std::string& name, const auto& met) {
    if (name.empty() || met.contains(TiledName(name))) return;
    grid_.report.warnings.push_back(absl::StrCat("the settings name the ", what, " ", Excerpt(name),
                                                 ", which nothing on the map has"));
  };
  want("property", settings_["collision_property"].StringOr(""), properties_met_);
  want("property", cost_property_, properties_met_);
  want("class", settings_["collision_class"].StringOr(""), classes_met_);
  for (const auto& named : class_terrain_) want("class", named.first, classes_met_);
}

}  // namespace jerboa
