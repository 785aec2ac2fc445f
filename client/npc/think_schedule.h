#pragma once

#include <algorithm>
#include <cstdint>

#include "client/npc/random.h"
#include "client/npc/types.h"

namespace jerboa::npc {

// An NPC's own place, in [0, period), in a cycle of `period` ticks. Ids are spread evenly over the
// cycle however the game numbers them.
inline Tick Phase(NpcId npc, Tick period) {
  return period > 1 ? static_cast<Tick>(Random(npc).Next() % static_cast<uint64_t>(period)) : 0;
}

// Lets NPCs that no player is near think less often, and not all on the same tick. They should
// still be steered on every tick.
struct ThinkSchedule {
  // Within this distance of a player an NPC thinks on every tick. Each doubling of the distance
  // doubles the period, up to `max_period`.
  float near_distance = 16;
  Tick max_period = 8;

  Tick Period(float distance) const {
    Tick period = 1;
    for (float reach = near_distance; distance > reach && period < max_period; reach *= 2) {
      period = std::min(period * 2, max_period);
    }
    return period;
  }

  bool Due(NpcId npc, float distance, Tick now) const {
    const Tick period = Period(distance);
    return now % period == Phase(npc, period);
  }
};

}  // namespace jerboa::npc
