#include "maps/formats/tiled/properties.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"

namespace jerboa {
namespace {

// Bounds how deeply members nest, and the work of spelling their names.
constexpr size_t kLongestMemberPrefix = 256;

void ListProperties(pugi::xml_node owner, const std::string& prefix,
                    std::vector<TiledProperty>& list) {
  for (const pugi::xml_node property : owner.child("properties").children("property")) {
    const std::string name = prefix + TiledName(property.attribute("name").value());
    const bool is_bool = absl::string_view(property.attribute("type").value()) == "bool";
    const char* const unstated = property.text().as_string(is_bool ? "false" : "");
    list.push_back({name, property.attribute("value").as_string(unstated)});
    if (name.size() < kLongestMemberPrefix) ListProperties(property, name + ".", list);
  }
}

}  // namespace

std::string TiledName(absl::string_view name) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(name));
}

std::string TiledClassOf(pugi::xml_node node) {
  const absl::string_view kind = node.name();
  std::string name = TiledName(node.attribute("class").value());
  if (!name.empty() || (kind != "tile" && kind != "object")) return name;
  // Only Tiled 1.9 wrote the class of a tile or an object as "class".
  return TiledName(node.attribute("type").value());
}

bool TiledProperty::Is(bool truth) const {
  bool stated = false;
  return absl::SimpleAtob(absl::StripAsciiWhitespace(value), &stated) && stated == truth;
}

std::vector<TiledProperty> TiledPropertiesOf(pugi::xml_node node) {
  std::vector<TiledProperty> list;
  ListProperties(node, "", list);
  return list;
}

}  // namespace jerboa
