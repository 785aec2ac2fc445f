#pragma once

#include <cstdint>
#include <span>

#include "solvers/index/hierarchy/hierarchy.h"
#include "solvers/search/best_first.h"

namespace jerboa {

struct SweepStart {
  uint32_t node;
  double cost = 0;
};

// Sets the cost from the cheapest of some starts to each of many nodes, or with kIn from each to
// them, which is infinite where there is no way, and gives kGoal; or else changes nothing. It
// climbs from all the targets at once, and sweeps down through what that met (Delling, Goldberg and
// Werneck, "Faster Batched Shortest Paths", 2011).
SearchEnd SweepCosts(const Hierarchy& hierarchy, Heading heading,
                     std::span<const SweepStart> starts, std::span<const uint32_t> targets,
                     Workspace& workspace, std::span<double> costs);

}  // namespace jerboa
