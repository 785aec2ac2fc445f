#include "service/catalog/task_queue.h"

#include <pthread.h>
#include <sched.h>

namespace jerboa {

TaskQueue::TaskQueue(const char* thread_name, int threads, Priority priority) {
  for (int i = 0; i < threads; ++i) {
    const pthread_t thread = threads_.emplace_back([this] { Work(); }).native_handle();
    pthread_setname_np(thread, thread_name);
    // Unlike a thread that is merely nice, an idle one gives way the moment a worker wakes.
    const sched_param no_parameters{};
    if (priority == Priority::kIdle) pthread_setschedparam(thread, SCHED_IDLE, &no_parameters);
  }
}

void TaskQueue::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) {
    // Where the system allows it, so that a busy machine does not hold up the exit.
    const sched_param no_parameters{};
    pthread_setschedparam(thread.native_handle(), SCHED_OTHER, &no_parameters);
    thread.join();
  }
  threads_.clear();
}

void TaskQueue::Add(std::function<void()> task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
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
