#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace jerboa {

// What building an index may take.
struct IndexBudget {
  size_t max_bytes = size_t{1} << 30;
  // Asked every few milliseconds; true abandons the build.
  std::function<bool()> should_stop = [] { return false; };
};

// All the memory that queries write to. It belongs to one thread at a time and serves every map.
// Once warm it allocates nothing.
class Workspace {
 public:
  // Fits a Dijkstra over a whole 2048x2048 map.
  static constexpr size_t kDefaultMaxBytes = size_t{256} << 20;

  // One solver's scratch memory.
  class Part {
   public:
    virtual ~Part() = default;
    virtual size_t Bytes() const = 0;
  };

  // A search that would need more than `max_bytes` ends with Outcome::kLimitReached.
  explicit Workspace(size_t max_bytes = kDefaultMaxBytes) : max_bytes_(max_bytes) {}

  // This workspace's T, which derives from Part and is made on first use. Valid until Shrink.
  template <class T>
  T& Get() {
    static const size_t slot = NewSlot();
    if (slot >= parts_.size() || parts_[slot] == nullptr) [[unlikely]] {
      Put(slot, std::make_unique<T>());
    }
    return static_cast<T&>(*parts_[slot]);
  }

  size_t Bytes() const;
  size_t max_bytes() const { return max_bytes_; }

  // Frees the largest parts until at most `keep_bytes` are held. Not during a query.
  void Shrink(size_t keep_bytes);

  // A running query asks `should_stop` a few times a millisecond, and on true ends with CANCELLED.
  // The function may itself answer other queries, in another workspace.
  void set_should_stop(std::function<bool()> should_stop) { should_stop_ = std::move(should_stop); }
  bool ShouldStop() const { return should_stop_ && should_stop_(); }

 private:
  static size_t NewSlot();
  void Put(size_t slot, std::unique_ptr<Part> part);

  std::vector<std::unique_ptr<Part>> parts_;
  size_t max_bytes_;
  std::function<bool()> should_stop_;
};

}  // namespace jerboa
