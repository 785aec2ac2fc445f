#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "absl/status/status.h"
#include "solvers/search/search_space.h"
#include "solvers/workspace.h"

// The one search loop: Hart, Nilsson and Raphael's A*, which a rule turns into Dijkstra, greedy
// search or JPS. A Rule has
//
//   using Cost = uint32_t or double;
//   static constexpr Ties kTies;
//   bool IsGoal(Place);
//   Cost Estimate(Place);               // Consistent, for the result to be the cheapest.
//   void Expand(Node<Cost>, auto emit); // Calls emit(Place, Cost step, uint32_t tag below 8).

namespace jerboa {

// Which of two equally promising nodes is expanded first.
enum class Ties {
  kLargerG,
  kNewer,  // Nearly as good, with heap entries of half the size. For uint32_t costs.
};

struct SearchOptions {
  uint64_t max_expansions = std::numeric_limits<uint64_t>::max();
  // The search gives up at a node whose cost so far (g), or that plus its estimate (f), is higher.
  double max_g = std::numeric_limits<double>::infinity();
  double max_f = std::numeric_limits<double>::infinity();
  // How often to ask Workspace::ShouldStop: about every 100 microseconds.
  uint64_t expansions_per_poll = 512;
  bool greedy = false;  // Orders by the estimate alone.
};

enum class SearchEnd {
  kGoal,
  kExhausted,
  kLimit,     // One of the options, or the workspace's cap.
  kStopped,   // By Workspace::ShouldStop.
  kOverflow,  // A cost does not fit uint32_t: search again with double.
};

// The error of a query that ends in SearchEnd::kStopped.
inline absl::Status StoppedError() { return absl::CancelledError("the search was stopped"); }

struct SearchResult {
  SearchEnd end = SearchEnd::kExhausted;
  uint32_t goal = 0;  // With kGoal, its index in SearchSpace::nodes.
  uint64_t expanded = 0;
};

// One search. Add the start, or several, and then Run once.
template <class Rule>
class BestFirst {
 public:
  using Cost = typename Rule::Cost;

  BestFirst(Rule& rule, Extent extent, Workspace& workspace, const SearchOptions& options = {})
      : rule_(rule),
        workspace_(workspace),
        space_(workspace.Get<SearchSpace>()),
        options_(options) {
    if (!space_.Reset(extent, workspace.max_bytes())) trouble_ = SearchEnd::kLimit;
  }

  void AddStart(Place place, Cost g = 0) {
    if (trouble_ == kNoTrouble) Reach(place, g, Node<Cost>::kNoParent << 4);
  }

  SearchResult Run() {
    const Cost max_g = Bound(options_.max_g);
    const Cost max_f = Bound(options_.max_f);
    uint64_t expanded = 0;
    uint64_t next_poll = options_.expansions_per_poll;
    while (trouble_ == kNoTrouble) {
      const Key key = space_.heap<Key>().Pop();
      if (key == Heap<Key>::kNone) return {SearchEnd::kExhausted, 0, expanded};
      const uint32_t index = kIndexMask - static_cast<uint32_t>(key);
      const Node<Cost> node = nodes()[index];
      if (node.closed()) continue;
      if (node.g > max_g || PriorityOf(key) > max_f) return {SearchEnd::kLimit, 0, expanded};
      if (rule_.IsGoal(node.place)) return {SearchEnd::kGoal, index, expanded};
      if (expanded == options_.max_expansions) return {SearchEnd::kLimit, 0, expanded};
      if (++expanded == next_poll) [[unlikely]] {
        if (workspace_.ShouldStop()) return {SearchEnd::kStopped, 0, expanded};
        next_poll += options_.expansions_per_poll;
      }
      nodes()[index].link |= 1;
      rule_.Expand(node, [&](Place place, Cost step, uint32_t tag) {
        Reach(place, Sum{node.g} + step, index << 4 | tag << 1);
      });
    }
    return {trouble_, 0, expanded};
  }

  // Every place reached; follow parent() from the goal for the path.
  Pool<Node<Cost>>& nodes() { return space_.nodes<Cost>(); }

 private:
  static constexpr bool kNarrow = std::is_same_v<Cost, uint32_t>;
  static constexpr bool kPacked = kNarrow && Rule::kTies == Ties::kNewer;
  using Key = std::conditional_t<kPacked, uint64_t, WideKey>;
  using Sum = std::conditional_t<kNarrow, uint64_t, double>;

  static constexpr SearchEnd kNoTrouble = SearchEnd::kGoal;
  static constexpr uint32_t kIndexMask = Node<Cost>::kNoParent;

  static Cost Bound(double limit) {
    return static_cast<Cost>(std::min<double>(limit, std::numeric_limits<Cost>::max()));
  }

  // Costs are not negative, so the bits of a floating-point one sort as the cost does.
  static Key MakeKey(Sum priority, Cost estimate, uint32_t index) {
    const uint32_t newer_first = kIndexMask - index;
    if constexpr (kPacked) {
      return priority << 32 | newer_first;
    } else if constexpr (kNarrow) {
      return Key{priority} << 64 | uint64_t{estimate} << 32 | newer_first;
    } else {
      const uint64_t tie = std::bit_cast<uint32_t>(static_cast<float>(estimate));
      return Key{std::bit_cast<uint64_t>(priority)} << 64 | tie << 32 | newer_first;
    }
  }

  static Sum PriorityOf(Key key) {
    return std::bit_cast<Sum>(static_cast<uint64_t>(key >> (sizeof(Key) * 4)));
  }

  void Reach(Place place, Sum g, uint32_t link) {
    uint32_t* const slot = space_.matrix().Slot(XOf(place), YOf(place));
    if (slot == nullptr) [[unlikely]] {
      trouble_ = SearchEnd::kLimit;
      return;
    }
    const Node<Cost> node{static_cast<Cost>(g), place, link};
    if (*slot != 0) {
      Node<Cost>& known = nodes()[*slot - 1];
      if (g >= known.g || known.closed()) return;
      known = node;
    } else if (nodes().Reserve(1)) [[likely]] {
      *slot = nodes().Add(node) + 1;
    } else {
      trouble_ = SearchEnd::kLimit;
      return;
    }
    const uint32_t index = *slot - 1;
    const Cost estimate = rule_.Estimate(place);
    if (kNarrow && g + estimate > std::numeric_limits<uint32_t>::max()) [[unlikely]] {
      trouble_ = SearchEnd::kOverflow;
      return;
    }
    const Sum priority = !kPacked && options_.greedy ? estimate : g + estimate;
    if (!space_.heap<Key>().Push(MakeKey(priority, estimate, index))) [[unlikely]] {
      trouble_ = SearchEnd::kLimit;
    }
  }

  Rule& rule_;
  Workspace& workspace_;
  SearchSpace& space_;
  const SearchOptions options_;
  SearchEnd trouble_ = kNoTrouble;
};

}  // namespace jerboa
