#include "service/state/instance_store.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "service/state/quoted.h"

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
  return absl::ResourceExhaustedError(
      absl::StrCat(what, " would be ", amount, ", above the limit of ", limit, " (", flag, ")"));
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

struct InstanceStore::State {
  // Tells a repeated update from another: a hash of its removals, and how many patches it added.
  using UpdateMark = std::pair<size_t, size_t>;

  const PatchSet& patches() const { return world != nullptr ? world->patches() : unmapped; }

  void Place(std::shared_ptr<const World> instance, const ServedMap& map) {
    world = std::move(instance);
    map_serial = map.world->serial();
    unmapped = {};
    bytes = kOwnBytes + std::max(world->Bytes(), patches().Bytes());
  }

  // The same patches on another version of the map, or on none.
  StatePtr MovedTo(const ServedMap* map) const {
    auto moved = std::make_shared<State>(*this);
    if (map != nullptr) {
      moved->Place(map->world->Under(patches()), *map);
    } else {
      moved->world = nullptr;
      moved->map_serial = 0;
      moved->unmapped = patches();
      moved->bytes = kOwnBytes + patches().Bytes();
    }
    return moved;
  }

  static constexpr size_t kOwnBytes = 256;  // This, its entry and a usual key.

  std::shared_ptr<const World> world;  // Null while the map is absent.
  uint64_t map_serial = 0;
  PatchSet unmapped;
  size_t bytes = 0;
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

InstanceStore::InstanceStore(InstanceLimits limits, std::function<absl::Status(size_t)> may_grow)
    : limits_(limits), may_grow_(std::move(may_grow)), shards_(kInstanceShards) {}

InstanceStore::~InstanceStore() = default;

absl::StatusOr<InstanceView> InstanceStore::Find(const ServedMap& map, std::string_view name,
                                                 TimePoint now) {
  const std::string key = KeyOf(map.name, name);
  const StatePtr held = Load(key, now);
  if (held == nullptr) return NoSuchInstance(map.name, name);
  if (held->map_serial == map.world->serial()) return InstanceView{held->world, held->revision};
  const StatePtr moved = held->MovedTo(&map);
  // A batch that pinned the map before a reload must not drag the instance back.
  if (held->map_serial < moved->map_serial) Replace(key, held, moved);
  return InstanceView{moved->world, moved->revision};
}

std::vector<std::string> InstanceStore::NamesOn(std::string_view map, size_t limit) {
  std::vector<std::string> names;
  for (Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    for (const auto& [key, entry] : shard.entries) {
      if (names.size() == limit) break;
      if (MapOf(key) == map) names.push_back(key.substr(map.size() + 1));
    }
  }
  std::ranges::sort(names);
  return names;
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
      if (revision < held->revision || held->patches().size() != patches.size() ||
          !EndsWith(held->patches(), patches)) {
        return OutOfOrder(name, held->revision, revision);
      }
      *next = *held;
    } else {
      JERBOA_ASSIGN_OR_RETURN(auto world, map.world->Change({}, patches));
      next->Place(std::move(world), map);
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
    if (held == nullptr) return NoSuchInstance(map.name, name);
    if (revision == held->revision && held->last_update == mark && EndsWith(held->patches(), add)) {
      return held;
    }
    if (revision == 0 || revision - 1 != held->revision) {
      return OutOfOrder(name, held->revision, revision);
    }
    const StatePtr current = held->map_serial == map.world->serial() ? held : held->MovedTo(&map);
    JERBOA_ASSIGN_OR_RETURN(auto world, current->world->Change(remove, add));
    auto next = std::make_shared<State>(*current);
    next->Place(std::move(world), map);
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

void InstanceStore::Follow(const Snapshot& maps) {
  for (Shard& shard : shards_) {
    std::vector<std::pair<std::string, StatePtr>> behind;
    {
      const std::lock_guard lock(shard.mutex);
      for (const auto& [key, entry] : shard.entries) {
        const ServedMap* map = maps.Find(MapOf(key));
        if (entry.state->map_serial != (map != nullptr ? map->world->serial() : 0)) {
          behind.emplace_back(key, entry.state);
        }
      }
    }
    for (const auto& [key, held] : behind) Replace(key, held, held->MovedTo(maps.Find(MapOf(key))));
  }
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
  if (const size_t patches = next.patches().size(); patches > limits_.max_patches) {
    return PastLimit("its patches", patches, limits_.max_patches, "--max-patches");
  }
  // A change that frees memory is always welcome.
  const size_t before = held != nullptr ? held->bytes : 0;
  if (next.bytes <= before) return absl::OkStatus();
  if (next.bytes > limits_.max_instance_bytes) {
    return PastLimit("its bytes", next.bytes, limits_.max_instance_bytes, "--max-instance-bytes");
  }
  if (const size_t total = bytes_ + next.bytes - before; total > limits_.max_total_bytes) {
    return PastLimit("the bytes of all instances", total, limits_.max_total_bytes,
                     "--instance-memory");
  }
  return may_grow_(next.bytes - before);
}

bool InstanceStore::Replace(const std::string& key, const StatePtr& held, StatePtr next,
                            TimePoint now) {
  Shard& shard = ShardOf(key);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if ((found != shard.entries.end() ? found->second.state : nullptr) != held) return false;
  bytes_ += (next != nullptr ? next->bytes : 0) - (held != nullptr ? held->bytes : 0);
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
      bytes_ -= freed.back()->bytes;
      --size_;
      return true;
    });
  }
  return erased;
}

}  // namespace jerboa
