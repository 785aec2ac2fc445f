#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "memory/heap.h"

namespace jerboa {

// Dial's queue: values wait in numbered buckets, and those of one bucket come out in the order that
// they went in, so nothing is compared. The few that go far ahead wait in a heap. Reuse one, and it
// stops allocating. Not thread-safe.
class BucketQueue {
 public:
  static constexpr uint64_t kRing = 256;  // The buckets, from the current one on, that are near.
  static constexpr uint64_t kNone = ~uint64_t{0};
  static constexpr size_t kBatch = 32;

  // Empties it, and makes bucket 0 the current one.
  void Clear() {
    for (size_t word = 0; word < filled_.size(); ++word) {
      for (uint64_t& bits = filled_[word]; bits != 0; bits &= bits - 1) {
        ring_[word * 64 + std::countr_zero(bits)].Clear();
      }
    }
    distant_.Clear();
    current_ = 0;
  }

  // A bucket before the current one stands for that.
  void Push(uint64_t bucket, uint32_t value) {
    bucket = std::max(bucket, current_);
    if (IsNear(bucket)) [[likely]] {
      PushNear(bucket, value);
    } else if (!distant_.Push(__uint128_t{bucket} << 32 | value)) {
      throw std::bad_alloc();
    }
  }

  bool IsNear(uint64_t bucket) const { return bucket - current_ < kRing; }

  // For a bucket that IsNear.
  void PushNear(uint64_t bucket, uint32_t value) {
    Bucket& near = ring_[bucket % kRing];
    if (near.size == near.open) [[unlikely]]
      Open(bucket % kRing);
    near.room[near.size++] = value;
  }

  // The lowest bucket that holds anything, or kNone.
  uint64_t Lowest() const {
    for (uint64_t bucket = current_; IsNear(bucket); bucket = (bucket | 63) + 1) {
      const uint64_t ahead = filled_[bucket % kRing / 64] >> bucket % 64;
      if (ahead != 0) return bucket + std::countr_zero(ahead);
    }
    return static_cast<uint64_t>(distant_.Least() >> 32);
  }

  // Makes `lowest`, as Lowest gave it, the current bucket, and empties it: take(batch) gets up to
  // kBatch values at a time, and may push more, to this bucket too. It gives false to abandon the
  // queue, which must then be cleared.
  template <class Take>
  bool Drain(uint64_t lowest, Take take) {
    current_ = lowest;
    while (distant_.Least() != Heap<__uint128_t>::kNone && IsNear(distant_.Least() >> 32)) {
      const __uint128_t key = distant_.Pop();
      PushNear(static_cast<uint64_t>(key >> 32), static_cast<uint32_t>(key));
    }
    for (Bucket& bucket = ring_[current_ % kRing]; bucket.size > 0;) {
      bucket.room.swap(draining_);
      const std::span<const uint32_t> values(draining_.data(), bucket.size);
      bucket.Clear();
      for (size_t done = 0; done < values.size(); done += kBatch) {
        if (!take(values.subspan(done, std::min(kBatch, values.size() - done)))) return false;
      }
    }
    filled_[current_ % kRing / 64] &= ~(uint64_t{1} << current_ % 64);
    return true;
  }

  size_t Bytes() const { return budget_.used; }

 private:
  struct Bucket {
    void Clear() { size = open = 0; }

    std::vector<uint32_t> room;
    uint32_t size = 0;
    uint32_t open = 0;  // Of the room. None until the first push, so that one test serves for both.
  };

  [[gnu::noinline]] void Open(size_t index) {
    Bucket& bucket = ring_[index];
    if (bucket.size == bucket.room.size()) {
      bucket.room.resize(2 * bucket.size + 16);
      budget_.used += (bucket.size + 16) * sizeof(uint32_t);
    }
    bucket.open = bucket.room.size();
    filled_[index / 64] |= uint64_t{1} << index % 64;
  }

  MemoryBudget budget_;  // Only counts.
  std::array<Bucket, kRing> ring_;
  std::vector<uint32_t> draining_;
  std::array<uint64_t, kRing / 64> filled_{};
  Heap<__uint128_t> distant_{budget_};
  uint64_t current_ = 0;
};

}  // namespace jerboa
