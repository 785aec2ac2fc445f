#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "service/catalog/catalog.h"
#include "service/state/instance_store.h"

namespace jerboa {

// What a query runs on. Valid for as long as the Pins that gave it.
struct Target {
  const ServedMap* map = nullptr;
  const World* world = nullptr;  // The map's, or an instance's.
  uint64_t revision = 0;
};

// The one version of each map, and revision of each instance, that a request or a batch sees. Any
// thread may call it.
class Pins {
 public:
  Pins(const Catalog& catalog, InstanceStore& instances)
      : snapshot_(catalog.Pin()), instances_(instances) {}

  const Snapshot& snapshot() const { return *snapshot_; }
  absl::StatusOr<const ServedMap*> FindMap(std::string_view name) const;

  // An empty `instance` is the bare map. An unknown one is NOT_FOUND, and one that is behind
  // `min_revision` FAILED_PRECONDITION.
  absl::StatusOr<Target> Find(std::string_view map, std::string_view instance,
                              uint64_t min_revision) {
    return Find(map, instance, min_revision, /*is_use=*/true);
  }

  // As Find, but it does not keep an idle instance from expiring.
  absl::StatusOr<Target> Peek(std::string_view map, std::string_view instance,
                              uint64_t min_revision) {
    return Find(map, instance, min_revision, /*is_use=*/false);
  }

  // The names of up to `limit` of the instances that a map has now, sorted.
  std::vector<std::string> InstancesOf(std::string_view map, size_t limit);

 private:
  absl::StatusOr<Target> Find(std::string_view map, std::string_view instance,
                              uint64_t min_revision, bool is_use);

  const std::shared_ptr<const Snapshot> snapshot_;
  InstanceStore& instances_;
  std::mutex mutex_;
  std::map<std::pair<const ServedMap*, std::string>, absl::StatusOr<InstanceView>> pinned_;
};

// Whether `status` is one of the two errors of Pins::Find that SetInstance would mend.
bool NeedsInstanceResent(const absl::Status& status);

}  // namespace jerboa
