#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/lists.h"
#include "maps/grid/grid_data.h"
#include "maps/hop.h"

namespace jerboa {

// Whoever steps on to a forced entrance goes no further, but one who lands there may. So a link
// that lands on one also has a hop to each neighbour, which includes the step off.
struct Hop : HopOf<Cell, GridLink> {
  bool walks_off() const { return landing != to; }

  Cell landing;
  uint32_t lock = 0;  // 0 if it needs nothing. Links that need the same words share one.
};

// For each lock of a LinkTable, whether a query has all its words.
using Keys = std::vector<bool>;

// A grid's links, by the cell that they leave and by the cell that they reach. Whether a mover may
// take a hop is for its layer to say. Immutable.
class LinkTable {
 public:
  LinkTable() = default;
  // `forced` is GridData's.
  LinkTable(std::vector<GridLink> links, std::vector<Cell> forced, const Box& bounds);
  // An instance's: those of `all`, which must outlive this, but for the ids in `shut`, a sorted
  // list.
  LinkTable(const LinkTable& all, std::span<const std::string_view> shut);
  LinkTable(const LinkTable&) = delete;
  LinkTable& operator=(const LinkTable&) = delete;

  bool empty() const { return by_from_.empty() && !any_shut(); }
  bool any_shut() const { return !shut_ends_.empty(); }
  // Whether it has a hop of the map's table.
  bool IsOpen(const Hop& hop) const {
    return !any_shut() || std::ranges::count(From(hop.from), hop.link, &Hop::link) > 0;
  }
  bool HasShutEndIn(const Box& box) const { return HasAnyIn(shut_ends_, box); }

  // These only of a map's own table.
  bool HasId(std::string_view id) const { return std::ranges::binary_search(ids_, id); }
  // Whether a link lands on a forced entrance there.
  bool HasLandingIn(const Box& box) const { return HasAnyIn(landings_, box); }
  std::span<const std::string> words() const { return words_; }  // That any needs, sorted.
  // False, with `keys` as any, if those words open no lock.
  bool Unlock(std::span<const std::string> has, Keys& keys) const;

  std::span<const Hop> hops() const { return by_from_; }
  std::span<const Hop> From(Cell cell) const {
    return std::ranges::equal_range(by_from_, cell, kBefore, &Hop::from);
  }
  std::span<const Hop* const> Into(Cell cell) const {
    return std::ranges::equal_range(by_to_, cell, kBefore, &Hop::to);
  }
  uint32_t NumberOf(const Hop& hop) const { return &hop - by_from_.data(); }  // In hops().

  // The straight distance, in cells, from a cell to the nearest that a hop leaves; and the steps
  // from the nearest that one reaches to a box. Infinite if there is none.
  double DistanceToEntrance(Cell cell) const;
  double StepsFromExit(const Box& box) const;

  size_t Bytes() const;

 private:
  static constexpr auto kBefore = [](Cell a, Cell b) { return a.y != b.y ? a.y < b.y : a.x < b.x; };

  static bool HasAnyIn(std::span<const Cell> sorted, const Box& box) {
    for (auto cell = std::ranges::lower_bound(sorted, box.min, kBefore);
         cell != sorted.end() && !kBefore(box.max, *cell); ++cell) {
      if (box.Contains(*cell)) return true;
    }
    return false;
  }
  std::vector<uint32_t> NumberLocks();

  std::vector<Hop> by_from_;
  std::vector<const Hop*> by_to_;
  std::vector<Cell> shut_ends_;
  std::vector<GridLink> links_;
  std::vector<std::string_view> ids_;  // Sorted.
  std::vector<Cell> landings_;
  std::vector<std::string> words_;
  Lists<uint32_t> locks_;  // The numbers of each one's words.
};

}  // namespace jerboa
