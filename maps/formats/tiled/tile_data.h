#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <vector>

#include "absl/status/statusor.h"

namespace jerboa {

// The `count` gids, flip bits included, in `block`: a layer's <data> element, or a <chunk> of it.
// Any other number of them is an error, and compressed data never expands past `count`.
absl::StatusOr<std::vector<uint32_t>> DecodeTiles(pugi::xml_node data, pugi::xml_node block,
                                                  size_t count);

}  // namespace jerboa
