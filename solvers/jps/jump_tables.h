#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/lists.h"
#include "solvers/jps/corners.h"
#include "solvers/jps/jump_table.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/grid_regions.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/search/landmarks.h"

namespace jerboa {

// What keeps jump point search from a layer, in a few words; null if nothing does.
inline const char* WhatBarsJumps(const GridLayer& layer) {
  const Profile& profile = layer.profile();
  if (!layer.uniform()) return "terrain costs";
  if (!layer.links().empty()) return "links";
  if (layer.has_walls()) return "walls between cells";
  const bool usual = profile.moves == 8 && profile.corners == CornerRule::kBothFree &&
                     profile.diagonal_cost == std::numbers::sqrt2;
  return usual ? nullptr : "this profile's way of moving";
}

// All that JPS+ precomputes when a map loads. It holds for any layer that can be jumped on and has
// the same free cells as the one it was built for. Immutable.
struct JumpTables {
  static constexpr size_t kMostLandmarks = 8;

  // The work on landmarks is held in proportion to the map's area, as a load waits for it: a map
  // that is dense with corners gets fewer, or none.
  explicit JumpTables(const GridRegions& regions);

  // Empty for a region without landmarks.
  std::span<const Cell> LandmarksIn(uint32_t region) const;

  size_t Bytes() const;

  JumpTable jumps;
  Corners corners;
  Landmarks<true> landmarks;  // By corner. Zero in the lanes that have no landmark.

 private:
  std::vector<uint32_t> surveyed_;  // The regions that have landmarks, sorted.
  Lists<Cell> sites_;               // For each of those.
};

// Jump point search. Nothing may bar jumps on the layer, and the goals must have no range.
// `solver` is kJps, kJpsBit or kJpsBitPrune.
SearchResult SearchByScans(const GridSearch& search, Solver solver);

// `solver` is kJpsBitPre or kJpsBitPrunePre. Only the second stops on nothing but corners, and so
// can use the landmarks.
SearchResult SearchByTable(const GridSearch& search, Solver solver, const JumpTables& tables,
                           bool use_landmarks);

}  // namespace jerboa
