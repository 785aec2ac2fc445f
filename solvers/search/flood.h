#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "memory/bucket_queue.h"
#include "solvers/search/topology.h"
#include "solvers/workspace.h"

// The one flood: Dijkstra's search to everywhere, with Dial's buckets for a heap. Where it keeps
// what it learns is up to its Marks, which have
//
//   void Reset(network);
//   bool Lower(Place, Cost, Place from, uint32_t via);  // False unless that is cheaper.
//   std::optional<Cost> Settle(Place);  // Nothing if it is settled at that cost already.
//   std::optional<Cost> CostAt(Place);  // Nothing if it has not been reached.
//   size_t Bytes();

namespace jerboa {

// The memory of floods, one at a time. Reuse one, and it stops allocating.
template <class Marks>
struct FloodSpace final : Workspace::Part {
  size_t Bytes() const override { return sizeof(*this) + queue.Bytes() + marks.Bytes(); }
  bool out_of_memory() const { return Bytes() > max_bytes; }  // The marks then mean nothing.

  size_t max_bytes = std::numeric_limits<size_t>::max();
  uint64_t settled = 0;  // In all its floods.
  uint64_t polled_at = 0;
  BucketQueue queue;
  Marks marks;
};

// If no arc costs less than a bucket is wide, a bucket's places cannot improve each other: each is
// settled once, at its true cost. A cheaper arc has a place of the current bucket settled again.
template <Network T, class Marks>
class Flood {
 public:
  using Cost = typename T::Cost;

  // Forgets the last flood in `space`. Both must outlive this one.
  Flood(const T& network, FloodSpace<Marks>& space, double width, Heading heading = Heading::kOut)
      : network_(network), space_(space), per_width_((1 + 0x1p-50) / width), heading_(heading) {
    space.queue.Clear();
    space.marks.Reset(network);
  }

  const T& network() const { return network_; }
  FloodSpace<Marks>& space() const { return space_; }
  Heading heading() const { return heading_; }
  uint64_t BucketOf(double cost) const { return static_cast<int64_t>(cost * per_width_); }

  // May also come between two calls of Spread.
  void AddStart(Place place, Cost cost = 0) { Offer(place, cost, place, kNoArc); }

  // Settles buckets until none is left, memory runs out, or done(bucket) holds of the next one.
  // settle(places) must see to each of a batch, as by Settle.
  template <class SettleBatch, class Done>
  void SpreadBy(SettleBatch settle, Done done) {
    const auto take = [&](std::span<const Place> places) {
      settle(places);
      return !space_.out_of_memory();
    };
    BucketQueue& queue = space_.queue;
    for (uint64_t next; (next = queue.Lowest()) != BucketQueue::kNone && !done(next);) {
      if (!queue.Drain(next, take)) return;
    }
  }

  // The same, settling every place. False if it was cut short by should_stop(), which is asked
  // several times a millisecond.
  template <class Stop, class Done>
  [[nodiscard]] bool Spread(const Stop& should_stop, Done done) {
    bool stopped = false;
    SpreadBy([&](std::span<const Place> places) { SettleAll(places); },
             [&](uint64_t bucket) {
               if (space_.settled - space_.polled_at >= kPlacesPerPoll) {
                 space_.polled_at = space_.settled;
                 stopped = should_stop();
               }
               return stopped || done(bucket);
             });
    return !stopped;
  }
  template <class Stop>
  [[nodiscard]] bool Spread(const Stop& should_stop) {
    return Spread(should_stop, [](uint64_t) { return false; });
  }

  // Unless `place` is settled, goes on through it if passes(cost) holds.
  template <class Passes>
  void Settle(Place place, Passes passes) {
    const std::optional<Cost> cost = space_.marks.Settle(place);
    if (!cost) return;
    ++space_.settled;
    if (passes(*cost)) Relax(place, *cost);
  }

  void Relax(Place place, Cost cost) {
    const auto offer = [&](Place other, Cost step, uint32_t via) {
      Offer(other, cost + step, place, via);
    };
    if constexpr (Surveyable<T>) {
      if (heading_ == Heading::kIn) return network_.ForEachArcInto(place, offer);
    }
    network_.ForEachArcFrom(place, offer);
  }

 private:
  static constexpr uint64_t kPlacesPerPoll = 8192;

  void Offer(Place place, Cost cost, Place from, uint32_t via) {
    if (space_.marks.Lower(place, cost, from, via)) space_.queue.Push(BucketOf(cost), place);
  }

  // Marks that know how their places lie may have a quicker way.
  void SettleAll(std::span<const Place> places) {
    if constexpr (requires { space_.marks.SettleAll(places, *this); }) {
      space_.marks.SettleAll(places, *this);
    } else {
      for (const Place place : places) Settle(place, [](Cost) { return true; });
    }
  }

  const T& network_;
  FloodSpace<Marks>& space_;
  double per_width_;  // A shade over, so that a whole number of widths is not rounded down.
  Heading heading_;
};

// Marks in arrays as long as the network, for building tables. A reset takes time in proportion to
// the last flood.
template <class Cost>
class NodeMarks {
 public:
  // Whole costs stay below this, so that two add up without wrapping.
  static constexpr Cost kUnreached = std::numeric_limits<Cost>::has_infinity
                                         ? std::numeric_limits<Cost>::infinity()
                                         : std::numeric_limits<Cost>::max() / 2;

  void Reset(const Network auto& network) {
    for (const Place place : reached_) costs_[place] = kUnreached;
    reached_.clear();
    costs_.resize(network.extent().count, kUnreached);
    parents_.resize(costs_.size());
  }

  bool Lower(Place place, Cost cost, Place from, uint32_t /*via*/) {
    if (cost >= costs_[place]) return false;
    if (costs_[place] == kUnreached) reached_.push_back(place);
    costs_[place] = cost;
    parents_[place] = from;
    return true;
  }

  std::optional<Cost> Settle(Place place) {
    if ((parents_[place] & kSettled) != 0) return std::nullopt;
    parents_[place] |= kSettled;
    return costs_[place];
  }

  std::optional<Cost> CostAt(Place place) const {
    return costs_[place] != kUnreached ? std::optional(costs_[place]) : std::nullopt;
  }

  // Of a place that was reached; a start is its own.
  Place ParentOf(Place place) const { return parents_[place] & ~kSettled; }

  // No later flood reaches the one start of the last, and none may start there.
  void CloseStart() { reached_.erase(reached_.begin()); }

  size_t Bytes() const { return costs_.size() * (sizeof(Cost) + 2 * sizeof(Place)); }

 private:
  static constexpr Place kSettled = Place{1} << 31;

  std::vector<Cost> costs_;
  std::vector<Place> parents_;
  std::vector<Place> reached_;
};

}  // namespace jerboa
