#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "solvers/jps/jump_tables.h"

namespace jerboa {

class ClusterGraph;
class CellLandmarks;
class RouteIndex;

// A value that one thread sets, once, while any number read it.
template <class T>
class Published {
 public:
  // Null until it is set.
  const T* get() const { return pointer_.load(std::memory_order_acquire); }

  void Set(std::shared_ptr<const T> value) {
    owner_ = std::move(value);
    pointer_.store(owner_.get(), std::memory_order_release);
  }

 private:
  std::shared_ptr<const T> owner_;
  std::atomic<const T*> pointer_ = nullptr;
};

// What has been precomputed for one layer of a map without patches. Layers that are alike share it.
struct LayerAids {
  std::unique_ptr<const JumpTables> tables;  // Null if anything bars jumps.
  Published<RouteIndex> index;               // Only where there are tables.
  Published<CellLandmarks> landmarks;        // Only where jumps are barred.
  Published<ClusterGraph> clusters;          // Not where there are walls between cells.
};

// None is absent; they are optional only to be made in place.
using RegionsByProfile = std::vector<std::optional<GridRegions>>;

// The aids of every layer of a map without patches: tables at once, and indexes when asked.
// Thread-safe as World::BuildIndex describes.
class GridAids {
 public:
  // They must outlive this.
  explicit GridAids(const RegionsByProfile& layers);

  const LayerAids& Of(size_t profile) const { return *of_profile_[profile]; }

  // As World::BuildIndex. Whatever was built is kept, even if something else fails.
  absl::Status BuildIndex(const IndexBudget& budget);

  size_t TableBytes() const;
  size_t IndexBytes() const;

 private:
  struct Shared {
    const GridRegions* regions;
    std::unique_ptr<LayerAids> aids;
  };

  std::vector<Shared> distinct_;
  std::vector<const LayerAids*> of_profile_;
};

}  // namespace jerboa
