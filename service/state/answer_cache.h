#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace jerboa {

struct CachedAnswer {
  std::string reply;
  int outcome = 0;
};

struct CacheStats {
  uint64_t hits = 0;
  uint64_t misses = 0;
  size_t entries = 0;
  size_t bytes = 0;
};

// Recent answers within a budget of bytes; the least recently used go first. A key must hold all
// that its answer depends on, so nothing is ever invalidated. Any thread may call any method.
class AnswerCache {
 public:
  // The budget is split evenly among `shards` locks, and an answer must fit one share.
  AnswerCache(size_t max_bytes, size_t shards);
  ~AnswerCache();

  bool enabled() const { return shard_bytes_ > 0; }

  // Null on a miss.
  std::shared_ptr<const CachedAnswer> Find(const std::string& key);

  // `source` is what the answer was worked out from. Once it is gone the key cannot come again.
  void Insert(std::string key, CachedAnswer answer, std::weak_ptr<const void> source);

  // Frees the answers whose source is gone.
  void Sweep();

  void Clear();
  CacheStats Stats() const;

 private:
  struct Shard;

  Shard& ShardOf(const std::string& key);

  const size_t shard_bytes_;
  std::vector<Shard> shards_;
};

}  // namespace jerboa
