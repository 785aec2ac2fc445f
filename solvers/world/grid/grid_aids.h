#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/published.h"
#include "solvers/jps/jump_tables.h"

// What a grid holds, in bytes. Rows that are empty or repeat are kept once, and profiles that move
// alike share the last four. Maps whose ground is the same share most of it: see SharedArray.
//
//   symbols: 1 a cell, with alike tiles of 16x16 kept once.
//   bitmaps, by rows and by columns: 0.25 a cell for each profile.
//   region labels: 2 for each run of free cells in a 64x64 tile.
//   JPS+ table: 8 for each cell of the 4x2 blocks that have ground.
//   corner numbers: 0.19 a cell.
//   landmarks: 32 a corner.

namespace jerboa {

struct CellHierarchy;
class CellLandmarks;
class LockedLinks;
class Openings;
class RouteIndex;

// What has been precomputed for one layer of a map without patches. Layers that are alike share it.
// It gets at most one of `index`, `hierarchy` and `landmarks`.
struct LayerAids {
  explicit LayerAids(const GridLayer& layer) : gait(layer) {}

  const Gait gait;                     // For scans.
  Published<JumpTables> tables;        // From the load if nothing bars jumps; else with the index.
  Published<RouteIndex> index;         // Where nearly all the ground has one cost.
  Published<CellHierarchy> hierarchy;  // Elsewhere,
  Published<CellLandmarks> landmarks;  // or these, if that cannot be built.
  Published<LockedLinks> locked;       // After either index, if any link needs words.
};

// One profile's layer of a map or of an instance, with all that is known of it.
struct AidedLayer {
  const GridRegions& regions;
  const LayerAids& aids;
  Published<Openings>* openings;  // Null if no cell is eased. The first query to need them sets it.
};

// None is absent; they are optional only to be made in place.
using RegionsByProfile = std::vector<std::optional<GridRegions>>;

// The aids of every layer of a map without patches: tables at once, and indexes when asked.
// Thread-safe as World::BuildIndex describes.
class GridAids {
 public:
  // They must outlive this. The number is GridData's.
  GridAids(const RegionsByProfile& layers, uint32_t most_labelled_corners);

  const LayerAids& Of(size_t profile) const { return *of_profile_[profile]; }

  // As World::BuildIndex. Whatever was built is kept, even if something else fails.
  absl::Status BuildIndex(const IndexBudget& budget);

  // As World::SaveIndex and World::RestoreIndex.
  absl::StatusOr<std::string> SaveIndex() const;
  absl::Status RestoreIndex(std::string_view saved, const IndexBudget& budget);

  size_t TableBytes() const;
  size_t IndexBytes() const;

 private:
  struct Shared {
    const GridRegions* regions;
    std::unique_ptr<LayerAids> aids;
  };

  IndexBudget WhatIsLeft(const IndexBudget& budget) const;

  uint32_t most_labelled_corners_;
  std::vector<Shared> distinct_;
  std::vector<const LayerAids*> of_profile_;
};

}  // namespace jerboa
