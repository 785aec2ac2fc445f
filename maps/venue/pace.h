#pragma once

#include <chrono>

#include "absl/status/status.h"
#include "maps/map_source.h"

namespace jerboa::indoor {

// Lets every loop of a load ask whether to go on, while the source is asked only every few
// milliseconds. Work that is told to stop leaves any result, and its caller asks for status().
class Pace {
 public:
  // `source` must outlive it.
  explicit Pace(const MapSource& source) : source_(source) {}

  // Once false, it stays so.
  bool GoOn();

  // As GoOn, but always asks, and sets the share of the work that is done.
  bool Reach(double done);

  // CANCELLED if the load was given up.
  absl::Status status() const;

 private:
  const MapSource& source_;
  double done_ = 0;
  bool going_ = true;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace jerboa::indoor
