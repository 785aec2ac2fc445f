#pragma once

#include <string>
#include <vector>

#include "loadtest/bench/row.h"

namespace jerboa {

// A table for each map and one of the summaries, for a terminal.
std::string BenchTable(const std::vector<BenchRow>& rows);

// An array with an object for each row.
std::string BenchJson(const std::vector<BenchRow>& rows);

// An error unless our rows meet `target`, which is [NAME:]FIELD<NUMBER or [NAME:]FIELD>NUMBER. It
// binds each row that has that JSON field, and that solver or workload; and there must be one.
// Equality passes. A malformed target gives INVALID_ARGUMENT, even with no rows.
absl::Status CheckTarget(const std::vector<BenchRow>& rows, const std::string& target);

// An SVG picture of the mean times on one thread.
std::string BenchChart(const std::vector<BenchRow>& rows);

}  // namespace jerboa
