#include "service/state/answer_cache.h"

#include <list>
#include <mutex>
#include <string_view>
#include <unordered_map>

namespace jerboa {

struct AnswerCache::Shard {
  struct Entry {
    std::string key;
    std::shared_ptr<const CachedAnswer> answer;
    std::weak_ptr<const void> source;
    size_t bytes;
  };
  using Entries = std::list<Entry>;

  // Moves an entry to `freed`, which the caller destroys after unlocking.
  void Evict(Entries::iterator entry, Entries& freed) {
    stats.bytes -= entry->bytes;
    --stats.entries;
    by_key.erase(entry->key);
    freed.splice(freed.end(), entries, entry);
  }

  template <class Predicate>
  void EvictIf(Predicate doomed) {
    Entries freed;
    const std::lock_guard lock(mutex);
    for (auto next = entries.begin(); next != entries.end();) {
      const auto entry = next++;
      if (doomed(*entry)) Evict(entry, freed);
    }
  }

  mutable std::mutex mutex;
  Entries entries;  // The most recently used first.
  std::unordered_map<std::string_view, Entries::iterator> by_key;
  CacheStats stats;
};

AnswerCache::AnswerCache(size_t max_bytes, size_t shards)
    : shard_bytes_(max_bytes / shards), shards_(shards) {}

AnswerCache::~AnswerCache() = default;

AnswerCache::Shard& AnswerCache::ShardOf(const std::string& key) {
  return shards_[std::hash<std::string>()(key) % shards_.size()];
}

std::shared_ptr<const CachedAnswer> AnswerCache::Find(const std::string& key) {
  Shard& shard = ShardOf(key);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.by_key.find(key);
  if (found == shard.by_key.end()) {
    ++shard.stats.misses;
    return nullptr;
  }
  ++shard.stats.hits;
  shard.entries.splice(shard.entries.begin(), shard.entries, found->second);
  return found->second->answer;
}

void AnswerCache::Insert(std::string key, CachedAnswer answer, std::weak_ptr<const void> source) {
  constexpr size_t kBookkeepingBytes = 224;  // The nodes of the list and the table, and the answer.
  const size_t bytes = kBookkeepingBytes + key.capacity() + answer.reply.capacity();
  if (bytes > shard_bytes_) return;
  Shard& shard = ShardOf(key);
  Shard::Entries fresh;
  Shard::Entries freed;
  fresh.push_back({std::move(key), std::make_shared<CachedAnswer>(std::move(answer)),
                   std::move(source), bytes});

  const std::lock_guard lock(shard.mutex);
  if (!shard.by_key.emplace(fresh.front().key, fresh.begin()).second) return;
  shard.entries.splice(shard.entries.begin(), fresh);
  shard.stats.bytes += bytes;
  ++shard.stats.entries;
  while (shard.stats.bytes > shard_bytes_) shard.Evict(std::prev(shard.entries.end()), freed);
}

void AnswerCache::Sweep() {
  for (Shard& shard : shards_) {
    shard.EvictIf([](const Shard::Entry& entry) { return entry.source.expired(); });
  }
}

void AnswerCache::Clear() {
  for (Shard& shard : shards_) shard.EvictIf([](const Shard::Entry&) { return true; });
}

CacheStats AnswerCache::Stats() const {
  CacheStats total;
  for (const Shard& shard : shards_) {
    const std::lock_guard lock(shard.mutex);
    total.hits += shard.stats.hits;
    total.misses += shard.stats.misses;
    total.entries += shard.stats.entries;
    total.bytes += shard.stats.bytes;
  }
  return total;
}

}  // namespace jerboa
