#pragma once

#include <atomic>
#include <cstdint>

namespace jerboa {

// A number from 1 up that this process gives out only once.
inline uint64_t NextSerial() {
  static std::atomic<uint64_t> next = 1;
  return next.fetch_add(1, std::memory_order_relaxed);
}

}  // namespace jerboa
