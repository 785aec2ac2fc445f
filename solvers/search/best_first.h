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
//   using Cost = uint32_t, float or double;
//   static constexpr Ties kTies;
//   Plane or Numbered extent();
//   bool IsGoal(Place);
//   Cost Estimate(Node<Cost>);           // Consistent, for the result to be the cheapest.
//   void Expand(Node<Cost>, auto emit);  // Calls emit(Place, Cost step, uint32_t tag below 8).
//
// Where nodes have an entrance, `step` is a function (Entrance& out, const Node* known) that gives
// the cost, or infinity for none. ArcRule makes a rule of any Network.

namespace jerboa {

// Which of two equally promising nodes is expanded first.
enum class Ties {
  kLargerG,
  kNewer,  // Nearly as good, with heap entries of half the size. For uint32_t costs.
  kOlder,  // For float costs.
  // The older, from Lanes by the lowest bit of the tag. For uint32_t costs with no estimate, where
  // most steps with that bit the same have one price.
  kInLanes,
};

// What a caller allows a search.
struct SearchLimits {
  uint64_t max_expansions = std::numeric_limits<uint64_t>::max();
  // A search may stop once this cannot be met, but the caller checks the way's exact cost.
  double max_cost = std::numeric_limits<double>::infinity();
  // After a limit the best way so far is wanted, so the search goes as far as `max_cost` allows.
  bool keep_best = false;
};

struct SearchOptions {
  SearchLimits limits;
  double scale = 1;  // A cost of 1 in the limits is at most this much in the rule's units.
  // How often to ask Workspace::ShouldStop: about every 100 microseconds.
  uint64_t expansions_per_poll = 512;
  bool greedy = false;        // Orders by the estimate alone.
  size_t spare_bytes = 0;     // Of the workspace's cap, to be left to the caller.
  bool spare_floods = false;  // Whether the workspace's last flood is still needed.
};

// Which estimate a search is to use.
enum class Guidance { kNone, kOpenGround, kLandmarks, kIndex };

enum class SearchEnd {
  kGoal,
  kExhausted,
  kLimit,     // One of the limits, or the workspace's cap.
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

  BestFirst(Rule& rule, Workspace& workspace, const SearchOptions& options = {})
      : rule_(rule),
        workspace_(workspace),
        space_(workspace.Get<SearchSpace>()),
        options_(options) {
    if (!space_.Reset(rule.extent(), workspace.max_bytes() - options.spare_bytes,
                      options.spare_floods)) {
      trouble_ = SearchEnd::kLimit;
    }
  }

  // False if it is no cheaper than one before.
  template <class Step = Cost>
  bool AddStart(Place place, Step cost = 0) {
    return trouble_ == kNoTrouble &&
           Reach(place, 0, cost, Node<Cost>::LinkTo(Node<Cost>::kNoParent));
  }

  SearchResult Run() {
    const Cost most = Bound(options_.limits.max_cost * options_.scale * (1 + 1e-6));
    const bool by_g = options_.limits.keep_best || options_.greedy;
    const Cost max_g = by_g ? most : std::numeric_limits<Cost>::max();
    const Cost max_f = by_g ? std::numeric_limits<Cost>::max() : most;
    SearchEnd at_last = SearchEnd::kExhausted;
    uint64_t expanded = 0;
    uint64_t next_poll = options_.expansions_per_poll;
    while (trouble_ == kNoTrouble) {
      const Key key = kInLanes ? space_.lanes().Pop() : space_.heap<Key>().Pop();
      if (key == Heap<Key>::kNone) return {at_last, 0, expanded};
      const uint32_t index = InTieOrder(static_cast<uint32_t>(key));
      const Node<Cost> node = nodes()[index];
      if (node.closed()) continue;
      if (node.g > max_g || PriorityOf(key) > max_f) [[unlikely]] {
        if (!options_.greedy) return {SearchEnd::kLimit, 0, expanded};
        at_last = SearchEnd::kLimit;  // A later node may be cheaper.
        continue;
      }
      if (rule_.IsGoal(node.place)) return {SearchEnd::kGoal, index, expanded};
      if (expanded == options_.limits.max_expansions) return {SearchEnd::kLimit, 0, expanded};
      if (++expanded == next_poll) [[unlikely]] {
        if (workspace_.ShouldStop()) return {SearchEnd::kStopped, 0, expanded};
        next_poll += options_.expansions_per_poll;
      }
      nodes()[index].link |= 1;
      rule_.Expand(node, [&](Place place, const auto& step, uint32_t tag) {
        Reach(place, node.g, step, Node<Cost>::LinkTo(index, tag));
      });
    }
    return {trouble_, 0, expanded};
  }

  // Every place reached; follow parent() from the goal for the path.
  Pool<Node<Cost>>& nodes() { return space_.nodes<Cost>(); }

 private:
  static constexpr bool kNarrow = std::is_same_v<Cost, uint32_t>;
  static constexpr bool kInLanes = Rule::kTies == Ties::kInLanes;
  static constexpr bool kPacked = sizeof(Cost) == 4 && Rule::kTies != Ties::kLargerG;
  using Key = std::conditional_t<kPacked, uint64_t, WideKey>;
  using Sum = std::conditional_t<kNarrow, uint64_t, std::conditional_t<kPacked, Cost, double>>;

  static constexpr SearchEnd kNoTrouble = SearchEnd::kGoal;

