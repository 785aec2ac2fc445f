#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "service/catalog/catalog.h"
#include "solvers/world.h"

namespace jerboa {

struct InstanceLimits {
  size_t max_instances = 200'000;
  size_t max_patches = 65'536;                    // In one instance.
  size_t max_instance_bytes = size_t{128} << 20;  // Of one instance.
  size_t max_total_bytes = size_t{4} << 30;
};

// One revision of an instance, on one version of its map.
struct InstanceView {
  std::shared_ptr<const World> world;
  uint64_t revision = 0;
};

// The instances of all maps, with the rules for their revisions. Any thread may call any method,
// and a query never waits for a change.
class InstanceStore {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  // `may_grow` is asked before the store takes more bytes, and may refuse with its reason.
  explicit InstanceStore(
      InstanceLimits limits,
      std::function<absl::Status(size_t bytes)> may_grow = [](size_t) { return absl::OkStatus(); });
  ~InstanceStore();

  // The instance on exactly this version of its map, or NOT_FOUND. This counts as a use at
  // `now`, unless there was a later one.
  absl::StatusOr<InstanceView> Find(const ServedMap& map, std::string_view name, TimePoint now);

  // The names of up to `limit` instances of a map, sorted. It may look at every instance.
  std::vector<std::string> NamesOn(std::string_view map, size_t limit);

  // A change is whole or has no effect. Repeating the last one succeeds, and one out of order is
  // FAILED_PRECONDITION. An instance with `idle_seconds` above 0 expires after that long unused.
  absl::Status Set(const ServedMap& map, std::string_view name, uint64_t revision,
                   const std::vector<Patch>& patches, double idle_seconds, TimePoint now);
  absl::Status Update(const ServedMap& map, std::string_view name, uint64_t revision,
                      const std::vector<std::string>& remove, const std::vector<Patch>& add,
                      TimePoint now);
  absl::Status Delete(std::string_view map, std::string_view name);
  void DeleteAllOf(std::string_view map);

  // Moves every instance to its map's version in `maps`, so that older ones can be freed. One
  // whose map is absent keeps its patches for the map's return.
  void Follow(const Snapshot& maps);

  // Deletes the instances that have been idle too long, and gives their number.
  size_t Expire(TimePoint now);

  size_t size() const { return size_; }
  size_t Bytes() const { return bytes_; }

 private:
  struct State;
  struct Entry;
  struct Shard;
  using StatePtr = std::shared_ptr<const State>;

  Shard& ShardOf(const std::string& key);
  StatePtr Load(const std::string& key, TimePoint now);

  // Replaces the state held with what `next` makes of it, which may be itself. `next` runs with no
  // lock held, gets null for an unknown instance, and runs again if another change came between.
  absl::Status Change(const std::string& key, TimePoint now,
                      const std::function<absl::StatusOr<StatePtr>(const StatePtr&)>& next);
  absl::Status CheckLimits(const State* held, const State& next) const;

  // Gives false if `held` no longer is. Null stands for no instance; a new one is used at `now`.
  bool Replace(const std::string& key, const StatePtr& held, StatePtr next, TimePoint now = {});
  size_t EraseIf(const std::function<bool(const std::string& key, const Entry&)>& doomed);

  const InstanceLimits limits_;
  const std::function<absl::Status(size_t)> may_grow_;
  std::vector<Shard> shards_;
  std::atomic<size_t> size_ = 0;
  std::atomic<size_t> bytes_ = 0;
  std::atomic<bool> any_may_expire_ = false;
};

}  // namespace jerboa
