#pragma once

namespace jerboa::swarm {

inline constexpr int kTicksPerSecond = 10;

}  // namespace jerboa::swarm
