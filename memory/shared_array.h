#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "base/checkpoint.h"
#include "memory/large_array.h"

namespace jerboa {

// An immutable table, which the process holds once however many are made with the same values.
// Games repeat their ground under many names, as arenas and channels, and a reload often keeps it.
// Any thread may make one, and passes checkpoints meanwhile.
template <class T>
class SharedArray {
  static_assert(std::has_unique_object_representations_v<T>, "values are compared as bytes");

 public:
  using Draft = LargeArray<T>;

  SharedArray() = default;

  // Every value must have been set.
  explicit SharedArray(Draft draft)
      : held_(Share(std::move(draft))), values_(held_->data(), held_->size()) {}

  explicit SharedArray(std::span<const T> values) : SharedArray(CopyOf(values)) {}

  const T& operator[](size_t index) const { return values_[index]; }
  const T* data() const { return values_.data(); }
  size_t size() const { return values_.size(); }

  // In full, as any of its holders may turn out to be the last.
  size_t Bytes() const { return values_.size_bytes(); }

 private:
  static constexpr size_t kStep = size_t{1} << 20;

  struct Registry {
    std::mutex mutex;
    std::unordered_map<size_t, std::weak_ptr<const Draft>> by_hash;
  };
  static Registry& registry() {
    static auto* const lasting = new Registry;  // A static World may outlive any other static.
    return *lasting;
  }

  static Draft CopyOf(std::span<const T> values) {
    Draft draft(values.size());
    std::ranges::copy(values, draft.data());
    return draft;
  }

  static std::string_view StepOf(const Draft& draft, size_t first) {
    if (first > 0) Checkpoint();
    return {reinterpret_cast<const char*>(draft.data()) + first,
            std::min(kStep, draft.Bytes() - first)};
  }

  static std::shared_ptr<const Draft> Share(Draft draft) {
    size_t hash = 0;
    for (size_t i = 0; i < draft.Bytes(); i += kStep)
      hash = hash * 31 + std::hash<std::string_view>()(StepOf(draft, i));
    const auto forget = [hash](const Draft* gone) {
      delete gone;
      const std::lock_guard lock(registry().mutex);
      if (registry().by_hash[hash].expired()) registry().by_hash.erase(hash);
    };
    std::shared_ptr<const Draft> own(new Draft(std::move(draft)), forget);
    std::shared_ptr<const Draft> known;
    {
      const std::lock_guard lock(registry().mutex);
      known = registry().by_hash[hash].lock();
      if (known == nullptr) registry().by_hash[hash] = own;
    }
    bool same = known != nullptr && known->size() == own->size();
    for (size_t i = 0; same && i < own->Bytes(); i += kStep)
      same = StepOf(*known, i) == StepOf(*own, i);
    return same ? known : own;
  }

  std::shared_ptr<const Draft> held_;
  std::span<const T> values_;
};

}  // namespace jerboa
