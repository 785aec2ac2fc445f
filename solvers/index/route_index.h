#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/bitmap.h"
#include "memory/large_array.h"
#include "solvers/jps/corners.h"
#include "solvers/jps/jump_tables.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/workspace.h"

namespace jerboa {

class LabelDraft;

// Hub labels over a grid's corners. Each corner's label lists some hubs with its distance to each,
// such that any two connected corners share a hub on a shortest way between them. docs/index.md
// tells the whole story. Immutable.
class RouteIndex {
 public:
  static constexpr int kHubBits = 21;

  struct Entry {
    uint32_t hub() const { return bits & ((1U << kHubBits) - 1); }

    // The way to the hub is that to the label's entry at this place, and then one shortcut.
    uint32_t via() const { return bits >> kHubBits; }

    uint32_t bits;
    uint32_t distance;  // Fixed-point, and below 2^31.
  };

  using Label = std::span<const Entry>;

  // RESOURCE_EXHAUSTED or CANCELLED by the budget, which also bounds what the build holds.
  static absl::StatusOr<std::unique_ptr<RouteIndex>> Build(const Bitmap& free,
                                                           const Corners& corners,
                                                           const IndexBudget& budget);

  // Sorted by hub. The last entry is the corner itself.
  Label LabelOf(uint32_t corner) const {
    return {entries_.data() + first_entry_[corner], entries_.data() + first_entry_[corner + 1]};
  }

  // Appends the corners on the way from the hub of label[position], which is left out, to the
  // label's own corner. All shortest walks between one of them and the next are free.
  void AppendWayFromHub(Label label, size_t position, Way& way) const;

  Cell CellOfHub(uint32_t hub) const { return CellOf(place_of_hub_[hub]); }

  size_t Bytes() const;

 private:
  // A shortest way from one hub to a higher, with only lower ones between them.
  struct Shortcut {
    uint32_t to;
    uint32_t first_turn;  // Its turns end where the next shortcut's begin.
  };

  // Builds the shortcuts and copies the labels, freeing the draft's as it goes.
  absl::Status Freeze(LabelDraft& draft);
  void AppendTurns(LabelDraft& draft, uint32_t corner, uint32_t hub, uint32_t distance);

  std::vector<uint32_t> first_entry_;  // By corner.
  LargeArray<Entry> entries_;
  std::vector<uint32_t> first_shortcut_;  // By the rank of the lower end.
  std::vector<Shortcut> shortcuts_;
  std::vector<Place> place_of_hub_;
  std::vector<Place> turns_;  // From the lower end, without the higher.
};

// Looks the way up in the index, and expands no node. The layer must be one that `tables` hold for,
// and the goals must be reachable and have no range.
SearchResult SearchIndex(const GridSearch& search, const JumpTables& tables,
                         const RouteIndex& index);

}  // namespace jerboa
