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
        ring_[word * 64 + std::countr_zero(bits)].size = 0;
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

  void PushNear(uint64_t bucket, uint32_t value) {
    Bucket& near = ring_[bucket % kRing];
    if (near.size == near.room.size()) [[unlikely]]
      Grow(near);
    near.room[near.size++] = value;
    filled_[bucket % kRing / 64] |= uint64_t{1} << bucket % 64;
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
    Bucket& bucket = ring_[current_ % kRing];
    std::array<uint32_t, kBatch> batch;
    for (size_t done = 0; done < bucket.size;) {
      const size_t count = std::min(bucket.size - done, kBatch);
      // A whole batch is copied, as a copy of a fixed size has no branch.
      std::copy_n(&bucket.room[done / kBatch * kBatch], kBatch, batch.begin());
      const size_t first = done % kBatch;
      const size_t end = std::min(first + count, kBatch);
      if (!take(std::span<const uint32_t>(&batch[first], end - first))) return false;
      done += end - first;
    }
    bucket.size = 0;
    filled_[current_ % kRing / 64] &= ~(uint64_t{1} << current_ % 64);
    return true;
  }

  size_t Bytes() const { return budget_.used; }

 private:
  struct Bucket {
    std::vector<uint32_t> room;  // A multiple of kBatch.
    size_t size = 0;
  };

  [[gnu::noinline]] void Grow(Bucket& bucket) {
    const size_t more = std::max(bucket.size, kBatch);
    bucket.room.resize(bucket.size + more);
    budget_.used += more * sizeof(uint32_t);
  }

  MemoryBudget budget_;  // Only counts.
  std::array<Bucket, kRing> ring_;
  std::array<uint64_t, kRing / 64> filled_{};
  Heap<__uint128_t> distant_{budget_};
  uint64_t current_ = 0;
};

}  // namespace jerboa
