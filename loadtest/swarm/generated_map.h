#pragma once

#include <cstdint>
#include <string>

namespace jerboa::swarm {

// The text of a Moving AI map, `side` cells square: open country with rocks, and walled yards of
// which most have gates and a few have none.
std::string GenerateMap(int32_t side, uint64_t seed);

}  // namespace jerboa::swarm
