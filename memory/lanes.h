#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "memory/heap.h"

namespace jerboa {

// A priority queue for keys that come in two rising series, as they do in Dijkstra's search when
// steps have two prices. Each series waits in line, and only a key that is out of order goes to a
// heap. Not thread-safe.
class Lanes {
 public:
  explicit Lanes(MemoryBudget& budget)
      : lanes_{Pool<uint64_t>(budget), Pool<uint64_t>(budget)}, heap_(budget) {}

  // False if the budget has no room. `key` must be below Heap's kNone, and `series` 0 or 1.
  [[nodiscard]] bool Push(uint64_t key, size_t series) {
    if (key < last_[series]) return heap_.Push(key);
    if (!lanes_[series].Reserve(1)) [[unlikely]]
      return false;
    lanes_[series].Add(last_[series] = key);
    heads_[series] = std::min(heads_[series], key);
    return true;
  }

  // As Heap's.
  uint64_t Pop() {
    const size_t series = heads_[1] < heads_[0] ? 1 : 0;
    const uint64_t key = heads_[series];
    if (heap_.Least() <= key) return heap_.Pop();
    const size_t next = ++taken_[series];
    heads_[series] = next < lanes_[series].size() ? lanes_[series][next] : kNone;
    return key;
  }

  void Clear() {
    for (Pool<uint64_t>& lane : lanes_) lane.Clear();
    heap_.Clear();
    heads_ = {kNone, kNone};
    last_ = {};
    taken_ = {};
  }

  // Clears, and frees the memory.
  void Release() {
    Clear();
    for (Pool<uint64_t>& lane : lanes_) lane.Release();
    heap_.Release();
  }

 private:
  static constexpr uint64_t kNone = Heap<uint64_t>::kNone;

  std::array<Pool<uint64_t>, 2> lanes_;
  Heap<uint64_t> heap_;
  std::array<uint64_t, 2> heads_ = {kNone, kNone};
  std::array<uint64_t, 2> last_{};
  std::array<size_t, 2> taken_{};
};

}  // namespace jerboa
