#pragma once

#include <cmath>
#include <span>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/avoid.h"

// Each gives INVALID_ARGUMENT, with the name, for what no kind of map could take.

namespace jerboa {

[[gnu::noinline]] inline absl::Status NotFinite(const char* name) {
  return absl::InvalidArgumentError(absl::StrCat(name, " has a coordinate that is not finite"));
}

// Inline, as many queries take only tens of nanoseconds. Zero times a number is zero if it is
// finite.
inline absl::Status CheckPoint(const Point& point, const char* name) {
  return point.x * 0 + point.y * 0 + point.z * 0 == 0 ? absl::OkStatus() : NotFinite(name);
}

inline absl::Status CheckPoints(std::span<const Point> points, const char* name) {
  for (const Point& point : points) JERBOA_RETURN_IF_ERROR(CheckPoint(point, name));
  return absl::OkStatus();
}

inline absl::Status CheckEnds(const Point& start, const Point& goal) {
  JERBOA_RETURN_IF_ERROR(CheckPoint(start, "start"));
  return CheckPoint(goal, "goal");
}

[[gnu::noinline]] inline absl::Status BadAmount(double amount, const char* name) {
  return absl::InvalidArgumentError(
      absl::StrCat(name, " must be finite and not negative, but is ", amount));
}

inline absl::Status CheckAmount(double amount, const char* name) {
  return amount >= 0 && std::isfinite(amount) ? absl::OkStatus() : BadAmount(amount, name);
}

[[gnu::noinline]] inline absl::Status BadCount(size_t count, size_t least, size_t most,
                                               const char* name) {
  return absl::InvalidArgumentError(
      absl::StrCat("a query takes ", least, " to ", most, " ", name, ", not ", count));
}

inline absl::Status CheckCount(size_t count, size_t least, size_t most, const char* name) {
  return count >= least && count <= most ? absl::OkStatus() : BadCount(count, least, most, name);
}

[[gnu::noinline]] inline absl::Status BadAvoidedCost(double cost, const char* name) {
  return absl::InvalidArgumentError(
      absl::StrCat(name, " must be from 1 to ", kMaxAvoidedCost, ", or 0 for wall, but is ", cost));
}

inline absl::Status CheckAvoidedCost(double cost, const char* name) {
  return cost == 0 || (cost >= 1 && cost <= kMaxAvoidedCost) ? absl::OkStatus()
                                                             : BadAvoidedCost(cost, name);
}

}  // namespace jerboa
