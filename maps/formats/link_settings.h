#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/json_reader.h"
#include "maps/warp.h"

namespace jerboa {

// What the "links" of every kind of map's settings share.

// Complains of `place` unless it has 1 to 256 bytes.
void CheckSettingsName(const std::string& name, const Json& place);

// A link's id, which must not be among `ids`, and is added to them.
std::string ReadLinkId(const Json& link, std::set<std::string>& ids);

// Sorted, and each once.
std::vector<std::string> ReadNeeds(const Json& link);

// Fills in `to_map` and `to`.
void ReadWarpTarget(const Json& link, Warp& warp);

// Appends a link with a `to_map` of a map that is no grid.
void ReadWarp(const Json& link, bool in_venue, std::set<std::string>& ids,
              std::vector<Warp>& warps);

// The links of a graph or a venue, which are all warps.
std::vector<Warp> ReadWarps(const Json& links, bool in_venue);

}  // namespace jerboa
