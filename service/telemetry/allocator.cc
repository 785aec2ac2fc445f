#include "service/telemetry/allocator.h"

#include <cstdint>
#include <string>

#ifdef JERBOA_JEMALLOC
#include <jemalloc/jemalloc.h>
#endif

namespace jerboa {

#ifdef JERBOA_JEMALLOC

namespace {

template <class Value = size_t>
Value ReadFigure(const char* name) {
  Value value{};
  size_t size = sizeof(value);
  mallctl(name, static_cast<void*>(&value), &size, nullptr, 0);
  return value;
}

void ForAllArenas(const char* action) {
  const std::string name = "arena." + std::to_string(MALLCTL_ARENAS_ALL) + "." + action;
  mallctl(name.c_str(), nullptr, nullptr, nullptr, 0);
}

}  // namespace

AllocatorStats ReadAllocatorStats() {
  uint64_t epoch = 1;  // Writing it refreshes the figures.
  mallctl("epoch", nullptr, nullptr, &epoch, sizeof(epoch));
  return {ReadFigure("stats.allocated"), ReadFigure("stats.resident")};
}

size_t BytesAllocatedByThread() {
  thread_local const auto* const counter = ReadFigure<uint64_t*>("thread.allocatedp");
  return *counter;
}

void DecayUnusedPages() { ForAllArenas("decay"); }
void PurgeUnusedPages() { ForAllArenas("purge"); }
void FlushThreadCache() { mallctl("thread.tcache.flush", nullptr, nullptr, nullptr, 0); }

#else

AllocatorStats ReadAllocatorStats() { return {}; }
size_t BytesAllocatedByThread() { return 0; }
void DecayUnusedPages() {}
void PurgeUnusedPages() {}
void FlushThreadCache() {}

#endif

}  // namespace jerboa
