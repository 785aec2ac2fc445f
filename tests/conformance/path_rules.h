#pragma once

#include <gtest/gtest.h>

#include "tests/conformance/trial.h"

namespace jerboa::conformance {

// Whether `path` is a right answer to `query`, which asks for points. A failure prints both.
//
// A query with a limit needs `unlimited`: the answer to it without limits, and in corners.
testing::AssertionResult IsRightAnswer(Trial& trial, const PathQuery& query, const Path& path,
                                       const Path* unlimited = nullptr);

}  // namespace jerboa::conformance
