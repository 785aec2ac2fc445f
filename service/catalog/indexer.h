#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/catalog/catalog.h"
#include "service/catalog/index_cache.h"

namespace jerboa {

struct IndexResult {
  IndexState state = IndexState::kNone;  // kWaiting if the build was abandoned.
  std::string note;
  bool wants_memory = false;  // Whether it may fit once another map has gone.
  bool ended = false;         // By the thread's supervisors.
  bool restored = false;      // From the cache, and not built.
  double seconds = 0;
};

// Builds indexes within budgets that all maps share: one at a time, but that a small map does not
// wait for a large one. Any thread may call it.
class Indexer {
 public:
  // `cache`, if any, must outlive it.
  Indexer(size_t max_bytes, std::chrono::milliseconds max_time, IndexCache* cache = nullptr)
      : max_bytes_(max_bytes), max_time_(max_time), cache_(cache) {}

  // Restores the index from the cache, or builds and saves it, on the calling thread. An older
  // version of the same map, which is on its way out, does not count against the budget. Its
  // supervisors may end the wait for its turn, or the build.
  IndexResult Build(const ServedMap& map, const std::function<bool()>& abandoned);

 private:
  struct Built {
    std::string name;
    std::weak_ptr<const World> world;
    uint64_t serial = 0;
    size_t bytes = 0;
    const WorldInfo* shared = nullptr;  // With its twins, which have the same index.
  };

  // What is left of the budget. Unless that is plainly `enough`, it goes through all the indexes to
  // find those that have gone, and is exact.
  size_t RoomFor(const ServedMap& map, size_t enough = SIZE_MAX);
  bool Restore(const ServedMap& map, const std::function<bool()>& should_stop);
  IndexResult RestoreOrBuild(const ServedMap& map, const std::function<bool()>& abandoned);

  const size_t max_bytes_;
  const std::chrono::milliseconds max_time_;
  IndexCache* const cache_;
  std::mutex mutex_;
  std::condition_variable turn_over_;
  bool building_small_ = false;
  bool building_large_ = false;
  std::vector<Built> built_;
  size_t built_bytes_ = 0;  // Their sum.
};

}  // namespace jerboa
