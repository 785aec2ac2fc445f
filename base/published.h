#pragma once

#include <atomic>
#include <memory>

namespace jerboa {

// A value that is set once, while any number of threads read it.
template <class T>
class Published {
 public:
  // Null until it is set.
  const T* get() const { return pointer_.load(std::memory_order_acquire); }

  // Of several that come together, the first is kept. Gives that.
  const T& Set(std::shared_ptr<const T> value) {
    const T* first = nullptr;
    if (!pointer_.compare_exchange_strong(first, value.get())) return *first;
    return *(owner_ = std::move(value));
  }

 private:
  std::shared_ptr<const T> owner_;
  std::atomic<const T*> pointer_ = nullptr;
};

}  // namespace jerboa
