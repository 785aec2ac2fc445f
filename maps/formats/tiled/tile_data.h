#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <vector>

#include "maps/formats/tiled/files.h"
#include "maps/geometry.h"

namespace jerboa {

// The gids of `box`, flip bits included, from `block`: a layer's <data> element, or a <chunk> of
// it. Empty, with a complaint, if there is any other number of them. Compressed data never expands
// past that number.
std::vector<uint32_t> DecodeTiles(pugi::xml_node data, pugi::xml_node block, const Box& box,
                                  TiledFiles& files);

}  // namespace jerboa
