#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/geometry.h"

namespace jerboa {

// One query of a Moving AI scenario.
struct ScenarioQuery {
  int32_t bucket = 0;
  Cell start;
  Cell goal;
  double length = 0;  // Of the shortest path, in cells, as the file rounds it.
  // How far the true length may lie from `length`, judging by the digits that the file gives.
  double tolerance = 0;
};

struct Scenario {
  // The size of the map that the queries are for. All their cells lie within it.
  int32_t width = 0;
  int32_t height = 0;
  std::vector<ScenarioQuery> queries;  // In file order; never empty.
};

// Reads the text of a .scen file. `name` begins every message. The map column is ignored.
absl::StatusOr<Scenario> ParseScenario(std::string_view text, const std::string& name);

}  // namespace jerboa
