#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace jerboa {

// Dial's queue, for Dijkstra searches that precompute tables. If no edge is shorter than a bucket
// is wide, everything in the lowest bucket is final at once: nothing is compared, and the caller
// can prefetch for the entries ahead. Not thread-safe.
class BucketQueue {
 public:
  // No push may go more than `reach` buckets beyond the one last popped.
  explicit BucketQueue(size_t reach)
      : buckets_(std::bit_ceil(reach + 128)), filled_(buckets_.size() / 64) {}

  // Starts over with `value` in bucket 0. The queue must be empty.
  void Start(uint32_t value) {
    bucket_ = 0;
    Push(0, value);
  }

  void Push(size_t bucket, uint32_t value) {
    const size_t at = bucket & (buckets_.size() - 1);
    buckets_[at].push_back(value);
    filled_[at / 64] |= uint64_t{1} << at % 64;
    ++size_;
  }

  // Removes the lowest bucket's values, which stay valid until the next Pop. Empty at the end.
  std::span<const uint32_t> Pop() {
    popped_.clear();
    if (size_ == 0) return {};
    const auto ahead = [&] { return filled_[bucket_ / 64 & (filled_.size() - 1)] >> bucket_ % 64; };
    while (ahead() == 0) bucket_ = (bucket_ | 63) + 1;
    bucket_ += std::countr_zero(ahead());
    const size_t at = bucket_ & (buckets_.size() - 1);
    filled_[at / 64] &= ~(uint64_t{1} << at % 64);
    popped_.swap(buckets_[at]);
    size_ -= popped_.size();
    return popped_;
  }

  // The bucket last popped.
  size_t bucket() const { return bucket_; }

 private:
  std::vector<std::vector<uint32_t>> buckets_;  // A ring.
  std::vector<uint64_t> filled_;
  std::vector<uint32_t> popped_;
  size_t bucket_ = 0;
  size_t size_ = 0;
};

}  // namespace jerboa
