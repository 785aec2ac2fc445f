#pragma once

#include <string>
#include <vector>

#include "loadtest/bench/row.h"

namespace jerboa {

// A table for each map and one of the summaries, for a terminal.
std::string BenchTable(const std::vector<BenchRow>& rows);

// An array with an object for each row.
std::string BenchJson(const std::vector<BenchRow>& rows);

// An SVG picture of the mean times on one thread.
std::string BenchChart(const std::vector<BenchRow>& rows);

}  // namespace jerboa
