#include "service/state/instance_store.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "service/state/quoted.h"
#include "solvers/world/route/route_memo.h"

namespace jerboa {
namespace {

constexpr size_t kInstanceShards = 64;
constexpr size_t kMaxInstanceNameBytes = 256;

// No map's name holds a NUL, so the first one in a key ends it.
std::string KeyOf(std::string_view map, std::string_view name) {
  std::string key;
  key.reserve(map.size() + 1 + name.size());
  return std::move(key.append(map).append(1, '\0').append(name));
}

std::string_view MapOf(std::string_view key) { return key.substr(0, key.find('\0')); }

absl::Status NoSuchInstance(std::string_view map, std::string_view name) {
  return absl::NotFoundError(
      absl::StrCat("no instance named ", Quoted(name), " of the map ", Quoted(map)));
}

absl::Status OutOfOrder(std::string_view name, uint64_t held, uint64_t sent) {
  const char* problem = sent == held  ? " was already sent with other content"
                        : sent < held ? " is stale"
                                      : " skips ahead";
  return absl::FailedPreconditionError(absl::StrCat("instance ", Quoted(name), " is at revision ",
                                                    held, "; revision ", sent, problem));
}

absl::Status PastLimit(const char* what, size_t amount, size_t limit, const char* flag) {
  return absl::ResourceExhaustedError(absl::StrCat(
      what, " would be at least ", amount, ", above the limit of ", limit, " (", flag, ")"));
}

// Whether the topmost patches of `set` are `patches`.
bool EndsWith(const PatchSet& set, const std::vector<Patch>& patches) {
  if (set.size() < patches.size()) return false;
  const size_t below = set.size() - patches.size();
  size_t i = 0;
  bool same = true;
  set.ForEach([&](const PatchSet::Entry& patch) {
    same = same && (i < below || *patch == patches[i - below]);
    ++i;
  });
  return same;
}

}  // namespace

// A map's ticket.
struct InstanceStore::Version {
  WorldPtr map;
};

struct InstanceStore::State {
  // Tells a repeated update from another: a hash of its removals, and how many patches it added.
  using UpdateMark = std::pair<size_t, size_t>;

  struct Placement {
    std::weak_ptr<const Version> version;
    uint64_t map_serial = 0;
    WorldPtr world;
    size_t bytes = 0;
  };

  // Null if it does not lie on that version.
  WorldPtr On(const World& map) const {
    const auto found = std::ranges::find(placements, map.serial(), &Placement::map_serial);
    return found != placements.end() ? found->world : nullptr;
  }

  void Place(const std::shared_ptr<const Version>& version, WorldPtr world) {
    const size_t held = world->Bytes();
    placements.push_back({version, version->map->serial(), std::move(world), held});
  }

  // The limits are for what stays, so only the largest of the versions counts.
  size_t Bytes() const {
    size_t most = patches.Bytes();
    for (const Placement& placement : placements) most = std::max(most, placement.bytes);
    return kOwnBytes + most;
  }

  InstanceFacts Facts(const std::string& key) const {
    const std::string map(MapOf(key));
    return {map, key.substr(map.size() + 1), revision, idle_seconds, Bytes(), patches};
  }

  static constexpr size_t kOwnBytes = 320;  // This, its entry and a usual key.

