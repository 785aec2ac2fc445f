#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/moving_ai/scenario.h"
#include "maps/grid/grid_data.h"

namespace jerboa {

// A map's file and its scenario's.
struct WorkloadFiles {
  std::string name;
  std::string map;
  std::string scenario;
};

// Which queries of a scenario to run.
struct QuerySelection {
  // By their published length.
  double min_length = 0;
  double max_length = std::numeric_limits<double>::infinity();
  // At most so many of those, spread evenly; 0 for all.
  int64_t limit = 0;
};

// One map, and the queries to run on it in file order.
struct Workload {
  MapSource source;
  GridData grid;
  std::vector<ScenarioQuery> queries;
};

// `maps` is a file or a folder; `scenarios` is the same, or empty for "beside the maps". The
// scenario of NAME.map is NAME.map.scen or NAME.scen. Never gives an empty list.
absl::StatusOr<std::vector<WorkloadFiles>> FindWorkloads(const std::string& maps,
                                                         const std::string& scenarios);

// Reads the map with its settings, and checks that the scenario is for a map of that size.
absl::StatusOr<Workload> ReadWorkload(const WorkloadFiles& files, const QuerySelection& selection);

}  // namespace jerboa
