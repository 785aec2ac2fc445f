#pragma once

#include <pugixml.hpp>
#include <string>

#include "absl/status/status.h"

namespace jerboa {

// Tiled's JSON and XML say the same things under nearly the same names. This fills `document` with
// the XML form of a JSON map, tileset or template, as far as it bears on walking, so that one
// reader serves both. `kind` names the top element if the text does not.
absl::Status TiledJsonToXml(const std::string& text, const std::string& name, const char* kind,
                            pugi::xml_document& document);

}  // namespace jerboa
