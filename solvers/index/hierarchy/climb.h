#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "solvers/index/hierarchy/hierarchy.h"
#include "solvers/search/best_first.h"

namespace jerboa {

// A query of a hierarchy, from the cheapest of many starts to the cheapest of many goals. It lives
// in a workspace: Reset, add the ends, Run, and read the result.
class Climb final : public Workspace::Part {
 public:
  // A node that the climb reached, and its cost from the starts or to the goals.
  struct Reached {
    uint32_t rank;
    uint32_t depth;
    uint64_t key;  // The bits of the cost, with the number of the one before in the lowest.

    double cost() const { return std::bit_cast<double>(key & ~kBefore); }
  };

  void Reset(const Hierarchy& hierarchy);

  // kOut for a start, and kIn for a goal. `tag` is the caller's own.
  void AddEnd(Heading heading, uint32_t node, double cost, uint32_t tag) {
    ends_.push_back({hierarchy_->RankOf(node), heading == Heading::kIn, cost, tag});
  }

  // With kGoal, sets the way. With no starts it only climbs from the goals.
  SearchEnd Run(const Workspace& workspace);

  double cost() const { return least_; }  // Of the way found; infinite after kExhausted.

  // Sorted by rank.
  std::span<const Reached> reached(Heading heading) const {
    return sides_[heading == Heading::kIn].reached;
  }

  size_t Bytes() const override;

  // The way found: the tags of its ends, and the `via` of each arc.
  uint32_t start = 0;
  uint32_t goal = 0;
  std::vector<uint32_t> vias;

 private:
  static constexpr uint64_t kBefore = (1 << 22) - 1;  // All set for an end.
  static constexpr uint64_t kUnreached = ~uint64_t{0};

  struct End {
    uint32_t rank;
    bool is_goal;
    double cost;
    uint32_t tag;
  };

  struct Side {
    std::vector<uint64_t> keys;  // By depth, on the line in hand. Between runs, all are kUnreached.
    std::vector<Reached> reached;
  };

  template <Heading kHeading>
  void Settle(uint32_t rank, uint32_t depth, uint64_t key);
  void ClimbCut(uint32_t number);
  uint32_t Follow(Heading heading);

  const Hierarchy* hierarchy_ = nullptr;
  std::vector<End> ends_;
  std::array<Side, 2> sides_;
  double least_ = 0;
  std::array<uint32_t, 2> meeting_{};  // In each side's `reached`.
  std::vector<const Hierarchy::Arc*> arcs_;
};

}  // namespace jerboa
