#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <ctime>

namespace jerboa {

// Processor time that this thread has used. By the wall clock, short work looks long whenever the
// system gives its core to another thread.
inline std::chrono::nanoseconds ThreadTime() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

// From now on this thread gets about a quarter of a core that another thread wants too.
inline void RunInBackground() {
  const auto self = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + 5);
}

// Work that should be quick counts as long after this, even if it only waited for a turn.
inline constexpr std::chrono::milliseconds kLongestQuickWait(500);

// A share of processor time for this thread, from now. It lapses after `lasts` by the wall clock.
class TimeAllowance {
 public:
  explicit TimeAllowance(std::chrono::nanoseconds allowed,
                         std::chrono::nanoseconds lasts = std::chrono::nanoseconds::max())
      : allowed_(allowed), lasts_(lasts) {}

  // Cheap to ask often.
  bool IsSpent() const {
    const auto passed = std::chrono::steady_clock::now() - began_;
    return passed >= allowed_ && (passed >= lasts_ || ThreadTime() - used_ >= allowed_);
  }

 private:
  const std::chrono::nanoseconds allowed_;
  const std::chrono::nanoseconds lasts_;
  const std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds used_ = ThreadTime();
};

}  // namespace jerboa
