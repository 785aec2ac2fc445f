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
  // be only harder than that. It speaks in the prices of `scale`.
  LandmarkGuide(const GridSearch& search, const CellLandmarks* landmarks, const PriceScale& scale);

  double Estimate(Cell cell) const {
    if (count_ == 0) return open_ground_.Estimate(cell);
    const size_t node = landmarks_->NumberOf(cell);
    int32_t least = std::numeric_limits<int32_t>::max();
    for (size_t i = 0; i < count_; ++i) {
      least = std::min(least, landmarks_->heights().Bound(node, targets_[i].heights));
    }
    return std::max(least * unit_, open_ground_.Estimate(cell));
  }

 private:
  // Some of the cells at which the search may end: one of them, and their heights.
  struct Target {
    Cell cell;
    Landmarks<false>::Goals heights;
  };

  void AddGoal(const GridSearch& search, const Goal& goal);

  const CellLandmarks* landmarks_;
  Guide open_ground_;
  double unit_ = 1;   // What a fall of one comes to.
  size_t count_ = 0;  // 0 if the landmarks are not used.
  std::array<Target, 8> targets_;
};

// Exact A* under a LandmarkGuide.
SearchResult SearchWithLandmarks(const GridSearch& search, const CellLandmarks& landmarks);

}  // namespace jerboa
