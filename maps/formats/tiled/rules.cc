#include "maps/formats/tiled/rules.h"

#include "absl/strings/numbers.h"
#include "base/text_lines.h"
#include "maps/formats/grid/grid_settings.h"

namespace jerboa {
namespace {

constexpr size_t kFirstCostSymbol = 128;
constexpr size_t kMaxTiledCosts = 256 - kFirstCostSymbol;

std::string TiledName(absl::string_view name) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(name));
}

}  // namespace

TiledRules::TiledRules(const Json& settings, TiledFiles& files, GridData& grid)
    : settings_(settings.AllowOnly({"collision_layers", "collision_property", "collision_class",
                                    "first_tile_blocks", "tile_shapes_block", "cost_property",
                                    "layers", "classes"})),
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

TiledTraits TiledRules::TraitsOf(pugi::xml_node node) {
  TiledTraits traits;
  const absl::string_view kind = node.name();
  const bool layer = kind != "tile" && kind != "object";
  if (layer) {
    const auto named = layer_terrain_.find(TiledName(node.attribute("name").value()));
    if (named != layer_terrain_.end()) traits.symbol = named->second;
  }
  // Only Tiled 1.9 wrote the class of a tile or an object as "class".
  const std::string type =
      TiledName(node.attribute("class").as_string(layer ? "" : node.attribute("type").value()));
  if (const auto named = class_terrain_.find(type); named != class_terrain_.end()) {
    traits.symbol = named->second;
    classes_met_.insert(type);
  }
  if (!collision_class_.empty() && type.starts_with(collision_class_)) {
    traits.collides = true;
    classes_met_.insert(collision_class_);
  }
  for (const pugi::xml_node property : node.child("properties").children("property")) {
    const std::string name = TiledName(property.attribute("name").value());
    if (name.empty() || (name != collision_property_ && name != cost_property_)) continue;
    properties_met_.insert(name);
    const char* const value = property.attribute("value").value();
    double cost = 0;
    if (name == collision_property_) {
      if (absl::SimpleAtob(TiledName(value), &traits.collides.emplace())) continue;
      files_.Fail(node, absl::StrCat(name, " must be true or false, not ", Excerpt(value)));
    } else if (absl::SimpleAtod(value, &cost) && cost >= kMinTerrainCost &&
               cost <= kMaxTerrainCost) {
      traits.symbol = SymbolForCost(cost);
    } else {
      files_.Fail(node, absl::StrCat(name, " must be a cost from ", kMinTerrainCost, " to ",
                                     kMaxTerrainCost, ", not ", Excerpt(value)));
    }
  }
  return traits;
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
