#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/lists.h"
#include "maps/venue/plane.h"

namespace jerboa::indoor {

// What is in the way on one floor. Walls must be kept clear of; thresholds, which are doors and
// the borders of areas, only must not be crossed. Immutable.
class WallIndex {
 public:
  WallIndex() = default;

  // `reach` is the largest clearance that will be asked about.
  WallIndex(std::vector<Segment> walls, const std::vector<Segment>& thresholds, double reach);

  // Whether the straight way crosses nothing, and keeps `clearance`, above 0, from every wall.
  bool IsClear(const Segment& way, double clearance) const;

  // The nearest point of any wall, if that is within reach.
  std::optional<Vec> NearestWall(Vec point) const;

  // The distance to the nearest wall, or the reach if that is less.
  double ClearanceAt(Vec point) const;

  // The direction across a threshold that lies within `distance`, which is at most the reach.
  std::optional<Vec> AcrossThresholdAt(Vec point, double distance) const;

  size_t Bytes() const { return segments_.size() * sizeof(Segment) + cells_.Bytes(); }

 private:
  // Calls visit(cell), from way.a on, for each cell within `margin` of the way and perhaps a few
  // more, until that gives false.
  template <class Visit>
  bool VisitCells(const Segment& way, double margin, Visit visit) const;

  std::span<const uint32_t> SegmentsNear(Vec point) const;
  int Column(double x) const;
  int Row(double y) const;

  std::vector<Segment> segments_;  // The walls, then the thresholds.
  size_t wall_count_ = 0;
  double reach_ = 0;
  // A cell lists every segment within reach of it, so a query reads only the cells it passes.
  Lists<uint32_t> cells_;
  Vec origin_;
  double cell_size_ = 1;
  int columns_ = 0;
  int rows_ = 0;
};

}  // namespace jerboa::indoor
