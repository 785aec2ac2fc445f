#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "absl/container/flat_hash_map.h"
#include "solvers/index/hierarchy/climb.h"

namespace jerboa {

// Any node's cost to the goals of a climb, worked out as it is asked for. On a network that is only
// harder than the hierarchy's it is an all but perfect estimate (Strasser and Zeitz, "A Fast and
// Tight Heuristic for A* in Road Networks", 2021).
class Potentials final : public Workspace::Part {
 public:
  // `climb` has run with no starts. Both must stay as they are during the questions. With kIn it
  // had no goals instead, and the costs are from its starts.
  void Reset(const Hierarchy& hierarchy, const Climb& climb, Heading heading = Heading::kOut) {
    hierarchy_ = &hierarchy;
    heading_ = heading;
    down_ = climb.reached(Opposite(heading));
    known_.erase(known_.begin(), known_.end());
  }

  // Infinite if there is no way.
  double Of(uint32_t node) { return OfRank(hierarchy_->RankOf(node)); }

  // The same of a rank, by ways that begin with an arc up; if any is under `least`.
  double ByHigher(uint32_t rank, double least = std::numeric_limits<double>::infinity()) {
    const Hierarchy::Cut* cut = &hierarchy_->cut(hierarchy_->CutOf(rank));
    const auto rank_at = [&](uint32_t depth) { return cut->first + cut->depth - depth; };
    for (const Hierarchy::Arc& arc : hierarchy_->ArcsOf(rank, heading_)) {
      while (rank_at(arc.depth) >= cut[1].first) cut = &hierarchy_->cut(cut->parent);
      if (arc.cost < least) least = std::min(least, arc.cost + OfRank(rank_at(arc.depth)));
    }
    return least;
  }

  size_t Bytes() const override { return sizeof(*this) + known_.capacity() * 17; }

 private:
  // Arcs lead up, so the depth of the recursion is under the hierarchy's height.
  double OfRank(uint32_t rank) {
    if (const auto found = known_.find(rank); found != known_.end()) return found->second;
    const auto down = std::ranges::lower_bound(down_, rank, {}, &Climb::Reached::rank);
    const double least =
        down != down_.end() && down->rank == rank ? ByHigher(rank, down->cost()) : ByHigher(rank);
    return known_[rank] = least;
  }

  Heading heading_ = Heading::kOut;
  const Hierarchy* hierarchy_ = nullptr;
  std::span<const Climb::Reached> down_;
  absl::flat_hash_map<uint32_t, double> known_;
};

}  // namespace jerboa
