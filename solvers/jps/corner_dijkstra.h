#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "maps/grid/direction.h"
#include "memory/bucket_queue.h"
#include "solvers/jps/corner_graph.h"

namespace jerboa {

// Dijkstra's search over a corner graph, for building tables. Reuse one for many searches.
class CornerDijkstra {
 public:
  // Distances stay below this, so that two add up without wrapping.
  static constexpr uint32_t kUnreached = (1U << 31) - 1;

  // `graph` must outlive this.
  explicit CornerDijkstra(const CornerGraph& graph)
      : graph_(graph),
        queue_(graph.longest_edge() / kStraightCost + 1),
        distance_(graph.size(), kUnreached),
        parent_(graph.size()) {}

  // Calls settle(corner, distance, parent) for `source`, which is its own parent, and for each
  // corner reached, after its parent. The search goes on through those for which that returns true.
  // expect(corner) comes a little earlier, to prefetch. False if some distance was too long.
  template <class Settle, class Expect>
  bool Run(uint32_t source, Settle settle, Expect expect) {
    constexpr size_t kAhead = 3;
    bool fits = true;
    reached_.assign(1, source);
    distance_[source] = 0;
    parent_[source] = source;
    queue_.Start(source);
    for (std::span<const uint32_t> bucket; !(bucket = queue_.Pop()).empty();) {
      const size_t floor = queue_.bucket() * kStraightCost;
      for (size_t i = 0; i < bucket.size(); ++i) {
        if (i + kAhead < bucket.size()) expect(bucket[i + kAhead]);
        const uint32_t corner = bucket[i];
        const uint32_t distance = distance_[corner];
        if (distance < floor || !settle(corner, distance, parent_[corner])) continue;
        fits &= distance + graph_.longest_edge() < kUnreached;
        for (const auto& [to, cost] : graph_.EdgesOf(corner)) {
          if (distance + cost < distance_[to]) Reach(to, distance + cost, corner);
        }
      }
    }
    for (const uint32_t corner : reached_) distance_[corner] = kUnreached;
    return fits;
  }

  // No later search reaches a corner that is closed, and none may start there.
  void Close(uint32_t corner) { distance_[corner] = 0; }
  bool IsClosed(uint32_t corner) const { return distance_[corner] == 0; }

 private:
  void Reach(uint32_t corner, uint32_t distance, uint32_t parent) {
    const uint32_t before = distance_[corner];
    if (before == kUnreached) reached_.push_back(corner);
    if (before == kUnreached || before / kStraightCost != distance / kStraightCost) {
      queue_.Push(distance / kStraightCost, corner);
    }
    distance_[corner] = distance;
    parent_[corner] = parent;
  }

  const CornerGraph& graph_;
  BucketQueue queue_;
  std::vector<uint32_t> distance_;
  std::vector<uint32_t> parent_;
  std::vector<uint32_t> reached_;
};

}  // namespace jerboa
