#include "solvers/index/hierarchy/buckets.h"

#include <algorithm>
#include <cmath>

#include "solvers/index/hierarchy/potentials.h"

namespace jerboa {

absl::StatusOr<Buckets> Buckets::Build(const Hierarchy& hierarchy, Heading heading,
                                       std::span<const uint32_t> targets,
                                       const IndexBudget& budget) {
  Workspace workspace;
  Climb climb;
  Potentials potentials;
  std::vector<std::pair<uint32_t, Entry>> left;
  for (size_t target = 0; target < targets.size(); ++target) {
    if (budget.should_stop()) return absl::CancelledError("the index build was abandoned");
    climb.Reset(hierarchy);
    climb.AddEnd(Opposite(heading), targets[target], 0, 0);
    if (climb.Run(workspace) != SearchEnd::kExhausted ||
        left.size() * sizeof(left[0]) > budget.max_bytes)
      return absl::ResourceExhaustedError("the index needs more memory than is left for it");
    potentials.Reset(hierarchy, climb, heading);
    for (const Climb::Reached& node : climb.reached(Opposite(heading))) {
      // A hierarchy's costs are sums of floats.
      if (potentials.ByHigher(node.rank) <= node.cost() * (1 + 1e-7)) continue;
      CheckpointIfFull(left);
      left.push_back({node.rank, {static_cast<float>(node.cost()), static_cast<uint16_t>(target)}});
    }
  }
  std::ranges::stable_sort(left, {}, [](const auto& each) { return each.first; });
  Buckets made;
  for (size_t i = 0; i < left.size(); ++i) {
    made.entries_.Add(left[i].second);
    if (i + 1 < left.size() && left[i + 1].first == left[i].first) continue;
    made.entries_.EndList();
    made.ranks_.push_back(left[i].first);
  }
  return made;
}

void Buckets::Read(std::span<const Climb::Reached> reached, std::span<float> costs) const {
  std::ranges::fill(costs, INFINITY);
  auto rank = ranks_.begin();
  for (const Climb::Reached& node : reached) {
    if (rank != ranks_.end() && *rank < node.rank && ++rank != ranks_.end() && *rank < node.rank)
      rank = std::lower_bound(rank, ranks_.end(), node.rank);
    if (rank == ranks_.end()) return;
    if (*rank != node.rank) continue;
    const auto cost = static_cast<float>(node.cost());
    for (const Entry& entry : entries_[rank - ranks_.begin()])
      costs[entry.target] = std::min(costs[entry.target], cost + entry.cost);
  }
}

}  // namespace jerboa
