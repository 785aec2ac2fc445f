#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <ranges>
#include <span>
#include <vector>

#include "base/checkpoint.h"

namespace jerboa {

// Numbered lists of values, each contiguous, in one array: the arcs of a graph by node, or the
// things in each cell of a spatial index. Immutable.
template <class T>
class Lists {
 public:
  Lists() = default;

  // fill(put) must call put(list, value) for every value. It runs twice, and a list keeps its
  // order.
  template <class Fill>
  Lists(size_t count, Fill fill) : ends_(count + 1) {
    fill([&](size_t list, const T&) { ++ends_[list + 1]; });
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    Checkpoint(ends_.back() * sizeof(T) + count * sizeof(uint32_t));
    values_.resize(ends_.back());
    std::vector<uint32_t> next = ends_;
    fill([&](size_t list, const T& value) { values_[next[list]++] = value; });
  }

  // Or they may be filled in order, before they are shared.
  void Add(const T& value) {
    CheckpointIfFull(values_);
    values_.push_back(value);
  }
  void EndList() { ends_.push_back(values_.size()); }

  std::span<const T> operator[](size_t list) const {
    return {values_.data() + ends_[list], values_.data() + ends_[list + 1]};
  }

  // Where a list's values stand in values().
  auto NumbersIn(size_t list) const { return std::views::iota(ends_[list], ends_[list + 1]); }
  uint32_t size() const { return static_cast<uint32_t>(ends_.size() - 1); }
  std::span<const T> values() const { return values_; }  // List by list.
  size_t Bytes() const { return ends_.size() * sizeof(uint32_t) + values_.size() * sizeof(T); }

  static void Fields(auto& self, auto& archive) { archive(self.ends_, self.values_); }

 private:
  std::vector<uint32_t> ends_ = {0};
  std::vector<T> values_;
};

}  // namespace jerboa
