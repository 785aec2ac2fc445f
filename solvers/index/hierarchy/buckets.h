#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/lists.h"
#include "solvers/index/hierarchy/climb.h"

namespace jerboa {

// The costs between anywhere and some nodes that are known beforehand. Each of those has left its
// cost at the few nodes above it that no higher one can stand in for, so a query reads these and
// sweeps nothing (Knopp and others, "Computing Many-to-Many Shortest Paths Using Highway
// Hierarchies", 2007). Immutable.
class Buckets {
 public:
  static constexpr size_t kMostTargets = 65'536;

  // For the costs to `targets`, or with kIn from them. RESOURCE_EXHAUSTED or CANCELLED by the
  // budget.
  static absl::StatusOr<Buckets> Build(const Hierarchy& hierarchy, Heading heading,
                                       std::span<const uint32_t> targets,
                                       const IndexBudget& budget);

  // Sets a cost for each target, from all that a climb reached with the same heading. It is
  // infinite where there is no way, and may be too high where it is over that of the climb's own
  // way.
  void Read(std::span<const Climb::Reached> reached, std::span<float> costs) const;

  size_t Bytes() const { return ranks_.size() * sizeof(uint32_t) + entries_.Bytes(); }

 private:
  struct [[gnu::packed, gnu::aligned(2)]] Entry {
    float cost;
    uint16_t target;
  };

  std::vector<uint32_t> ranks_;  // Sorted.
  Lists<Entry> entries_;         // For each of those.
};

}  // namespace jerboa
