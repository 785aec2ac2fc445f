#include "service/pool/worker_pool.h"

#include <gtest/gtest.h>

#include <future>
#include <latch>
#include <thread>

namespace jerboa {
namespace {

class FunctionTask : public Task {
 public:
  FunctionTask(std::function<bool(Turn&)> run, const std::atomic<bool>* stop)
      : run_(std::move(run)), stop_(stop) {}

  bool Run(Turn& turn) override { return run_(turn); }
  bool Poll(Clock::time_point /*now*/) override { return stop_ != nullptr && *stop_; }

 private:
  const std::function<bool(Turn&)> run_;
  const std::atomic<bool>* const stop_;
};

std::unique_ptr<Task> TaskOf(std::function<bool(Turn&)> run,
                             const std::atomic<bool>* stop = nullptr) {
  return std::make_unique<FunctionTask>(std::move(run), stop);
}

// A search that goes on until the pool stops it.
void SearchEndlessly(Turn& turn) {
  if (turn.BeginSearch(/*likely_long=*/false)) {
    while (!turn.workspace().ShouldStop()) std::this_thread::yield();
  }
  turn.EndSearch();
}

TEST(WorkerPool, RunsEveryTaskToItsEndBeforeItStops) {
  std::atomic<int> turns = 0;
  {
    WorkerPool pool({.workers = 4, .max_queue = 10'000});
    std::vector<std::jthread> callers(4);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int i = 0; i < 1000; ++i) {
          EXPECT_TRUE(pool.Submit(TaskOf([&turns, left = 3](Turn&) mutable {
            ++turns;
            return --left == 0;
          })));
        }
      });
    }
  }
  EXPECT_EQ(turns, 4 * 1000 * 3);
}

TEST(WorkerPool, RefusesPastItsBoundAndThenRecovers) {
  std::latch started(1);
  std::latch released(1);
  std::latch finished(2);
  WorkerPool pool({.workers = 1, .max_queue = 2});
  pool.Submit(TaskOf([&](Turn&) {
    started.count_down();
    released.wait();
    return true;
  }));
  started.wait();
  const auto count = [&](Turn&) {
    finished.count_down();
    return true;
  };
  EXPECT_TRUE(pool.Submit(TaskOf(count)));
  EXPECT_TRUE(pool.Submit(TaskOf(count)));
  EXPECT_FALSE(pool.Submit(TaskOf(count)));
  released.count_down();
  finished.wait();
  EXPECT_TRUE(pool.Submit(TaskOf([](Turn&) { return true; })));
}

TEST(WorkerPool, ServesShortTasksInsideALongSearchAndKeepsLongOnesOut) {
  std::atomic<bool> stop = false;
  std::promise<const Workspace*> host;
  std::promise<void> cut;
  std::promise<const Workspace*> restarted;
  std::promise<const Workspace*> guest;
  WorkerPool pool({.workers = 1});
  pool.Submit(TaskOf(
      [&](Turn& turn) {
        host.set_value(&turn.workspace());
        SearchEndlessly(turn);
        EXPECT_FALSE(turn.cut_short());
        return true;
      },
      &stop));
  pool.Submit(TaskOf(
      [&](Turn& turn) {
        SearchEndlessly(turn);
        turn.cut_short() ? cut.set_value() : restarted.set_value(&turn.workspace());
        return !turn.cut_short();
      },
      &stop));
  cut.get_future().wait();
  pool.Submit(TaskOf([&](Turn& turn) {
    guest.set_value(&turn.workspace());
    return true;
  }));
  const Workspace* const first = host.get_future().get();
  EXPECT_NE(guest.get_future().get(), first);
  stop = true;
  EXPECT_EQ(restarted.get_future().get(), first);
}

TEST(WorkerPool, DoesNotStarveAYieldedTaskForNewOnes) {
  std::atomic<bool> done = false;
  std::function<bool(Turn&)> breed;
  WorkerPool pool({.workers = 1});
  breed = [&](Turn&) { return done || pool.Submit(TaskOf(breed)); };
  pool.Submit(TaskOf(breed));
  pool.Submit(TaskOf([&done, left = 5](Turn&) mutable {
    if (--left > 0) return false;
    done = true;
    done.notify_all();
    return true;
  }));
  done.wait(false);
  EXPECT_LE(pool.waiting(), 1);
}

TEST(WorkerPool, ShrinksAnOutsizedWorkspaceWhenIdle) {
  struct Outsized : Workspace::Part {
    size_t Bytes() const override { return size_t{1} << 30; }
  };
  std::atomic<bool> searched = false;
  std::latch idle(1);
  WorkerPool pool({.on_idle = [&] {
    if (searched.exchange(false)) idle.count_down();
  }});
  pool.Submit(TaskOf([&](Turn& turn) {
    turn.workspace().Get<Outsized>();
    turn.EndSearch();
    EXPECT_EQ(pool.WorkspaceBytes(), size_t{1} << 30);
    searched = true;
    return true;
  }));
  idle.wait();
  EXPECT_EQ(pool.WorkspaceBytes(), 0);
}

TEST(WasteAllowance, ComesToAFewPercentOfTheTime) {
  WasteAllowance allowance;
  Clock::time_point now = Clock::now();
  const Clock::time_point end = now + std::chrono::seconds(100);
  Clock::duration wasted{};
  for (; now < end; now += kSlice) {
    if (!allowance.Available(now)) continue;
    allowance.Spend(kSlice, now);
    wasted += kSlice;
  }
  EXPECT_GT(wasted, std::chrono::seconds(1));
  EXPECT_LT(wasted, std::chrono::seconds(3));
}

}  // namespace
}  // namespace jerboa
