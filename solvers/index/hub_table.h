#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "solvers/index/route_index.h"

namespace jerboa {

// The least distance from a query's start to each hub that its labels name.
//
// An array by hub would grow with the map in every worker. This is a hash table, but one whose hash
// is the hub's rank: most entries of a label name high hubs, which have small ranks and so do not
// collide. Slots carry the number of their query, so nothing is ever cleared.
class HubTable {
 public:
  struct Meeting {
    uint64_t distance;
    uint32_t hub;
  };

  void Clear() {
    used_ = 0;
    stamp_ += kStampStep;
    if (stamp_ == 0) {
      std::ranges::fill(slots_, Slot{});
      stamp_ = kStampStep;
    }
  }

  // Adds the hubs of a label whose corner is `offset` from the start.
  void Add(RouteIndex::Label label, uint32_t offset) {
    while ((used_ + label.size()) * 4 > slots_.size()) Grow();
    const Slots slots = View();
    size_t used = used_;
    for (const RouteIndex::Entry& entry : label) {
      const uint32_t key = slots.stamp | entry.hub();
      Slot& slot = slots.Find(key);
      const uint32_t is_new = slot.key != key;
      slot = {key, std::min(slot.distance | (0 - is_new), offset + entry.distance)};
      used += is_new;
    }
    used_ = used;
  }

  // The shortest way from the start to the label's corner through one hub. If they share none, its
  // distance is above 2^40.
  Meeting Meet(RouteIndex::Label label) {
    const Slots slots = View();
    uint64_t best = std::numeric_limits<uint64_t>::max();
    for (const RouteIndex::Entry& entry : label) {
      const uint32_t key = slots.stamp | entry.hub();
      const Slot& slot = slots.Find(key);
      const uint64_t through = (uint64_t{slot.distance} + entry.distance) << kHubBits | entry.hub();
      best = std::min(best, through | (0 - uint64_t{slot.key != key}));
    }
    return {best >> kHubBits, static_cast<uint32_t>(best) % kStampStep};
  }

  // The distance to a hub that was added, the first time that it is asked for.
  std::optional<uint32_t> Take(uint32_t hub) {
    const uint32_t distance = std::exchange(View().Find(stamp_ | hub).distance, ~0U);
    return distance != ~0U ? std::optional(distance) : std::nullopt;
  }

  size_t Bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  static constexpr int kHubBits = RouteIndex::kHubBits;
  static constexpr uint32_t kStampStep = 1U << kHubBits;

  struct Slot {
    uint32_t key = 0;  // The query's stamp, and the hub.
    uint32_t distance = 0;
  };

  // A copy of what the loops need, which the compiler can keep in registers.
  struct Slots {
    // The slot that holds `key`, or else the free one that would.
    Slot& Find(uint32_t key) const {
      uint32_t at = key & mask;
      // One test for both, as which of the two it is cannot be predicted.
      while ((first[at].key ^ key) - 1 < kStampStep - 1) [[unlikely]] {
        at = (at + 1237) & mask;  // Far from the run of high hubs.
      }
      return first[at];
    }

    Slot* first;
    uint32_t mask;
    uint32_t stamp;
  };

  Slots View() { return {slots_.data(), static_cast<uint32_t>(slots_.size() - 1), stamp_}; }

  [[gnu::noinline]] void Grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    for (const Slot& slot : old) {
      if (slot.key >= stamp_) View().Find(slot.key) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(4096);
  size_t used_ = 0;
  uint32_t stamp_ = 0;
};

}  // namespace jerboa
