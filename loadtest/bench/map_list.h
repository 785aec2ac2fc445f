#pragma once

#include "loadtest/bench/bench.h"
#include "maps/map_source.h"

namespace jerboa {

// One map of a run, not yet read.
struct ListedMap {
  std::string name;
  MapSource source;
  std::string scenario;  // A file; empty if the queries are drawn.
  std::string variant;   // As VariantOf takes it, or empty.

  // The same map as its files give it.
  ListedMap Plain() const {
    return {name.substr(0, name.size() - (variant.empty() ? 0 : variant.size() + 1)), source,
            scenario};
  }
};

// The maps that `options` names, with their settings, once for each variant. Unless the queries are
// drawn, those with no scenario are left out. Never gives an empty list.
absl::StatusOr<std::vector<ListedMap>> ListMaps(const BenchOptions& options);

}  // namespace jerboa
