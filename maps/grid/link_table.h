#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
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
  }

  LinkTable(const LinkTable&) = delete;
  LinkTable& operator=(const LinkTable&) = delete;

  bool empty() const { return links_.empty(); }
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
    return links_.size() * sizeof(GridLink) + by_to_.size() * (sizeof(Hop) + sizeof(void*));
  }

 private:
  static constexpr auto kBefore = [](Cell a, Cell b) { return a.y != b.y ? a.y < b.y : a.x < b.x; };

  std::vector<GridLink> links_;
  std::vector<Hop> by_from_;
  std::vector<const Hop*> by_to_;
};

}  // namespace jerboa
