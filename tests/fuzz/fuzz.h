#pragma once

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "absl/status/status.h"
#include "solvers/path_query.h"

namespace jerboa {

// Ends the run, which makes libFuzzer keep the input.
inline void Require(bool holds, std::string_view rule) {
  if (holds) return;
  std::cerr << "broken rule: " << rule << "\n";
  std::abort();
}

// An input may be refused, but not for a fault of ours, and not if it is a seed.
inline void RequireFairRefusal(const absl::Status& status) {
  if (status.ok()) return;
  Require(!status.message().empty(), "an error names its cause");
  Require(!absl::IsInternal(status) && !absl::IsUnknown(status), status.ToString());
  Require(std::getenv("JERBOA_FUZZ_MUST_PASS") == nullptr, status.ToString());
}

inline void RequireSound(const Path& path) {
  Require(std::isfinite(path.cost) && path.cost >= 0, "a cost is finite and not negative");
  for (const Point& point : path.points) {
    Require(std::isfinite(point.x + point.y + point.z), "a path's points are finite");
  }
  for (const LinkUse& link : path.links) {
    Require(path.points.empty() || link.segment + 1 < path.points.size(), "a link is a segment");
  }
}

}  // namespace jerboa
