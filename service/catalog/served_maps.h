#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/catalog/catalog.h"

namespace jerboa {

// The current snapshot, and those that queries may still hold. Pin and FreeRetired may be called
// from any thread, and the rest from one at a time.
class ServedMaps {
 public:
  std::shared_ptr<const Snapshot> Pin() const;

  // Whether `map` may take the place of its namesake within these limits.
  absl::Status CheckRoom(const ServedMap& map, size_t max_maps, size_t max_bytes) const;

  // These change the next snapshot, which Publish makes the current one.
  void Set(const ServedMap& map);
  void Erase(const std::string& name);
  void Publish();

  // Frees the old snapshots that nobody holds, so that no worker has to. True if there were any.
  bool FreeRetired();

 private:
  size_t BytesOf(const std::string& name) const;

  Snapshot next_;
  size_t bytes_ = 0;

  mutable std::mutex mutex_;  // Guards the two below, and is held only to move pointers.
  std::shared_ptr<const Snapshot> current_ = std::make_shared<Snapshot>();
  std::vector<std::shared_ptr<const Snapshot>> retired_;
};

}  // namespace jerboa
