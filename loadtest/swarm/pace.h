#pragma once

namespace jerboa::swarm {

inline constexpr int kTicksPerSecond = 10;
inline constexpr float kTickSeconds = 1.0F / kTicksPerSecond;

}  // namespace jerboa::swarm
