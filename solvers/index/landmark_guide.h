#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>

#include "solvers/index/cell_landmarks.h"
#include "solvers/search/grid/grid_search.h"
#include "solvers/search/grid/guide.h"

namespace jerboa {

// A consistent estimate of the cost to the nearest goal: the better of what the landmarks and
// open ground say.
class LandmarkGuide {
 public:
  // `landmarks` may be null. If not, they are those of the base of the search's layer, which must
  // be only harder than that. This one speaks in the units of TerrainPrices.
  LandmarkGuide(const GridSearch& search, const Landmarks* landmarks);

  // This one speaks in the landmarks' own prices, which must not be rounded down.
  LandmarkGuide(const GridSearch& search, const Landmarks& landmarks);

  double Estimate(Cell cell) const {
    if (count_ == 0) return open_ground_.Estimate(cell);
    const Landmarks::Heights* const here = landmarks_->At(cell);
    int32_t least = std::numeric_limits<int32_t>::max();
    for (size_t i = 0; i < count_; ++i) {
      Landmarks::Heights most = {};
      for (size_t group = 0; group < landmarks_->groups(); ++group) {
        const Landmarks::Heights fall = here[group] - targets_[i].heights[group];
        most = fall > most ? fall : most;
      }
      least = std::min(least, std::max(std::max(most[0], most[1]), std::max(most[2], most[3])));
    }
    return std::max(least * unit_, open_ground_.Estimate(cell));
  }

 private:
  // Some of the cells at which the search may end: one of them, and their greatest heights.
  struct Target {
    Cell cell;
    std::array<Landmarks::Heights, Landmarks::kMaxGroups> heights;
  };

  void AddGoals(const GridSearch& search);
  void AddGoal(const GridSearch& search, const Goal& goal);

  const Landmarks* landmarks_;
  Guide open_ground_;
  double unit_ = 1;   // What a fall of one comes to.
  size_t count_ = 0;  // 0 if the landmarks are not used.
  std::array<Target, 8> targets_;
};

// Exact A* under a LandmarkGuide.
SearchResult SearchWithLandmarks(const GridSearch& search, const Landmarks& landmarks);

}  // namespace jerboa
