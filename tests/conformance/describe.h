#pragma once

#include <string>
#include <vector>

#include "solvers/path_query.h"

// Queries and answers as a failure prints them, with every digit that it takes to repeat them.

namespace jerboa::conformance {

std::string Describe(Outcome outcome);
std::string Describe(const Point& point);
std::string Describe(const std::vector<Point>& points, const std::vector<LinkUse>& links = {});

// These two begin a new line.
std::string Describe(const PathQuery& query);
std::string Describe(const Path& path);

}  // namespace jerboa::conformance
