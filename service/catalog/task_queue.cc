#include "service/catalog/task_queue.h"

#include <pthread.h>

#include "base/threads.h"

namespace jerboa {

TaskQueue::TaskQueue(const char* thread_name, int threads, Priority priority) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([=, this] {
      pthread_setname_np(pthread_self(), thread_name);
      if (priority == Priority::kBackground) RunInBackground();
      Work();
    });
  }
}

void TaskQueue::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void TaskQueue::Add(std::function<void()> task, bool urgent) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.insert(urgent ? tasks_.begin() : tasks_.end(), std::move(task));
  }
  wake_.notify_one();
}

void TaskQueue::Work() {
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    if (stopping_) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace jerboa
