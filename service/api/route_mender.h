#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <string>

#include "service/catalog/catalog.h"
#include "service/catalog/task_queue.h"

namespace jerboa {

// Works out, in the background, how routes cross the maps and instances that have just changed. A
// query that comes sooner does for itself what it needs. Any thread may call it.
class RouteMender {
 public:
  // As CatalogOptions::run.
  using Runner = decltype(CatalogOptions::run);
  explicit RouteMender(Runner run) : run_(std::move(run)) {}
  ~RouteMender() { Stop(); }

  // `catalog` must stay open until Stop.
  void Start(const Catalog& catalog);
  void Stop();

  // Also logs each warp that has come to lead to no map.
  void OnMapsChanged();
  void OnInstanceChanged(const std::shared_ptr<const World>& world);

 private:
  absl::Status MendMaps();
  void LogLostWarps(const Snapshot& snapshot);

  const Runner run_;
  std::atomic<const Catalog*> catalog_ = nullptr;
  std::atomic<bool> maps_changed_ = false;  // And a task is queued.
  std::atomic<bool> stopping_ = false;
  std::set<std::pair<std::string, std::string>> logged_;  // Maps, with their warnings.
  TaskQueue queue_{"jerboa-routes", 1, TaskQueue::Priority::kBackground};
};

}  // namespace jerboa
