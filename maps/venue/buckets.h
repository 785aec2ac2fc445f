#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace jerboa::indoor {

// Lists of values, each contiguous, in one array.
template <class T>
class Buckets {
 public:
  Buckets() = default;

  // fill(put) must call put(bucket, value) for every value. It runs twice.
  template <class Fill>
  Buckets(size_t count, Fill fill) : ends_(count + 1) {
    fill([&](size_t bucket, const T&) { ++ends_[bucket + 1]; });
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    values_.resize(ends_.back());
    std::vector<uint32_t> next = ends_;
    fill([&](size_t bucket, const T& value) { values_[next[bucket]++] = value; });
  }

  std::span<const T> operator[](size_t bucket) const {
    return {values_.data() + ends_[bucket], values_.data() + ends_[bucket + 1]};
  }

  size_t Bytes() const { return ends_.size() * sizeof(uint32_t) + values_.size() * sizeof(T); }

 private:
  std::vector<uint32_t> ends_;
  std::vector<T> values_;
};

}  // namespace jerboa::indoor
