#pragma once

#include "loadtest/bench/bench.h"
#include "maps/map_source.h"

namespace jerboa {

// One map of a run, not yet read.
struct ListedMap {
  std::string name;
  MapSource source;
  std::string scenario;  // A file; empty if the queries are drawn.
  std::string variant;   // One of VariantNames(), or empty.
};

// The maps that `options` names, with their settings, once for each variant. Unless the queries are
// drawn, those with no scenario are left out. Never gives an empty list.
absl::StatusOr<std::vector<ListedMap>> ListMaps(const BenchOptions& options);

}  // namespace jerboa
