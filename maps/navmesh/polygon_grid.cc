#include "maps/navmesh/polygon_grid.h"

#include <cmath>
#include <utility>

namespace jerboa::navmesh {

PolygonGrid::PolygonGrid(std::vector<Bounds> boxes, const Bounds& all)
    : boxes_(std::move(boxes)), all_(all) {
  constexpr double kCellsForABox = 4;
  constexpr double kMostEntriesForABox = 12;
  const auto count = static_cast<double>(boxes_.size());
  const Vec size = all.max - all.min;
  per_side_ =
      static_cast<float>(1 / std::max({std::sqrt(double{size.x} * size.z / (kCellsForABox * count)),
                                       std::max(size.x, size.z) / (kCellsForABox * count), 1e-3}));
  // Boxes that lie on one another would else take room by the square of their number.
  for (;; per_side_ *= 0.7F) {
    Checkpoint();
    double entries = 0;
    for (const Bounds& each : boxes_)
      entries += 1.0 * CellsOf(each).width() * CellsOf(each).height();
    if (entries <= kMostEntriesForABox * count) break;
  }
  const Cell last = CellAt(all.max);
  columns_ = last.x + 1;
  cells_ = Lists<uint32_t>(NumberOf(last) + 1, [&](auto put) {
    for (uint32_t number = 0; number < boxes_.size(); ++number) {
      if (number % 8192 == 0) Checkpoint();
      CellsOf(boxes_[number]).ForEach([&](Cell cell) { put(NumberOf(cell), number); });
    }
  });
}

}  // namespace jerboa::navmesh
