#include "service/pool/turn.h"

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
  search_began_ = now_;
  suspended_ = {};
  cut_short_ = guest() && likely_long && !allowance_->Available(now_);
  return !cut_short_;
}

Clock::duration Turn::EndSearch() {
  workspace_bytes_.store(workspace_.Bytes(), std::memory_order_relaxed);
  now_ = Clock::now();
  const Clock::duration took = now_ - search_began_ - suspended_;
  ran_long_ |= took > kGuestTime;
  search_began_ = now_;
  suspended_ = {};
  return took;
}

bool Turn::CutIfLong(Clock::time_point now) {
  const Clock::duration taken = now - search_began_;
  if (!cut_short_ && taken > (allowance_->Available(now) ? kGuestTime : kHurriedGuestTime)) {
    // Hurried guests are not charged, or a flood would run up a debt that outlasts it.
    if (allowance_->Available(now)) allowance_->Spend(std::min(taken, 2 * kGuestTime), now);
    cut_short_ = true;
  }
  return cut_short_;
}

}  // namespace jerboa
