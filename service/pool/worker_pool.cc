#include "service/pool/worker_pool.h"

#include <pthread.h>

#include <condition_variable>
#include <thread>

#include "base/checkpoint.h"
#include "base/threads.h"

namespace jerboa {
namespace {

// A suspended search is resumed after this long, so that it gets at least a fifth of its worker.
constexpr Clock::duration kMaxSuspension = 4 * kSlice;

// What an outsized search leaves behind is kept for a while, in case more like it follow.
constexpr size_t kKeptWorkspaceBytes = size_t{2} << 20;
constexpr Clock::duration kTidyInterval = std::chrono::seconds(1);

}  // namespace

struct WorkerPool::Worker {
  // A workspace, and whoever is using it.
  struct Seat {
    Workspace* workspace = nullptr;
    std::atomic<size_t> bytes = 0;
    Task* task = nullptr;
    Turn* turn = nullptr;
    Round round;
  };

  void Tidy() {
    for (Seat* seat : {&host, &guest}) {
      seat->workspace->Shrink(kKeptWorkspaceBytes);
      seat->bytes = seat->workspace->Bytes();
    }
    tidied = Clock::now();
  }

  size_t index = 0;
  Seat host;
  Seat guest;
  WasteAllowance allowance;
  Clock::time_point tidied;
  std::condition_variable wake;
  bool asleep = false;  // Guarded by the pool's mutex.
  std::thread thread;
};

WorkerPool::WorkerPool(PoolOptions options)
    : options_(std::move(options)), free_(options_.workers) {
  for (size_t i = 0; i < options_.workers; ++i) {
    workers_.push_back(std::make_unique<Worker>());
    workers_.back()->index = i;
  }
  for (const auto& worker : workers_) {
    worker->thread = std::thread([this, &self = *worker] { Work(self); });
  }
}

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  for (const auto& worker : workers_) worker->wake.notify_one();
  for (const auto& worker : workers_) worker->thread.join();
}

bool WorkerPool::Submit(std::unique_ptr<Task> task) {
  std::unique_lock lock(mutex_);
  if (waiting_ >= options_.max_queue + free_) return false;
  Push(std::move(task), kNew, lock);
  return true;
}

void WorkerPool::Recruit(std::unique_ptr<Task> task) {
  std::unique_lock lock(mutex_);
  Push(std::move(task), kYielded, lock);
}

size_t WorkerPool::WorkspaceBytes() const {
  size_t bytes = 0;
  for (const auto& worker : workers_) bytes += worker->host.bytes + worker->guest.bytes;
  return bytes;
}

void WorkerPool::Push(std::unique_ptr<Task> task, Lane lane, std::unique_lock<std::mutex>& lock) {
  lanes_[lane].push_back(std::move(task));
  ++waiting_;
  if (asleep_.empty()) return lock.unlock();
  Worker* worker = asleep_.back();
  asleep_.pop_back();
  worker->asleep = false;
  lock.unlock();
  worker->wake.notify_one();
}

std::unique_ptr<Task> WorkerPool::Take(Round& round, int lanes) {
  if (waiting_ == 0) return nullptr;
  const Clock::time_point now = Clock::now();
  const int first = now - round.since < kSlice ? 0 : 1;
  for (int step = first; step < first + lanes; ++step) {
    const int lane = (round.lane + step) % lanes;
    if (lanes_[lane].empty()) continue;
    if (step != 0) round = {lane, now};
    std::unique_ptr<Task> task = std::move(lanes_[lane].front());
    lanes_[lane].pop_front();
    --waiting_;
    return task;
  }
  return nullptr;
}

void WorkerPool::Work(Worker& worker) {
  pthread_setname_np(pthread_self(), options_.thread_name.c_str());
  if (options_.background) RunInBackground();
  thread_local Workspace workspace(options_.max_workspace_bytes);
  thread_local Workspace guest_workspace(options_.max_workspace_bytes);
  worker.host.workspace = &workspace;
  worker.guest.workspace = &guest_workspace;
  workspace.set_should_stop([this, &worker] { return ShouldStopHost(worker); });
  guest_workspace.set_should_stop([&guest = worker.guest] {
    const Clock::time_point now = Clock::now();
    return guest.task->Poll(now) || guest.turn->CutIfLong(now);
  });

  while (std::unique_ptr<Task> task = AwaitTask(worker)) {
    Turn turn(workspace, worker.host.bytes, worker.index, waiting_, nullptr);
    worker.host.task = task.get();
    worker.host.turn = &turn;
    RunTurn(std::move(task), turn);
    if (turn.now() - worker.tidied > kTidyInterval) worker.Tidy();
    ++free_;
  }
}

std::unique_ptr<Task> WorkerPool::AwaitTask(Worker& worker) {
  std::unique_lock lock(mutex_);
  const auto woken = [&] { return !worker.asleep || stopping_; };
  while (true) {
    if (std::unique_ptr<Task> task = Take(worker.host.round, kLanes)) {
      --free_;
      return task;
    }
    if (stopping_) return nullptr;
    worker.asleep = true;
    asleep_.push_back(&worker);
    if (worker.wake.wait_for(lock, kTidyInterval, woken)) continue;
    lock.unlock();
    worker.Tidy();
    options_.on_idle();
    lock.lock();
    worker.wake.wait(lock, woken);
  }
}

void WorkerPool::RunTurn(std::unique_ptr<Task> task, Turn& turn) {
  // A guest is not under its host's supervisors.
  if (Unsupervised([&] { return task->Run(turn); })) return;
  std::unique_lock lock(mutex_);
  Push(std::move(task), turn.cut_short_ || turn.ran_long_ ? kLong : kYielded, lock);
}

bool WorkerPool::ShouldStopHost(Worker& worker) {
  Turn& turn = *worker.host.turn;
  const Clock::time_point now = Clock::now();
  if (worker.host.task->Poll(now)) return true;
  if (waiting_ > 0 && free_ == 0 && now - turn.resumed_ >= kSlice &&
      turn.SearchEffort() >= kSlice / 2) {
    turn.ran_long_ = true;
    ServeGuests(worker);
    turn.resumed_ = Clock::now();
    turn.suspended_ += turn.resumed_ - now;
  }
  return false;
}

void WorkerPool::ServeGuests(Worker& worker) {
  const Clock::time_point until = Clock::now() + kMaxSuspension;
  do {
    std::unique_lock lock(mutex_);
    std::unique_ptr<Task> task = Take(worker.guest.round, kLong);
    lock.unlock();
    if (task == nullptr) return;
    Turn turn(*worker.guest.workspace, worker.guest.bytes, worker.index, waiting_,
              &worker.allowance);
    worker.guest.task = task.get();
    worker.guest.turn = &turn;
    RunTurn(std::move(task), turn);
  } while (Clock::now() < until);
}

}  // namespace jerboa
