#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/checkpoint.h"

// Plain values and arrays of them as bytes, in this machine's order. A class lists its members
// once, in `static void Fields(auto& self, auto& archive)`, for both directions.

namespace jerboa {

class ArchiveWriter {
 public:
  void operator()(const auto&... values) { (Put(values), ...); }

  std::string bytes;

 private:
  template <class T>
  void Put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      Append(&value, sizeof(value));
    } else if constexpr (requires { value.data(); }) {
      static_assert(std::is_trivially_copyable_v<std::remove_pointer_t<decltype(value.data())>>);
      Put(uint64_t{value.size()});
      Append(value.data(), value.size() * sizeof(*value.data()));
    } else {
      T::Fields(value, *this);
    }
  }

  void Append(const void* data, size_t size) {
    Checkpoint(size);
    if (size > 0) bytes.append(static_cast<const char*>(data), size);
  }
};

// It checks only that the bytes last. Once they have not, values are left as they are.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (Take(values), ...); }

  bool ok() const { return ok_; }
  bool finished() const { return ok_ && rest_.empty(); }

 private:
  template <class T>
  void Take(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      Copy(&value, sizeof(value));
    } else if constexpr (requires { typename T::Draft; }) {  // It cannot be written in place.
      typename T::Draft draft;
      Take(draft);
      if (ok_) value = T(std::move(draft));
    } else if constexpr (requires { value.data(); }) {
      uint64_t size = 0;
      Take(size);
      ok_ = ok_ && size <= rest_.size() / sizeof(*value.data());
      if (!ok_) return;
      Checkpoint(size * sizeof(*value.data()));
      value = T(size);
      Copy(value.data(), size * sizeof(*value.data()));
    } else {
      T::Fields(value, *this);
    }
  }

  void Copy(void* data, size_t size) {
    ok_ = ok_ && size <= rest_.size();
    if (!ok_ || size == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace jerboa
