#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "service/pool/turn.h"

namespace jerboa {

// Work for a WorkerPool. One thread at a time calls it.
class Task {
 public:
  virtual ~Task() = default;

  // Gives true once finished, or false to be run again after others have had a turn.
  virtual bool Run(Turn& turn) = 0;

  // Called from inside this task's searches, a few times a millisecond. True stops the search.
  virtual bool Poll(Clock::time_point /*now*/) { return false; }
};

struct PoolOptions {
  std::string thread_name = "worker";
  size_t workers = 1;
  size_t max_queue = 1024;  // Tasks waiting, beyond those that a free worker is about to take.
  size_t max_workspace_bytes = Workspace::kDefaultMaxBytes;
  bool background = false;  // Whether its threads give way to others.
  // Called by a worker that has had nothing to do for a second.
  std::function<void()> on_idle = [] {};
};

// A fixed set of threads behind a bounded queue, in which short work does not wait for long.
//
// Nobody knows a search's length beforehand, so tasks sort themselves into three lanes, which each
// worker visits in turn for a slice: new tasks, tasks that have yielded, and tasks known to hold a
// long search. Once a search has run for a slice while no worker is free, it is suspended, and its
// worker serves the first two lanes as guests in a second workspace. A guest's search that proves
// long is stopped, and its task moves to the third lane.
//
// Any thread may call any method.
class WorkerPool {
 public:
  explicit WorkerPool(PoolOptions options);

  // Runs all that is queued to its end.
  ~WorkerPool();

  // Gives false, and drops the task, if the queue is full.
  bool Submit(std::unique_ptr<Task> task);

  // Adds a task that shares the work of a running one. The queue's bound does not apply.
  void Recruit(std::unique_ptr<Task> task);

  // Whether a new task would start at once.
  bool HasSpareWorker() const { return free_.load() > waiting_.load(); }

  size_t workers() const { return workers_.size(); }
  size_t waiting() const { return waiting_.load(); }
  size_t WorkspaceBytes() const;

 private:
  enum Lane { kNew, kYielded, kLong, kLanes };
  struct Worker;

  // Where a worker is in its round of the lanes.
  struct Round {
    int lane = kNew;
    Clock::time_point since;
  };

  void Work(Worker& worker);
  std::unique_ptr<Task> AwaitTask(Worker& worker);
  bool ShouldStopHost(Worker& worker);
  void ServeGuests(Worker& worker);
  void RunTurn(std::unique_ptr<Task> task, Turn& turn);

  // These need `mutex_`. Push releases it, and Take looks at the first `lanes` lanes.
  void Push(std::unique_ptr<Task> task, Lane lane, std::unique_lock<std::mutex>& lock);
  std::unique_ptr<Task> Take(Round& round, int lanes);

  const PoolOptions options_;
  std::vector<std::unique_ptr<Worker>> workers_;

  std::mutex mutex_;
  std::array<std::deque<std::unique_ptr<Task>>, kLanes> lanes_;
  std::vector<Worker*> asleep_;  // A stack: the last to fall asleep has the warmest caches.
  bool stopping_ = false;
  std::atomic<size_t> waiting_ = 0;
  std::atomic<size_t> free_;  // Workers that hold no task.
};

}  // namespace jerboa
