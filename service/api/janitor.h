#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "service/api/backend.h"

namespace jerboa {

// The thread that does what no request should wait for: it frees instances on old versions of
// maps, expires idle ones, sweeps the caches, reads the tokens and returns memory to the system.
class Janitor {
 public:
  explicit Janitor(Backend& backend) : backend_(backend) {}

  // The backend's catalog must be open from Start until Stop.
  void Start();
  void Stop();

  // Logs the event, and notes the work that it leaves. Any thread may call it, at any time.
  void OnCatalogEvent(const CatalogEvent& event);

 private:
  void Work();
  void DoChores();

  Backend& backend_;
  uint64_t rejections_logged_ = 0;
  absl::Status tokens_status_;

  std::mutex mutex_;
  std::condition_variable wake_;
  bool maps_changed_ = false;
  bool map_freed_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace jerboa
