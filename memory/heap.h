#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "memory/pool.h"

namespace jerboa {

// A 4-ary min-heap of unsigned integers, into which callers pack priority and payload. There is no
// decrease-key: push again, and skip the stale entry when it comes up. Not thread-safe.
//
// The least entry pushed since the last Pop waits outside the heap. A well-guided search mostly
// pops what it has just pushed, and then pays for neither sift.
template <class Key>
class Heap {
 public:
  static constexpr Key kNone = ~Key{0};

  explicit Heap(MemoryBudget& budget) : keys_(budget) {}

  // False if the budget has no room. `key` must be below kNone.
  [[nodiscard]] bool Push(Key key) {
    // Pop reads a whole group of children, which may reach past the last entry.
    if (!keys_.Reserve(kArity)) [[unlikely]] {
      return false;
    }
    const Key larger = std::max(key, waiting_);
    waiting_ = std::min(key, waiting_);
    if (larger != kNone) SiftUp(keys_.Take(1), larger);
    return true;
  }

  // Removes the least key; kNone if there is none.
  Key Pop() {
    Key key = std::exchange(waiting_, kNone);
    if (keys_.size() == 0 || key <= keys_[0]) return key;
    const Key least = keys_[0];
    size_t size = keys_.size();
    if (key == kNone) {
      key = keys_[--size];
      keys_.Clear(size);
      if (size == 0) return least;
    }
    Key* const keys = keys_.begin();
    std::fill_n(keys + size, kArity - 1, kNone);
    size_t hole = 0;
    for (size_t child = 1; child < size; child = hole * kArity + 1) {
      // Written as selections, as no predictor can guess these comparisons.
      const Key a = std::min(keys[child], keys[child + 1]);
      const Key b = std::min(keys[child + 2], keys[child + 3]);
      const size_t a_at = child + (keys[child + 1] < keys[child]);
      const size_t b_at = child + 2 + (keys[child + 3] < keys[child + 2]);
      const Key best = std::min(a, b);
      if (key <= best) break;
      keys[hole] = best;
      hole = a_at ^ ((a_at ^ b_at) & (0 - static_cast<size_t>(b < a)));
    }
    keys[hole] = key;
    return least;
  }

  // The key that Pop would give.
  Key Least() const { return keys_.size() == 0 ? waiting_ : std::min(waiting_, keys_[0]); }

  void Clear() {
    keys_.Clear();
    waiting_ = kNone;
  }

  // Clears, and frees the memory.
  void Release() {
    Clear();
    keys_.Release();
  }

 private:
  static constexpr size_t kArity = 4;

  void SiftUp(size_t hole, Key key) {
    Key* const keys = keys_.begin();
    while (hole > 0 && key < keys[(hole - 1) / kArity]) {
      keys[hole] = keys[(hole - 1) / kArity];
      hole = (hole - 1) / kArity;
    }
    keys[hole] = key;
  }

  Pool<Key> keys_;
  Key waiting_ = kNone;
};

}  // namespace jerboa
