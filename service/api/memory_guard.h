#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <utility>

#include "absl/status/status.h"
#include "base/checkpoint.h"

namespace jerboa {

// Keeps loads, index builds and changes to instances from taking the process past its limit of
// memory. Any thread may call any method.
class MemoryGuard {
 public:
  // `relieve` frees what can be done without. It is called before anything is refused.
  MemoryGuard(size_t limit, std::function<void()> relieve)
      : limit_(limit), relieve_(std::move(relieve)) {}

  // Runs `work`, and ends it with RESOURCE_EXHAUSTED at a checkpoint if what it has taken and is
  // about to take does not fit, beside what other such work is about to.
  template <class Work>
  auto Run(Work work) {
    Job job(*this);
    return Supervised([&](size_t bytes) { return job.Ask(bytes); }, work);
  }

  // RESOURCE_EXHAUSTED if `bytes` more would not fit. A small amount may pass the limit by a
  // little, so that a load which runs into it costs nobody a door.
  absl::Status MayGrow(size_t bytes);

  // From now on `listener` is told how many bytes are left, whenever that is reckoned.
  void OnRoom(std::function<void(size_t)> listener);

  // Brings its figure up to date, and gives whether that is past the limit.
  bool Measure();

 private:
  class Job {
   public:
    explicit Job(MemoryGuard& guard);
    Job(const Job&) = delete;
    ~Job();
    absl::Status Ask(size_t bytes);

   private:
    void Report();

    MemoryGuard& guard_;
    size_t reported_;      // Of all that its thread has allocated.
    size_t promised_ = 0;  // What it said that it would take, and has not yet.
  };

  absl::Status Fit(size_t bytes, size_t limit);
  absl::Status Promise(size_t bytes);
  void TellRoom();

  const size_t limit_;
  const std::function<void()> relieve_;
  // The last measurement and all that was allocated since, as freed pages may still be held.
  std::atomic<size_t> estimate_ = 0;
  std::atomic<size_t> promised_ = 0;  // By all jobs.
  std::mutex listener_mutex_;
  std::function<void(size_t)> listener_;
};

}  // namespace jerboa
