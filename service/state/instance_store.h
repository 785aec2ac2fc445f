#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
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

// What is held of an instance, on whichever version of its map.
struct InstanceFacts {
  std::string map;
  std::string name;
  uint64_t revision = 0;
  double idle_seconds = 0;
  size_t bytes = 0;
  PatchSet patches;
};

// The instances of all maps, with the rules for their revisions. Any thread may call any method,
// and a query never waits for a change.
//
// An instance is kept ready on every version of its map that a query may meet: the one that is
// served, one that is about to be, and old ones that a batch still holds. So no query paints one.
class InstanceStore {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  // `may_grow` is asked before the store takes more bytes, and may refuse with its reason. `mend`
  // is
  // given each new world that follows one which routes have crossed, and must not wait.
  using Mend = std::function<void(const std::shared_ptr<const World>&)>;
  explicit InstanceStore(
      InstanceLimits limits,
      std::function<absl::Status(size_t bytes)> may_grow = [](size_t) { return absl::OkStatus(); },
      Mend mend = [](const auto&) {});
  ~InstanceStore();

  // Lays the map's instances on a new version of it, or refuses one on which they would pass the
  // limits. They are kept there for as long as the result lives. Each ServedMap that the calls
  // below are given must have been admitted, and its ticket must be alive.
  absl::StatusOr<std::shared_ptr<const void>> Admit(const ServedMap& map);

  // Lets go of the versions whose tickets are gone. An instance of a map that is absent keeps its
  // patches for the map's return.
  void Sweep();

  // The instance on exactly this version of its map, or NOT_FOUND. This counts as a use at
  // `now`, unless there was a later one.
  absl::StatusOr<InstanceView> Find(const ServedMap& map, std::string_view name, TimePoint now);

  // Neither of these counts as a use. This gives NOT_FOUND for an unknown instance.
  absl::StatusOr<InstanceFacts> Describe(std::string_view map, std::string_view name);

  // The first `limit` instances of a map, or of all if that is empty, that sort after `after`: a
  // map's name and an instance's. It looks at every instance, and passes checkpoints.
  std::vector<InstanceFacts> List(std::string_view map, size_t limit,
                                  std::pair<std::string_view, std::string_view> after = {});

  // A change is whole or has no effect. Repeating the last one succeeds, and one out of order is
  // FAILED_PRECONDITION. An instance with `idle_seconds` above 0 expires after that long unused.
  absl::Status Set(const ServedMap& map, std::string_view name, uint64_t revision,
                   const std::vector<Patch>& patches, double idle_seconds, TimePoint now);
  absl::Status Update(const ServedMap& map, std::string_view name, uint64_t revision,
                      const std::vector<std::string>& remove, const std::vector<Patch>& add,
                      TimePoint now);
  absl::Status Delete(std::string_view map, std::string_view name);
  void DeleteAllOf(std::string_view map);

  // Deletes the instances that have been idle too long, and gives their number.
  size_t Expire(TimePoint now);

  size_t size() const { return size_; }
  size_t Bytes() const { return bytes_; }

 private:
  struct State;
  struct Entry;
  struct Shard;
  struct Version;
  using Versions = std::vector<std::shared_ptr<const Version>>;
  using WorldPtr = std::shared_ptr<const World>;
  using StatePtr = std::shared_ptr<const State>;

  Shard& ShardOf(const std::string& key);
  StatePtr Load(const std::string& key, TimePoint now);

  // The states that `wanted` takes, with their keys.
  std::vector<std::pair<std::string, StatePtr>> Select(
      absl::FunctionRef<bool(const std::string& key, const State&)> wanted);
  Versions VersionsOf(std::string_view map) const;

  // Replaces the state held with what `next` makes of it, which may be itself. `next` runs with no
  // lock held, gets null for an unknown instance, and runs again if another change came between.
  absl::Status Change(const std::string& key, TimePoint now,
                      const std::function<absl::StatusOr<StatePtr>(const StatePtr&)>& next);
  // Gives what `paint` does, unless that comes to take more memory than an instance may.
  absl::StatusOr<WorldPtr> WithinLimits(const State* held,
                                        absl::FunctionRef<absl::StatusOr<WorldPtr>()> paint) const;
  // `held` with the patches of `changed`, which lies on `map`, on each version that needs it.
  absl::StatusOr<std::shared_ptr<State>> Spread(const State* held, const ServedMap& map,
                                                const WorldPtr& changed) const;
  absl::Status Lay(const std::string& key, StatePtr held,
                   const std::shared_ptr<const Version>& version);
  absl::Status CheckBytes(size_t before, size_t after) const;
  absl::Status CheckLimits(const State* held, const State& next) const;

  // Before `next` is made known.
  void HandOverRoutes(const State& held, const State& next) const;

  // Gives false if `held` no longer is, or if a new instance misses a version. Null stands for no
  // instance; a new one is used at `now`.
  bool Replace(const std::string& key, const StatePtr& held, StatePtr next, TimePoint now = {});
  size_t EraseIf(const std::function<bool(const std::string& key, const Entry&)>& doomed);

  const InstanceLimits limits_;
  const std::function<absl::Status(size_t)> may_grow_;
  const Mend mend_;
  std::vector<Shard> shards_;
  mutable std::mutex versions_mutex_;  // May be taken while a shard's is held.
  std::multimap<std::string, std::weak_ptr<const Version>, std::less<>> versions_;  // By map.
  std::atomic<size_t> size_ = 0;
  std::atomic<size_t> bytes_ = 0;
  std::atomic<bool> any_may_expire_ = false;
};

}  // namespace jerboa
