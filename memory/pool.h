#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>

#include "base/checkpoint.h"

namespace jerboa {

// The bytes that a set of pools may hold between them.
struct MemoryBudget {
  size_t limit = std::numeric_limits<size_t>::max();
  size_t used = 0;
};

// Plain values handed out by index and taken back all at once. It keeps its memory across Clear,
// so a warm pool allocates nothing, and it refuses to grow past its budget. Indexes stay valid
// when it grows; pointers do not. Not thread-safe.
template <class T>
class Pool {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  // `budget` must outlive the pool.
  explicit Pool(MemoryBudget& budget) : budget_(budget) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { Release(); }

  // Makes room for `count` more values, or returns false. New memory is not initialised.
  [[nodiscard]] bool Reserve(size_t count) {
    return size_ + count <= capacity_ || Grow(size_ + count);
  }

  // These need room from Reserve, and return the first index that they took.
  uint32_t Add(const T& value) {
    values_[size_] = value;
    return static_cast<uint32_t>(size_++);
  }
  uint32_t Take(size_t count) {
    size_ += count;
    return static_cast<uint32_t>(size_ - count);
  }

  // Gives back all but the first `size` values. Their memory keeps its content.
  void Clear(size_t size = 0) { size_ = size; }

  // Clears, and frees the memory.
  void Release() {
    budget_.used -= capacity_ * sizeof(T);
    std::free(values_);
    values_ = nullptr;
    size_ = capacity_ = 0;
  }

  T& operator[](size_t index) { return values_[index]; }
  const T& operator[](size_t index) const { return values_[index]; }
  size_t size() const { return size_; }
  T* begin() { return values_; }
  T* end() { return begin() + size_; }
  const T* begin() const { return values_; }
  const T* end() const { return begin() + size_; }

 private:
  [[gnu::noinline]] bool Grow(size_t needed) {
    const size_t spare = budget_.limit - std::min(budget_.limit, budget_.used);
    const size_t most = std::min<size_t>(capacity_ + spare / sizeof(T), kMaxSize);
    if (needed > most) return false;
    const size_t capacity =
        std::min(std::max({needed, capacity_ + capacity_ / 2, size_t{64}}), most);
    void* const values = Reallocate(capacity * sizeof(T));
    if (values == nullptr) return false;
    values_ = static_cast<T*>(values);
    budget_.used += (capacity - capacity_) * sizeof(T);
    capacity_ = capacity;
    return true;
  }

  // realloc may copy, which for a large block would keep the thread from making way for others.
  void* Reallocate(size_t bytes) {
    constexpr size_t kStep = 256 << 10;
    const size_t held = capacity_ * sizeof(T);
    if (held < 32 * kStep || !IsSupervised()) return std::realloc(values_, bytes);
    auto* const copy = static_cast<char*>(std::malloc(bytes));
    if (copy == nullptr) return nullptr;
    for (size_t done = 0; done < held; done += kStep) {
      std::memcpy(copy + done, reinterpret_cast<char*>(values_) + done,
                  std::min(kStep, held - done));
      AskSupervisors().IgnoreError();  // The search will ask again.
    }
    std::free(values_);
    return copy;
  }

  // Leaves four bits of an index free for whoever stores one.
  static constexpr size_t kMaxSize = size_t{1} << 28;

  T* values_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  MemoryBudget& budget_;
};

}  // namespace jerboa