  PatchSet patches;
  std::vector<Placement> placements;
  uint64_t revision = 0;
  std::optional<UpdateMark> last_update;
  double idle_seconds = 0;
};

struct InstanceStore::Entry {
  StatePtr state;
  TimePoint used;
};

struct InstanceStore::Shard {
  std::mutex mutex;
  std::unordered_map<std::string, Entry> entries;
};

InstanceStore::InstanceStore(InstanceLimits limits, std::function<absl::Status(size_t)> may_grow,
                             Mend mend)
    : limits_(limits),
      may_grow_(std::move(may_grow)),
      mend_(std::move(mend)),
      shards_(kInstanceShards) {}

InstanceStore::~InstanceStore() = default;

absl::StatusOr<std::shared_ptr<const void>> InstanceStore::Admit(const ServedMap& map) {
  Sweep();
  auto version = std::make_shared<const Version>(Version{map.world});
  {
    const std::lock_guard lock(versions_mutex_);
    versions_.emplace(map.name, version);
  }
  // Those that are made from now on lie on it from the start.
  const auto on_map = [&](const std::string& key, const State&) { return MapOf(key) == map.name; };
  for (auto& [key, held] : Select(on_map)) {
    absl::Status laid = Lay(key, std::move(held), version);
    if (laid.ok()) continue;
    if (!absl::IsResourceExhausted(laid)) return laid;
    return ShortOfMemoryError(
        absl::StrCat("no room for the instance ", Quoted(key.substr(map.name.size() + 1)),
                     " on the new version of ", Quoted(map.name), ": ", laid.message()));
  }
  return version;
}

absl::Status InstanceStore::Lay(const std::string& key, StatePtr held,
                                const std::shared_ptr<const Version>& version) {
  // After a change comes between, only that change is painted.
  for (WorldPtr world = version->map; held != nullptr && held->On(*version->map) == nullptr;
       held = Load(key, {})) {
    Checkpoint();
    JERBOA_ASSIGN_OR_RETURN(world,
                            WithinLimits(held.get(), [&] { return world->Under(held->patches); }));
    auto next = std::make_shared<State>(*held);
    next->Place(version, world);
    JERBOA_RETURN_IF_ERROR(CheckLimits(held.get(), *next));
    Replace(key, held, std::move(next));
  }
  return absl::OkStatus();
}

void InstanceStore::Sweep() {
  {
    const std::lock_guard lock(versions_mutex_);
    const auto is_gone = [](const auto& version) { return version.second.expired(); };
    if (std::erase_if(versions_, is_gone) == 0) return;
  }
  const auto is_stale = [](const State::Placement& each) { return each.version.expired(); };
  const auto has_stale = [&](const std::string&, const State& state) {
    return std::ranges::any_of(state.placements, is_stale);
  };
  for (auto& [key, held] : Select(has_stale)) {
    for (; held != nullptr && has_stale(key, *held); held = Load(key, {})) {
      auto next = std::make_shared<State>(*held);
      std::erase_if(next->placements, is_stale);
      Replace(key, held, std::move(next));
    }
  }
}

absl::StatusOr<InstanceView> InstanceStore::Find(const ServedMap& map, std::string_view name,
                                                 TimePoint now) {
  const StatePtr held = Load(KeyOf(map.name, name), now);
  WorldPtr world = held != nullptr ? held->On(*map.world) : nullptr;
  if (world == nullptr) return NoSuchInstance(map.name, name);
  return InstanceView{std::move(world), held->revision};
}

absl::StatusOr<InstanceFacts> InstanceStore::Describe(std::string_view map, std::string_view name) {
  const std::string key = KeyOf(map, name);
  const StatePtr held = Load(key, {});
  if (held == nullptr) return NoSuchInstance(map, name);
  return held->Facts(key);
}

std::vector<InstanceFacts> InstanceStore::List(
    std::string_view map, size_t limit, std::pair<std::string_view, std::string_view> after) {
  const std::string floor = KeyOf(after.first, after.second);
  std::map<std::string, StatePtr> first;
  for (Shard& shard : shards_) {
    Checkpoint();
    const std::lock_guard lock(shard.mutex);
    for (const auto& [key, entry] : shard.entries) {
      if (key <= floor || (!map.empty() && MapOf(key) != map)) continue;
      if (first.size() < limit || (limit > 0 && key < first.rbegin()->first))
        first.emplace(key, entry.state);
      if (first.size() > limit) first.erase(std::prev(first.end()));
    }
  }
  std::vector<InstanceFacts> found;
  found.reserve(first.size());
  for (const auto& [key, state] : first) found.push_back(state->Facts(key));
  return found;
}

absl::Status InstanceStore::Set(const ServedMap& map, std::string_view name, uint64_t revision,
                                const std::vector<Patch>& patches, double idle_seconds,
                                TimePoint now) {
  if (name.empty() || name.size() > kMaxInstanceNameBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("an instance's name must have 1 to ", kMaxInstanceNameBytes, " bytes"));
  }
  if (!std::isfinite(idle_seconds) || idle_seconds < 0) {
    return absl::InvalidArgumentError("idle_seconds must be finite and not negative");
  }
  if (patches.size() > limits_.max_patches) {
    return PastLimit("its patches", patches.size(), limits_.max_patches, "--max-patches");
  }
  if (idle_seconds > 0) any_may_expire_ = true;
  return Change(KeyOf(map.name, name), now, [&](const StatePtr& held) -> absl::StatusOr<StatePtr> {
    auto next = std::make_shared<State>();
    if (held != nullptr && revision <= held->revision) {
      if (revision < held->revision || held->patches.size() != patches.size() ||
          !EndsWith(held->patches, patches)) {
        return OutOfOrder(name, held->revision, revision);
      }
      *next = *held;
    } else {
      JERBOA_ASSIGN_OR_RETURN(const WorldPtr world, WithinLimits(held.get(), [&] {
                                return map.world->Change({}, patches);
                              }));
      JERBOA_ASSIGN_OR_RETURN(next, Spread(held.get(), map, world));
      next->last_update.reset();
    }
    next->revision = revision;
    next->idle_seconds = idle_seconds;
    return next;
  });
}

