#include "solvers/index/hierarchy/sweep.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "base/checkpoint.h"
#include "solvers/index/hierarchy/climb.h"

namespace jerboa {
namespace {

struct SweepScratch final : Workspace::Part {
  size_t Bytes() const override {
    return up.capacity() * sizeof(up[0]) + (by_depth.capacity() + down.capacity()) * sizeof(double);
  }

  std::vector<Climb::Reached> up;
  std::vector<double> by_depth;  // On the line in hand.
  std::vector<double> down;      // For each node that the targets' climb reached.
};

}  // namespace

SearchEnd SweepCosts(const Hierarchy& hierarchy, Heading heading,
                     std::span<const SweepStart> starts, std::span<const uint32_t> targets,
                     Workspace& workspace, std::span<double> costs) {
  Climb& climb = workspace.Get<Climb>();
  SweepScratch& scratch = workspace.Get<SweepScratch>();
  climb.Reset(hierarchy);
  for (const auto& [node, cost] : starts) climb.AddEnd(heading, node, cost, 0);
  if (const SearchEnd end = climb.Run(workspace); end != SearchEnd::kExhausted) return end;
  scratch.up.assign(climb.reached(heading).begin(), climb.reached(heading).end());
  climb.Reset(hierarchy);
  for (const uint32_t target : targets) climb.AddEnd(Opposite(heading), target, 0, 0);
  if (const SearchEnd end = climb.Run(workspace); end != SearchEnd::kExhausted) return end;

  const std::span<const Climb::Reached> met = climb.reached(Opposite(heading));
  scratch.by_depth.resize(hierarchy.height());
  scratch.down.resize(met.size());
  auto up = scratch.up.rbegin();
  for (size_t i = met.size(); i-- > 0;) {
    if (i % 4096 == 4095) Checkpoint();
    while (up != scratch.up.rend() && up->rank > met[i].rank) ++up;
    double least = up != scratch.up.rend() && up->rank == met[i].rank
                       ? up->cost()
                       : std::numeric_limits<double>::infinity();
    for (const Hierarchy::Arc& arc : hierarchy.ArcsOf(met[i].rank, Opposite(heading)))
      least = std::min(least, scratch.by_depth[arc.depth] + arc.cost);
    scratch.down[i] = scratch.by_depth[met[i].depth] = least;
  }
  for (size_t i = 0; i < targets.size(); ++i) {
    costs[i] = scratch.down[std::ranges::lower_bound(met, hierarchy.RankOf(targets[i]), {},
                                                     &Climb::Reached::rank) -
                            met.begin()];
  }
  return SearchEnd::kGoal;
}

}  // namespace jerboa
