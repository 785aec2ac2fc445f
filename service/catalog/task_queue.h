#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace jerboa {

// A fixed number of threads that run tasks in the order given.
class TaskQueue {
 public:
  enum class Priority { kNormal, kBackground };

  TaskQueue(const char* thread_name, int threads, Priority priority = Priority::kNormal);

  ~TaskQueue() { Stop(); }

  // Waits for the running tasks. No other will run.
  void Stop();

  // An urgent task goes before all that wait.
  void Add(std::function<void()> task, bool urgent = false);

 private:
  void Work();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace jerboa
