#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include "absl/status/status.h"

namespace jerboa::navmesh {

// Asks a load's `progress` whether to go on, every few milliseconds of work. Both calls give
// CANCELLED if it says no.
class Pace {
 public:
  explicit Pace(std::function<bool(double)> progress = [](double) { return true; })
      : progress_(std::move(progress)) {}

  // Reports that this share of the load is done.
  absl::Status Reach(double done) {
    done_ = done;
    steps_ = 0;
    return progress_(done) ? absl::OkStatus() : absl::CancelledError("baking was cancelled");
  }

  // Counts work. A step is some tens of nanoseconds: a visit to one cell, or to one triangle.
  absl::Status Spend(size_t steps) {
    steps_ += steps;
    return steps_ < kStepsBetweenReports ? absl::OkStatus() : Reach(done_);
  }

 private:
  static constexpr size_t kStepsBetweenReports = 50'000;

  std::function<bool(double)> progress_;
  double done_ = 0;
  size_t steps_ = 0;
};

}  // namespace jerboa::navmesh
