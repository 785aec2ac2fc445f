#pragma once

#include <chrono>
#include <cstddef>

#include "absl/status/status.h"
#include "maps/map_source.h"

namespace jerboa {

// Lets every loop of a slow load ask whether to go on, while the source's `progress` is asked only
// every few milliseconds. Once told to stop, it keeps saying so.
class Pace {
 public:
  Pace() = default;  // Never stops.
  explicit Pace(const MapSource& source) : source_(&source) {}

  // Reports that this share of the load is done, and gives status().
  absl::Status Reach(double done) {
    done_ = done;
    steps_ = 0;
    going_ = going_ && (source_ == nullptr || source_->progress(done));
    next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(2);
    return status();
  }

  // Work that is told false leaves any result, and its caller asks for status().
  bool GoOn() { return std::chrono::steady_clock::now() < next_ ? going_ : Reach(done_).ok(); }

  // For loops too tight to read the clock. A step is a visit to one cell, or to one triangle.
  absl::Status Spend(size_t steps) {
    steps_ += steps;
    return steps_ < kStepsBetweenReports ? status() : Reach(done_);
  }

  // CANCELLED if the load was given up.
  absl::Status status() const {
    return going_ ? absl::OkStatus() : absl::CancelledError("the load was given up");
  }

 private:
  static constexpr size_t kStepsBetweenReports = 50'000;

  const MapSource* source_ = nullptr;
  double done_ = 0;
  size_t steps_ = 0;
  bool going_ = true;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace jerboa
