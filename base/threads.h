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

// A share of processor time for this thread, from now.
class TimeAllowance {
 public:
  explicit TimeAllowance(std::chrono::nanoseconds allowed) : allowed_(allowed) {}

  // Cheap to ask often.
  bool IsSpent() const {
    return std::chrono::steady_clock::now() - began_ >= allowed_ &&
           ThreadTime() - used_ >= allowed_;
  }

 private:
  const std::chrono::nanoseconds allowed_;
  const std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds used_ = ThreadTime();
};

}  // namespace jerboa
