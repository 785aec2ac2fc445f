#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/lists.h"
#include "solvers/jps/corners.h"
#include "solvers/jps/jump_locators.h"
#include "solvers/path_query.h"
#include "solvers/search/grid/grid_regions.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/search/landmarks.h"

namespace jerboa {

// What keeps jump point search by scans from a layer, in a few words; null if nothing does.
inline const char* WhatBarsJumps(const GridLayer& layer) {
  if (!layer.uniform()) return "terrain costs";
  if (!layer.links().empty()) return "links";
  if (!layer.has_walls()) return nullptr;
  if (layer.units().hexagonal()) return "hexagons";
  return layer.walls()->only_entrances() ? "forced links" : "walls between cells";
}

// Whether scans find the best way walls aside, which is then the best of all unless it meets one.
inline bool MayScan(const GridLayer& layer) {
  return layer.uniform() && layer.links().empty() && !layer.units().hexagonal();
}

// Whether that way nearly always stands: it seldom crosses a forced entrance.
inline bool ScansSuffice(const GridLayer& layer) {
  return MayScan(layer) && (!layer.has_walls() || layer.walls()->only_entrances());
}

// All that JPS+ precomputes for a layer without patches. Immutable.
struct JumpTables {
  static constexpr size_t kMostLandmarks = 8;

  // The work on landmarks is held in proportion to the map's area, as a load waits for it: a map
  // that is dense with corners gets fewer, or none. So does one with links or terrain.
  JumpTables(const GridRegions& regions, EvenGround even);

  TableLocator locator() const { return {ground, jumps}; }

  // Empty for a region without landmarks.
  std::span<const Cell> LandmarksIn(uint32_t region) const;

  size_t Bytes() const;

  EvenGround ground;
  JumpTable jumps;
  Corners corners;
  Landmarks<true> landmarks;  // By corner. Zero in the lanes that have no landmark.

 private:
  std::vector<uint32_t> surveyed_;  // The regions that have landmarks, sorted.
  Lists<Cell> sites_;               // For each of those.
};

// Says of each waypoint of a shortest way by which link it is reached, unless walking is as cheap.
void NameLinks(const JumpTables& tables, Way& way);

// Jump point search. The goals must have no range. A staircase mover's way is yet to be
// straightened.

// MayScan must hold, and the way may pass through walls. `solver` is kJps, kJpsBit or kJpsBitPrune.
SearchResult SearchByScans(const GridSearch& search, Solver solver, const Gait& gait);

// `solver` is kJpsBitPre or kJpsBitPrunePre. Only the second stops on nothing but corners, and so
// can use the landmarks.
SearchResult SearchByTable(const GridSearch& search, Solver solver, const JumpTables& tables,
                           Guidance guidance);

}  // namespace jerboa
