#pragma once

#include <string>
#include <utility>

#include "absl/status/status.h"

namespace jerboa {

// An absl::Status or StatusOr as it is, but that an error's message begins with "NAME: ".
template <class Result>
Result About(const std::string& name, Result result) {
  if (result.ok()) return result;
  if constexpr (requires { result.status(); }) {
    return About(name, result.status());
  } else {
    return {result.code(), name + ": " + std::string(result.message())};
  }
}

}  // namespace jerboa

// Returns the absl::Status that `expression` gives, unless it is OK.
#define JERBOA_RETURN_IF_ERROR(expression)                                           \
  do {                                                                               \
    if (absl::Status jerboa_status = (expression); !jerboa_status.ok()) [[unlikely]] \
      return jerboa_status;                                                          \
  } while (false)

// Moves the value of an absl::StatusOr into `target`, which may be a declaration, or returns its
// error.
#define JERBOA_ASSIGN_OR_RETURN(target, expression) \
  JERBOA_ASSIGN_THROUGH(JERBOA_JOIN(jerboa_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): declarations cannot be parenthesised.
#define JERBOA_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                             \
  if (!result.ok()) [[unlikely]]                          \
    return std::move(result).status();                    \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define JERBOA_JOIN(a, b) JERBOA_JOIN_EXPANDED(a, b)
#define JERBOA_JOIN_EXPANDED(a, b) a##b
