#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace jerboa::swarm {

// The text of a Moving AI map, `side` cells square: open country with rocks, and walled yards of
// which most have gates and a few have none.
std::string GenerateMap(int32_t side, uint64_t seed);

// By name, the files of four such maps in a ring of warps, with a diagonal of 1.4.
std::map<std::string, std::string> GenerateWorld(int32_t side, uint64_t seed);

}  // namespace jerboa::swarm
