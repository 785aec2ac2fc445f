#include "maps/venue/pace.h"

#include "absl/strings/str_cat.h"

namespace jerboa::indoor {

bool Pace::GoOn() { return std::chrono::steady_clock::now() < next_ ? going_ : Reach(done_); }

bool Pace::Reach(double done) {
  done_ = done;
  going_ = going_ && source_.progress(done);
  next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
  return going_;
}

absl::Status Pace::status() const {
  if (going_) return absl::OkStatus();
  return absl::CancelledError(absl::StrCat(source_.file, ": the load was given up"));
}

}  // namespace jerboa::indoor
