#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

// The classes and custom properties of Tiled's elements.

namespace jerboa {

// A name in the form in which it is compared: in lower case, and without blanks around it.
std::string TiledName(absl::string_view name);

// The class that an element itself gives, as a TiledName; empty if it gives none.
std::string TiledClassOf(pugi::xml_node node);

struct TiledProperty {
  std::string name;   // A TiledName. A member of a class-typed property is "property.member".
  const char* value;  // Owned by the document.

  bool Is(bool truth) const;
};

std::vector<TiledProperty> TiledPropertiesOf(pugi::xml_node node);

}  // namespace jerboa
