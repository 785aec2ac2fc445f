#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "maps/geometry.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// One way of one link.
struct Hop {
  Cell from;
  Cell to;
  double cost = 0;
  const GridLink* link = nullptr;
};

// A grid's links, by the cell that they leave and by the cell that they reach. A mover may take a
// hop if it can stand at both ends. Immutable.
class LinkTable {
 public:
  explicit LinkTable(std::vector<GridLink> links) : links_(std::move(links)) {
    for (const GridLink& link : links_) {
      by_from_.push_back({link.from, link.to, link.cost, &link});
      if (link.two_way) by_from_.push_back({link.to, link.from, link.cost, &link});
    }
    by_to_ = by_from_;
    std::ranges::stable_sort(by_from_, kBefore, &Hop::from);
    std::ranges::stable_sort(by_to_, kBefore, &Hop::to);
  }

  LinkTable(const LinkTable&) = delete;
  LinkTable& operator=(const LinkTable&) = delete;

  bool empty() const { return links_.empty(); }
  std::span<const Hop> hops() const { return by_from_; }

  std::span<const Hop> From(Cell cell) const {
    return std::ranges::equal_range(by_from_, cell, kBefore, &Hop::from);
  }
  std::span<const Hop> Into(Cell cell) const {
    return std::ranges::equal_range(by_to_, cell, kBefore, &Hop::to);
  }

  size_t Bytes() const {
    return links_.size() * sizeof(GridLink) + by_to_.size() * 2 * sizeof(Hop);
  }

 private:
  static constexpr auto kBefore = [](Cell a, Cell b) { return a.y != b.y ? a.y < b.y : a.x < b.x; };

  std::vector<GridLink> links_;
  std::vector<Hop> by_from_;
  std::vector<Hop> by_to_;
};

}  // namespace jerboa
