#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>

#include "solvers/workspace.h"

namespace jerboa {

using Clock = std::chrono::steady_clock;

// How long a task keeps a worker while others wait, unless it is inside a search.
inline constexpr Clock::duration kSlice = std::chrono::milliseconds(1);

// What one worker may waste on guests that turn out to be long. While it lasts a guest's search
// gets two slices to prove itself short; after that, a fraction of one. So a flood of long
// searches costs a few percent of the throughput, whatever their length.
class WasteAllowance {
 public:
  bool Available(Clock::time_point now) const { return repaid_at_ < now + kBurst * kRepayRatio; }
  void Spend(Clock::duration waste, Clock::time_point now) {
    repaid_at_ = std::max(repaid_at_, now) + waste * kRepayRatio;
  }

 private:
  static constexpr Clock::duration kBurst = 8 * kSlice;
  static constexpr int kRepayRatio = 50;

  Clock::time_point repaid_at_;
};

// One spell of one task on a worker. A *guest* turn runs inside another task's suspended search.
class Turn {
 public:
  // `allowance` is null unless this is a guest turn. `waiting` counts the pool's queued tasks.
  Turn(Workspace& workspace, std::atomic<size_t>& workspace_bytes, size_t worker,
       const std::atomic<size_t>& waiting, WasteAllowance* allowance);

  Workspace& workspace() { return workspace_; }
  size_t worker() const { return worker_; }

  // The time when the turn began, or when its last search ended.
  Clock::time_point now() const { return now_; }

  // Whether a task with more to do should return and let others run.
  bool over() const {
    return now_ - began_ >= kSlice && (guest() || waiting_.load(std::memory_order_relaxed) > 0);
  }

  // Go round each use of the workspace. If BeginSearch gives false, the turn has been cut short
  // and the search must not run. EndSearch gives the time it took, less any spent suspended.
  bool BeginSearch(bool likely_long);
  Clock::duration EndSearch();

  // Whether a search was stopped for being too long for a guest. The task should then return, and
  // start that search afresh on its next turn, which will not be a guest's.
  bool cut_short() const { return cut_short_; }

  // For a query of many searches, between two of them: whether the turn is over. The task should
  // then return, and go on from there on its next.
  bool GiveWay() {
    if (!guest() && waiting_.load(std::memory_order_relaxed) == 0) return false;
    return gave_way_ = Clock::now() - began_ >= kSlice;
  }

  // Whether it was either.
  bool interrupted() const { return cut_short_ || gave_way_; }

 private:
  friend class WorkerPool;

  bool guest() const { return allowance_ != nullptr; }

  // Processor time that this thread has used since the first such call in this search.
  Clock::duration SearchEffort();

  // Cuts a guest short if its search has had its time.
  bool CutIfLong(Clock::time_point now);

  Workspace& workspace_;
  std::atomic<size_t>& workspace_bytes_;
  const size_t worker_;
  const std::atomic<size_t>& waiting_;
  WasteAllowance* const allowance_;
  const Clock::time_point began_ = Clock::now();
  Clock::time_point now_ = began_;
  Clock::time_point search_began_ = began_;
  Clock::time_point resumed_ = began_;
  Clock::duration suspended_{};
  std::optional<Clock::duration> effort_origin_;
  bool cut_short_ = false;
  bool gave_way_ = false;
  bool ran_long_ = false;  // One of its searches was long enough to be suspended.
};

}  // namespace jerboa