absl::Status InstanceStore::Update(const ServedMap& map, std::string_view name, uint64_t revision,
                                   const std::vector<std::string>& remove,
                                   const std::vector<Patch>& add, TimePoint now) {
  const State::UpdateMark mark(absl::Hash<std::vector<std::string>>()(remove), add.size());
  return Change(KeyOf(map.name, name), now, [&](const StatePtr& held) -> absl::StatusOr<StatePtr> {
    const WorldPtr current = held != nullptr ? held->On(*map.world) : nullptr;
    if (current == nullptr) return NoSuchInstance(map.name, name);
    if (revision == held->revision && held->last_update == mark && EndsWith(held->patches, add)) {
      return held;
    }
    if (revision == 0 || revision - 1 != held->revision) {
      return OutOfOrder(name, held->revision, revision);
    }
    JERBOA_ASSIGN_OR_RETURN(const WorldPtr world,
                            WithinLimits(held.get(), [&] { return current->Change(remove, add); }));
    JERBOA_ASSIGN_OR_RETURN(auto next, Spread(held.get(), map, world));
    next->revision = revision;
    next->last_update = mark;
    return next;
  });
}

absl::Status InstanceStore::Delete(std::string_view map, std::string_view name) {
  const std::string key = KeyOf(map, name);
  if (MapOf(key) != map) return NoSuchInstance(map, name);
  return Change(key, {}, [&](const StatePtr& held) -> absl::StatusOr<StatePtr> {
    if (held == nullptr) return NoSuchInstance(map, name);
    return StatePtr();
  });
}

void InstanceStore::DeleteAllOf(std::string_view map) {
  EraseIf([&](const std::string& key, const Entry&) { return MapOf(key) == map; });
}

size_t InstanceStore::Expire(TimePoint now) {
  if (!any_may_expire_) return 0;
  return EraseIf([&](const std::string&, const Entry& entry) {
    const double limit = entry.state->idle_seconds;
    return limit > 0 && std::chrono::duration<double>(now - entry.used).count() > limit;
  });
}

InstanceStore::Shard& InstanceStore::ShardOf(const std::string& key) {
  return shards_[std::hash<std::string>()(key) % kInstanceShards];
}

InstanceStore::StatePtr InstanceStore::Load(const std::string& key, TimePoint now) {
  Shard& shard = ShardOf(key);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if (found == shard.entries.end()) return nullptr;
  found->second.used = std::max(found->second.used, now);
  return found->second.state;
}

std::vector<std::pair<std::string, InstanceStore::StatePtr>> InstanceStore::Select(
    absl::FunctionRef<bool(const std::string&, const State&)> wanted) {
  std::vector<std::pair<std::string, StatePtr>> selected;
  for (Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    for (const auto& [key, entry] : shard.entries) {
      if (wanted(key, *entry.state)) selected.emplace_back(key, entry.state);
    }
  }
  return selected;
}

InstanceStore::Versions InstanceStore::VersionsOf(std::string_view map) const {
  Versions versions;
  const std::lock_guard lock(versions_mutex_);
  for (auto [each, end] = versions_.equal_range(map); each != end; ++each) {
    if (auto version = each->second.lock()) versions.push_back(std::move(version));
  }
  return versions;
}

absl::StatusOr<InstanceStore::WorldPtr> InstanceStore::WithinLimits(
    const State* held, absl::FunctionRef<absl::StatusOr<WorldPtr>()> paint) const {
  const size_t before = held != nullptr ? held->Bytes() : 0;
  size_t taken = 0;  // The result will hold at least this.
  return Supervised(
      [&](size_t bytes) {
        return bytes > 0 ? CheckBytes(before, taken += bytes) : absl::OkStatus();
      },
      paint);
}

