#include "maps/formats/tiled/warps.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "maps/formats/formats.h"
#include "maps/formats/tiled/properties.h"

namespace jerboa {
namespace {

using PropertyValues = std::map<std::string, TiledProperty>;

bool LooksLikeWarp(const std::string& type, const PropertyValues& properties) {
  const auto in_class = [&](const char* word) { return absl::StrContains(type, word); };
  const auto is_property = [&](const char* name) { return properties.contains(name); };
  return std::ranges::any_of(std::array{"warp", "teleport", "portal"}, in_class) ||
         std::ranges::any_of(std::array{"dest_map", "destmap", "target_map", "targetmap", "to_map"},
                             is_property);
}

}  // namespace

TiledWarps::TiledWarps(const Json& settings) {
  if (!settings.present()) return;
  settings.AllowOnly({"class", "map", "x", "y", "z", "unless"});
  class_ = TiledName(settings["class"].StringOr("warp"));
  map_ = TiledName(settings["map"].StringOr("dest_map"));
  x_ = TiledName(settings["x"].StringOr("dest_x"));
  y_ = TiledName(settings["y"].StringOr("dest_y"));
  z_ = TiledName(settings["z"].StringOr(""));
  unless_ = TiledName(settings["unless"].StringOr(""));
  if (class_.empty()) settings["class"].Fail("must not be empty");
}

std::optional<Warp> TiledWarps::Read(const TiledObject& object, pugi::xml_node tile,
                                     TiledWarnings& warnings) const {
  std::string type;
  std::string name;
  PropertyValues properties;
  for (const pugi::xml_node node : {object.own, object.base, tile}) {
    if (type.empty()) type = TiledClassOf(node);
    if (name.empty())
      name = std::string(absl::StripAsciiWhitespace(node.attribute("name").value()).substr(0, 200));
    for (const TiledProperty& property : TiledPropertiesOf(node))
      properties.emplace(property.name, property);
  }
  if (class_.empty() || type != class_) {
    if (LooksLikeWarp(type, properties))
      warnings.Add(
          "objects that look like warps are not read; the setting tiled.warps names their class "
          "and properties",
          object.own);
    return std::nullopt;
  }
  const auto text = [&](const std::string& property) {
    const auto found = properties.find(property);
    return found != properties.end() ? absl::StripAsciiWhitespace(found->second.value) : "";
  };
  if (!unless_.empty() && properties.contains(unless_) && !properties.at(unless_).Is(false))
    return std::nullopt;
  const auto read = [&](const std::string& property, double& value) {
    return absl::SimpleAtod(text(property), &value) && std::abs(value) <= 1e8;
  };
  // A property of the type "file" has the extension.
  Warp warp{
      .id = name.empty() ? absl::StrCat(class_, "-", object.own.attribute("id").as_uint()) : name,
      .to_map = MapStem(std::string(text(map_))),
      .to_tile = true};
  if (read(x_, warp.to.at.x) && read(y_, warp.to.at.y) &&
      (text(z_).empty() || read(z_, warp.to.at.z)))
    return warp;
  warnings.Add(absl::StrCat("warps are not read without numbers in the properties ", x_, " and ",
                            y_, ", which the setting tiled.warps names"),
               object.own);
  return std::nullopt;
}

}  // namespace jerboa
