#pragma once

#include <cstdint>

#include "client/npc/vec2.h"

namespace jerboa::npc {

// The game's own number for an NPC.
using NpcId = uint64_t;

// The count of fixed time steps, from 0. The kit reads no clock.
using Tick = int64_t;

// What a task says of itself each time that it is run.
enum class Progress { kSuccess, kFailure, kRunning };

// A disc of unit mass, so a force is an acceleration. Times are in seconds.
struct Body {
  Vec2 position;
  Vec2 velocity;
  float radius = 0.4F;
  float max_speed = 4;
  float max_force = 30;
};

}  // namespace jerboa::npc
