#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "memory/shared_array.h"
#include "solvers/jps/jump_tables.h"
#include "solvers/search/grid/way.h"
#include "solvers/workspace.h"

namespace jerboa {

// Hub labels over a grid's corners. Each corner's label lists some hubs with its distance to each,
// such that any two connected corners share a hub on a shortest way between them. Doors and bridges
// serve whole districts, so a label has 15 to 60 entries on a game's map. Immutable.
//
// Labels answer in about a third of the time of JPS+ with landmarks, which serves until they are
// built. A contraction hierarchy over the same corners is nearly as slow as that, since open maps
// give it dense graphs.
//
// A query's time goes on fetching labels, so an entry is 8 bytes. A way that comes to a corner by a
// jump will not turn back, so labels are sorted by bearing, and only the half ahead is read. A
// *shortcut* is a stored list of turns between two hubs with only lesser corners between them.
//
// Any order of hubs is exact, and a better one gives shorter labels: see hub_order.cc. The build,
// which holds a little over twice the result at its peak, stops past 2 million corners, a label of
// 2,048 entries or a path of about 150,000 cells. The hierarchy serves instead where labels would
// take over 512 bytes a cell, a tenth of the free cells are gates, or the costs cannot be priced to
// 4 parts in a million.
class RouteIndex {
 public:
  static constexpr int kHubBits = 21;

  struct Entry {
    uint32_t hub() const { return bits & ((1U << kHubBits) - 1); }

    // The way to the hub is that to the label's entry at this place, and then one shortcut. The
    // corner's own entry, which has no distance, ends the chain.
    uint32_t via() const { return bits >> kHubBits; }

    uint32_t bits;
    uint32_t distance;  // A price, and below 2^31.
  };

  using Label = std::span<const Entry>;

  // RESOURCE_EXHAUSTED or CANCELLED by the budget, which also bounds what the build holds.
  static absl::StatusOr<std::unique_ptr<RouteIndex>> Build(const JumpTables& tables,
                                                           const IndexBudget& budget);

  uint32_t corners() const { return place_of_hub_.size(); }

  // With the distances out of the corner, or into it.
  Label LabelOf(uint32_t corner, Heading heading) const {
    const Side& side = SideFor(heading);
    const Entry* const entries = side.entries.data();
    return {entries + side.heads[corner].first, entries + side.heads[corner + 1].first};
  }

  // The part of that which a shortest way can need if it comes to the corner by a jump in this
  // direction: about half, as it will not turn back. With kAnyDirection, all.
  Label LabelOf(uint32_t corner, Heading heading, uint32_t arrival) const {
    const Side& side = SideFor(heading);
    const Head& head = side.heads[corner];
    const auto [skipped, spared] = head.ends[arrival / 2];
    const uint32_t mask = IsDiagonal(arrival) ? 0 : 0xFF;
    const Entry* const entries = side.entries.data();
    return {entries + head.first + (skipped & mask), entries + (&head)[1].first - (spared & mask)};
  }
  static constexpr uint32_t kAnyDirection = kSouthEast;

  // Appends the corners from the hub of one of a corner's entries, which is left out, to that
  // corner. From one to the next is a rough arc, or else all shortest walks are free.
  void AppendWayFromHub(uint32_t corner, Heading heading, const Entry& entry, Way& way) const;

  Cell CellOfHub(uint32_t hub) const { return CellOf(place_of_hub_[hub]); }

  size_t Bytes() const;

  static void Fields(auto& self, auto& archive) {
    archive(self.out_, self.in_, self.place_of_hub_);
  }

 private:
  struct Head {
    uint32_t first;
    // For each straight direction of arrival, how many entries at either end it has no use for.
    std::array<std::array<uint8_t, 2>, 4> ends;
  };

  // The labels of one heading. Each is sorted by the bearing on which its ways leave the corner.
  struct Side {
    size_t Bytes() const;

    static void Fields(auto& self, auto& archive) {
      archive(self.heads, self.entries, self.first_shortcut, self.shortcuts);
    }

    SharedArray<Head> heads;  // By corner.
    SharedArray<Entry> entries;
    SharedArray<uint32_t> first_shortcut;  // By the rank of the lower end.
    // A hub's stretch is read from both ends. From the front come its shortcuts, each the higher
    // end's rank with a count above it. From the back come so many turns for each, as Places, from
    // that end. A shortcut with no turn is not listed, and one with too many is listed again.
    SharedArray<uint32_t> shortcuts;
  };

  struct Freezer;

  const Side& SideFor(Heading heading) const {
    return heading == Heading::kOut || in_.heads.size() == 0 ? out_ : in_;
  }

  Side out_;
  Side in_;  // Empty if every way can be retraced at its cost.
  SharedArray<Place> place_of_hub_;
};

}  // namespace jerboa
