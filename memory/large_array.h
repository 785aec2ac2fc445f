#pragma once

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>

#include "base/checkpoint.h"

namespace jerboa {

// A fixed, uninitialised array for a table that is read at random. It is aligned to a cache line,
// and if it is large it asks for huge pages, as a TLB miss can cost more than the cache miss.
template <class T>
class LargeArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  LargeArray() = default;

  explicit LargeArray(size_t size) : size_(size) {
    Checkpoint(Bytes());
    const std::align_val_t alignment{Bytes() >= kHugePage ? kHugePage : 64};
    values_ = {static_cast<T*>(::operator new(Bytes(), alignment)), Free{alignment}};
    DropSlack();
#ifdef MADV_HUGEPAGE
    // Whole huge pages only, so that no more memory is held than was asked for. Only a hint.
    if (Bytes() >= kHugePage) madvise(data(), Bytes() / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  }

  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  T* data() { return values_.get(); }
  const T* data() const { return values_.get(); }
  size_t size() const { return size_; }
  size_t Bytes() const { return size_ * sizeof(T); }

 private:
  static constexpr size_t kHugePage = size_t{2} << 20;

  // An allocator rounds a large size up by as much as a quarter, and those pages may be dirty.
  void DropSlack() {
    const auto page = static_cast<uintptr_t>(getpagesize());
    char* const first = reinterpret_cast<char*>(data());
    char* const used = first + Bytes();
    char* const from = used + -reinterpret_cast<uintptr_t>(used) % page;
    const ptrdiff_t slack = first + malloc_usable_size(first) - from;
    if (slack >= static_cast<ptrdiff_t>(page)) madvise(from, slack / page * page, MADV_DONTNEED);
  }

  struct Free {
    void operator()(T* values) const { ::operator delete(values, alignment); }
    std::align_val_t alignment;
  };

  std::unique_ptr<T, Free> values_;
  size_t size_ = 0;
};

}  // namespace jerboa
