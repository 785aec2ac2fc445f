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
// binds each row that has that JSON field, and each NAME as its solver, workload or variant; and
// there must be one. With the NAME "mean" it binds the summaries, in place of each map's rows.
// Equality passes. A malformed target gives INVALID_ARGUMENT, even with no rows.
absl::Status CheckTarget(const std::vector<BenchRow>& rows, const std::string& target);

// An SVG picture of the mean times on one thread.
std::string BenchChart(const std::vector<BenchRow>& rows);

}  // namespace jerboa
