#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace jerboa {

// Sets of the numbers from 0 up, which can only be joined. Not thread-safe.
class UnionFind {
 public:
  explicit UnionFind(size_t size = 0) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  // Adds the next number, in a set of its own.
  uint32_t Add() { return parent_.emplace_back(static_cast<uint32_t>(parent_.size())); }

  // The least member of the set.
  uint32_t Root(uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void Join(uint32_t a, uint32_t b) {
    a = Root(a);
    b = Root(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

  // Labels the sets in the order of their roots, each with label(root), and gives every member's.
  template <class Label>
  std::vector<uint32_t> Labels(Label label) && {
    for (uint32_t i = 0; i < parent_.size(); ++i) {
      parent_[i] = parent_[i] == i ? label(i) : parent_[parent_[i]];
    }
    return std::move(parent_);
  }

 private:
  std::vector<uint32_t> parent_;
};

}  // namespace jerboa
