#include "service/pool/turn.h"

#include <ctime>

#include "base/threads.h"

namespace jerboa {
namespace {

constexpr Clock::duration kGuestTime = 2 * kSlice;
constexpr Clock::duration kHurriedGuestTime = kSlice / 10;

}  // namespace

Turn::Turn(Workspace& workspace, std::atomic<size_t>& workspace_bytes, size_t worker,
           const std::atomic<size_t>& waiting, WasteAllowance* allowance)
    : workspace_(workspace),
      workspace_bytes_(workspace_bytes),
      worker_(worker),
      waiting_(waiting),
      allowance_(allowance) {}

bool Turn::BeginSearch(bool likely_long) {
  effort_origin_.reset();
  cut_short_ = guest() && likely_long && !allowance_->Available(now_);
  return !cut_short_;
}

Clock::duration Turn::EndSearch() {
  workspace_bytes_.store(workspace_.Bytes(), std::memory_order_relaxed);
  now_ = Clock::now();
  const Clock::duration took = now_ - search_began_ - suspended_;
  search_began_ = now_;
  suspended_ = {};
  return took;
}

Clock::duration Turn::SearchEffort() {
  const auto effort = ThreadTime();
  if (!effort_origin_) effort_origin_ = effort;
  return effort - *effort_origin_;
}

bool Turn::CutIfLong(Clock::time_point now) {
  if (cut_short_) return true;
  // Hurried guests are not charged, or a flood would run up a debt that outlasts it.
  if (!allowance_->Available(now)) return cut_short_ = now - search_began_ > kHurriedGuestTime;
  cut_short_ = SearchEffort() > kGuestTime;
  if (cut_short_) allowance_->Spend(kGuestTime, now);
  return cut_short_;
}

}  // namespace jerboa