absl::StatusOr<std::shared_ptr<InstanceStore::State>> InstanceStore::Spread(
    const State* held, const ServedMap& map, const WorldPtr& changed) const {
  auto next = std::make_shared<State>(held != nullptr ? *held : State());
  next->patches = changed->patches();
  next->placements.clear();
  for (const auto& version : VersionsOf(map.name)) {
    if (version->map == map.world) {
      next->Place(version, changed);
    } else if (const WorldPtr before = held != nullptr ? held->On(*version->map) : version->map) {
      // Where an old instance does not lie yet, Admit is still to come to it.
      JERBOA_ASSIGN_OR_RETURN(WorldPtr world,
                              WithinLimits(held, [&] { return before->Under(next->patches); }));
      next->Place(version, std::move(world));
    }
  }
  return next;
}

absl::Status InstanceStore::Change(
    const std::string& key, TimePoint now,
    const std::function<absl::StatusOr<StatePtr>(const StatePtr&)>& next) {
  while (true) {
    const StatePtr held = Load(key, now);
    JERBOA_ASSIGN_OR_RETURN(StatePtr changed, next(held));
    if (changed != nullptr) JERBOA_RETURN_IF_ERROR(CheckLimits(held.get(), *changed));
    if (Replace(key, held, std::move(changed), now)) return absl::OkStatus();
  }
}

absl::Status InstanceStore::CheckLimits(const State* held, const State& next) const {
  if (held == nullptr && size_ >= limits_.max_instances) {
    return PastLimit("instances", size_ + 1, limits_.max_instances, "--max-instances");
  }
  if (const size_t patches = next.patches.size(); patches > limits_.max_patches) {
    return PastLimit("its patches", patches, limits_.max_patches, "--max-patches");
  }
  const size_t before = held != nullptr ? held->Bytes() : 0;
  JERBOA_RETURN_IF_ERROR(CheckBytes(before, next.Bytes()));
  return next.Bytes() > before ? may_grow_(next.Bytes() - before) : absl::OkStatus();
}

absl::Status InstanceStore::CheckBytes(size_t before, size_t after) const {
  // A change that frees memory is always welcome.
  if (after <= before) return absl::OkStatus();
  if (after > limits_.max_instance_bytes) {
    return PastLimit("its bytes", after, limits_.max_instance_bytes, "--max-instance-bytes");
  }
  if (const size_t total = bytes_ + after - before; total > limits_.max_total_bytes) {
    return PastLimit("the bytes of all instances", total, limits_.max_total_bytes,
                     "--instance-memory");
  }
  return absl::OkStatus();
}

void InstanceStore::HandOverRoutes(const State& held, const State& next) const {
  const auto crossed = std::ranges::find_if(
      held.placements, [](const State::Placement& each) { return each.world->has_route_memo(); });
  if (crossed == held.placements.end()) return;
  for (const State::Placement& placement : next.placements) {
    if (std::ranges::count(held.placements, placement.world, &State::Placement::world) > 0)
      continue;
    InheritRoutes(*crossed->world, *placement.world);
    mend_(placement.world);
  }
}

bool InstanceStore::Replace(const std::string& key, const StatePtr& held, StatePtr next,
                            TimePoint now) {
  if (held != nullptr && next != nullptr) HandOverRoutes(*held, *next);
  Shard& shard = ShardOf(key);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if ((found != shard.entries.end() ? found->second.state : nullptr) != held) return false;
  if (held == nullptr) {
    // One that was admitted meanwhile may have passed this shard already.
    const std::lock_guard versions_lock(versions_mutex_);
    for (auto [each, end] = versions_.equal_range(MapOf(key)); each != end; ++each) {
      const auto is_it = [&](const State::Placement& placement) {
        return !placement.version.owner_before(each->second) &&
               !each->second.owner_before(placement.version);
      };
      if (!each->second.expired() && std::ranges::none_of(next->placements, is_it)) return false;
    }
  }
  bytes_ += (next != nullptr ? next->Bytes() : 0) - (held != nullptr ? held->Bytes() : 0);
  if (held == nullptr) {
    shard.entries.emplace(key, Entry{std::move(next), now});
    ++size_;
  } else if (next == nullptr) {
    shard.entries.erase(found);
    --size_;
  } else {
    found->second.state = std::move(next);
  }
  return true;
}

size_t InstanceStore::EraseIf(const std::function<bool(const std::string&, const Entry&)>& doomed) {
  size_t erased = 0;
  for (Shard& shard : shards_) {
    std::vector<StatePtr> freed;  // After the lock is released.
    const std::lock_guard lock(shard.mutex);
    erased += std::erase_if(shard.entries, [&](const auto& item) {
      if (!doomed(item.first, item.second)) return false;
      freed.push_back(item.second.state);
      bytes_ -= freed.back()->Bytes();
      --size_;
      return true;
    });
  }
  return erased;
}

}  // namespace jerboa
