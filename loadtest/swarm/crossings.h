#pragma once

#include <cstddef>
#include <cstdint>

// The two classic trials of local avoidance. They need no server.

namespace jerboa::swarm {

struct CrossingOptions {
  enum class Scene {
    kCircle,   // Each walks to the opposite point.
    kDoorway,  // Two crowds swap rooms.
  };

  Scene scene = Scene::kCircle;
  size_t movers = 1000;
  uint64_t seed = 1;
  int32_t door_cells = 3;  // A mover is 0.8 wide.
};

struct CrossingReport {
  int64_t ticks = 0;         // Until all had arrived, or none had for a long time.
  size_t stuck = 0;          // Those who were then not at their goals.
  double worst_overlap = 0;  // Of any two at any tick, as a share of the radius.
  size_t wall_violations = 0;
  double mover_tick_us = 0;  // In npc::Avoidance.
};

CrossingReport RunCrossing(const CrossingOptions& options);

}  // namespace jerboa::swarm
