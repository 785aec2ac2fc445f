#pragma once

#include <atomic>
#include <cstddef>

namespace jerboa {

// A number of bytes that calls borrow from. Any thread may use it, and its leases.
class ByteBudget {
 public:
  // What one call has borrowed, until it is destroyed. It must not outlive the budget.
  class Lease {
   public:
    ~Lease() {
      if (budget_ != nullptr) budget_->used_ -= bytes_;
    }

    void Open(ByteBudget& budget) { budget_ = &budget; }

    // Gives false, and takes nothing, if the budget does not have that many left.
    bool Take(size_t bytes) {
      if (budget_->used_.fetch_add(bytes) + bytes > budget_->limit_ && bytes > 0) {
        budget_->used_ -= bytes;
        return false;
      }
      bytes_ += bytes;
      return true;
    }

    size_t bytes() const { return bytes_; }

   private:
    ByteBudget* budget_ = nullptr;
    std::atomic<size_t> bytes_ = 0;
  };

  explicit ByteBudget(size_t limit) : limit_(limit) {}

  size_t used() const { return used_; }

 private:
  const size_t limit_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace jerboa