  static Cost Bound(double limit) {
    return static_cast<Cost>(std::min<double>(limit, std::numeric_limits<Cost>::max()));
  }

  // Its own inverse.
  static uint32_t InTieOrder(uint32_t index) {
    return Rule::kTies == Ties::kOlder || kInLanes ? index : Node<Cost>::kNoParent - index;
  }

  // Costs are not negative, so the bits of a floating-point one sort as the cost does.
  static Key MakeKey(Sum priority, Cost estimate, uint32_t index) {
    const uint32_t order = InTieOrder(index);
    if constexpr (kPacked) {
      return uint64_t{std::bit_cast<uint32_t>(static_cast<Cost>(priority))} << 32 | order;
    } else if constexpr (kNarrow) {
      return Key{priority} << 64 | uint64_t{estimate} << 32 | order;
    } else {
      const uint64_t tie = std::bit_cast<uint32_t>(static_cast<float>(estimate));
      return Key{std::bit_cast<uint64_t>(priority)} << 64 | tie << 32 | order;
    }
  }

  static Sum PriorityOf(Key key) {
    using Bits = std::conditional_t<sizeof(Sum) == 4, uint32_t, uint64_t>;
    return std::bit_cast<Sum>(static_cast<Bits>(key >> (sizeof(Key) * 4)));
  }

  template <class Step>
  bool Reach(Place place, Sum g, const Step& step, uint32_t link) {
    uint32_t* const slot = space_.Slot(rule_.extent(), place);
    if (slot == nullptr) [[unlikely]] {
      trouble_ = SearchEnd::kLimit;
      return false;
    }
    Node<Cost> node{0, place, link};
    if constexpr (std::is_arithmetic_v<Step>) {
      g += step;
    } else {
      const Cost cost = step(node.entrance, *slot != 0 ? &nodes()[*slot - 1] : nullptr);
      if (cost == std::numeric_limits<Cost>::infinity()) return false;
      g += cost;
    }
    node.g = static_cast<Cost>(g);
    if (*slot != 0) {
      Node<Cost>& known = nodes()[*slot - 1];
      if (g >= known.g || known.closed()) return false;
      known = node;
    } else if (nodes().Reserve(1)) [[likely]] {
      *slot = nodes().Add(node) + 1;
    } else {
      trouble_ = SearchEnd::kLimit;
      return false;
    }
    const uint32_t index = *slot - 1;
    const Cost estimate = rule_.Estimate(node);
    if (kNarrow && g + estimate > std::numeric_limits<uint32_t>::max()) [[unlikely]] {
      trouble_ = SearchEnd::kOverflow;
      return false;
    }
    const Sum priority = !kPacked && options_.greedy ? estimate : g + estimate;
    const Key key = MakeKey(priority, estimate, index);
    if (!(kInLanes ? space_.lanes().Push(key, node.tag() & 1) : space_.heap<Key>().Push(key)))
        [[unlikely]] {
      trouble_ = SearchEnd::kLimit;
    }
    return true;
  }

  Rule& rule_;
  Workspace& workspace_;
  SearchSpace& space_;
  const SearchOptions options_;
  SearchEnd trouble_ = kNoTrouble;
};

// The plain search of a network: is_goal(Place) ends it, and estimate(Place) guides it.
template <Ties kOrder, Network T, class IsGoalAt, class EstimateAt>
struct ArcRule {
  using Cost = typename T::Cost;
  static constexpr Ties kTies = kOrder;

  auto extent() const { return network.extent(); }
  bool IsGoal(Place place) const { return is_goal(place); }
  Cost Estimate(const Node<Cost>& node) const { return static_cast<Cost>(estimate(node.place)); }
  void Expand(const Node<Cost>& node, auto emit) const {
    network.ForEachArcFrom(node.place, [&](Place to, Cost cost, uint32_t) { emit(to, cost, 0); });
  }

  const T& network;
  IsGoalAt is_goal;
  EstimateAt estimate;
};

template <Ties kOrder = Ties::kLargerG, Network T, class IsGoalAt, class EstimateAt>
auto RuleOver(const T& network, IsGoalAt is_goal, EstimateAt estimate) {
  return ArcRule<kOrder, T, IsGoalAt, EstimateAt>{network, is_goal, estimate};
}

// Reaches all that can be reached from `start`, the nearest first.
template <Network T>
SearchEnd SearchEverywhere(const T& network, Place start, Workspace& workspace) {
  auto rule = RuleOver(network, [](Place) { return false; }, [](Place) { return 0; });
  BestFirst search(rule, workspace);
  search.AddStart(start);
  return search.Run().end;
}

// The index of the node that lies nearest to a goal; the cheapest of equals. There must be one.
// distance(node, i) may be any measure of the straight line to goal i. Of very many goals some
// stand for the rest, which keeps this cheaper than the search was.
template <class Cost, class Measure>
uint32_t BestSoFar(const Pool<Node<Cost>>& nodes, size_t goals, Measure distance) {
  const auto best = std::ranges::min_element(nodes, {}, [&](const Node<Cost>& node) {
    double nearest = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < goals; i += (goals + 15) / 16) {
      nearest = std::min<double>(nearest, distance(node, i));
    }
    return std::pair(nearest, node.g);
  });
  return static_cast<uint32_t>(best - nodes.begin());
}

}  // namespace jerboa
