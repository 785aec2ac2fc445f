#pragma once

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "maps/grid/grid_map.h"
#include "solvers/world.h"
#include "solvers/world/grid/layer_aids.h"

namespace jerboa {

// The aids of every layer of a map without patches: tables at once, and indexes when asked.
// Thread-safe as World::BuildIndex describes.
class GridAids {
 public:
  // `map` must outlive this.
  explicit GridAids(const GridMap& map);

  const LayerAids& Of(size_t profile) const { return *of_profile_[profile]; }

  // As World::BuildIndex. Whatever was built is kept, even if something else fails.
  absl::Status BuildIndex(const IndexBudget& budget);

  size_t TableBytes() const;
  size_t IndexBytes() const;

 private:
  struct Shared {
    const GridLayer* layer;
    std::unique_ptr<LayerAids> aids;
  };

  std::vector<Shared> distinct_;
  std::vector<const LayerAids*> of_profile_;
};

}  // namespace jerboa
