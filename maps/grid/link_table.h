#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "maps/geometry.h"
#include "maps/grid/grid_data.h"
#include "maps/hop.h"

namespace jerboa {

using Hop = HopOf<Cell, GridLink>;

// A grid's links, by the cell that they leave and by the cell that they reach. A mover may take a
// hop if it can stand at both ends. Immutable.
class LinkTable {
 public:
  explicit LinkTable(std::vector<GridLink> links) : links_(std::move(links)) {
    for (const GridLink& link : links_) {
      by_from_.push_back({link.from, link.to, link.cost, &link});
      if (link.two_way) by_from_.push_back({link.to, link.from, link.cost, &link});
    }
    std::ranges::stable_sort(by_from_, kBefore, &Hop::from);
    for (const Hop& hop : by_from_) by_to_.push_back(&hop);
    std::ranges::stable_sort(by_to_, kBefore, &Hop::to);
    for (const GridLink& link : links_) ids_.push_back(link.id);
    std::ranges::sort(ids_);
  }

  // An instance's: those of `all`, which must outlive this, but for the ids in `shut`, a sorted
  // list.
  LinkTable(const LinkTable& all, std::span<const std::string_view> shut) {
    std::vector<const Hop*> kept(all.by_from_.size());
    by_from_.reserve(kept.size());
    for (const Hop& hop : all.by_from_) {
      if (std::ranges::binary_search(shut, std::string_view(hop.link->id))) {
        shut_ends_.insert(shut_ends_.end(), {hop.from, hop.to});
      } else {
        kept[all.NumberOf(hop)] = &by_from_.emplace_back(hop);
      }
    }
    for (const Hop* hop : all.by_to_) {
      if (const Hop* const own = kept[all.NumberOf(*hop)]) by_to_.push_back(own);
    }
    std::ranges::sort(shut_ends_, kBefore);
  }

  LinkTable(const LinkTable&) = delete;
  LinkTable& operator=(const LinkTable&) = delete;

  bool empty() const { return by_from_.empty() && !any_shut(); }
  bool any_shut() const { return !shut_ends_.empty(); }
  bool HasId(std::string_view id) const { return std::ranges::binary_search(ids_, id); }

  // Whether it has a hop of the map's table.
  bool IsOpen(const Hop& hop) const {
    return !any_shut() || std::ranges::count(From(hop.from), hop.link, &Hop::link) > 0;
  }

  bool HasShutEndIn(const Box& box) const {
    for (auto end = std::ranges::lower_bound(shut_ends_, box.min, kBefore);
         end != shut_ends_.end() && !kBefore(box.max, *end); ++end) {
      if (box.Contains(*end)) return true;
    }
    return false;
  }

  std::span<const Hop> hops() const { return by_from_; }

  std::span<const Hop> From(Cell cell) const {
    return std::ranges::equal_range(by_from_, cell, kBefore, &Hop::from);
  }
  std::span<const Hop* const> Into(Cell cell) const {
    return std::ranges::equal_range(by_to_, cell, kBefore, &Hop::to);
  }

  // The first of equals; null if there is none.
  const Hop* Cheapest(Cell from, Cell to) const {
    const Hop* cheapest = nullptr;
    for (const Hop& hop : From(from)) {
      if (hop.to == to && (cheapest == nullptr || hop.cost < cheapest->cost)) cheapest = &hop;
    }
    return cheapest;
  }

  uint32_t NumberOf(const Hop& hop) const { return &hop - by_from_.data(); }  // In hops().

  size_t Bytes() const {
    return links_.size() * (sizeof(GridLink) + sizeof(std::string_view)) +
           by_from_.capacity() * sizeof(Hop) + by_to_.size() * sizeof(void*) +
           shut_ends_.size() * sizeof(Cell);
  }

 private:
  static constexpr auto kBefore = [](Cell a, Cell b) { return a.y != b.y ? a.y < b.y : a.x < b.x; };

  std::vector<GridLink> links_;
  std::vector<Hop> by_from_;
  std::vector<const Hop*> by_to_;
  std::vector<std::string_view> ids_;  // Sorted. These and `links_` only in a map's own table.
  std::vector<Cell> shut_ends_;
};

}  // namespace jerboa
