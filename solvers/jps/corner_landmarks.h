#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "maps/geometry.h"
#include "maps/grid/grid_layer.h"
#include "memory/large_array.h"
#include "solvers/jps/corners.h"

namespace jerboa {

// The distance from every corner to a few far-flung ones. By the triangle inequality they bound the
// distance between any two corners from below, and far better than a straight line does where walls
// force a detour (Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets Graph
// Theory", 2005). Each region has landmarks of its own. Immutable.
class CornerLandmarks {
 public:
  static constexpr size_t kMost = 8;

  // Fixed-point, and zero for each landmark that the region does not have.
  struct alignas(32) Distances {
    std::array<int32_t, kMost> to;
  };

  // The work is held in proportion to the map's area, as a load waits for it: a map that is dense
  // with corners gets fewer landmarks, or none.
  CornerLandmarks(const GridLayer& layer, const Corners& corners);

  // Empty for a region without landmarks.
  std::span<const Cell> InRegion(uint32_t region) const;

  // For a corner whose region has landmarks.
  const Distances& Of(uint32_t corner) const { return distances_[corner]; }

  size_t Bytes() const;

 private:
  struct Chosen {
    uint32_t region;
    std::vector<Cell> cells;
  };

  std::vector<Chosen> chosen_;  // Sorted by region.
  LargeArray<Distances> distances_;
};

}  // namespace jerboa
