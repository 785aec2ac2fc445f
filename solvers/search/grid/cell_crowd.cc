#include "solvers/search/grid/cell_crowd.h"

namespace jerboa {

const CellCrowd& CellCrowd::Of(const Crowd& crowd, const GridLayer& layer, uint64_t map,
                               CellCrowd& spare) {
  Crowd::Layouts& layouts = crowd.layouts();
  if (const CrowdLayout* first = layouts.slots[0].get(); first != nullptr && first->map == map)
    return static_cast<const CellCrowd&>(*first);
  const GridUnits& units = layer.units();
  Box extent = layer.bounds().Intersect(
      {units.CellAt(layouts.extent.min), units.CellAt(layouts.extent.max)});
  if (units.layout() != nullptr) {
    extent = {layer.bounds().max, layer.bounds().min};
    for (const Point& body : crowd.bodies()) {
      const Cell cell = units.CellAt(body);
      if (layer.bounds().Contains(cell)) extent = extent.Join({cell, cell});
    }
  }
  if (extent.empty()) extent = {{0, 0}, {-1, -1}};
  // Keeps a batch's memory in proportion to its size, however far apart its bodies are.
  const size_t blocks = size_t{1} * (extent.width() / 32) * (extent.height() / 32);
  return layouts.For(map, blocks <= 4096 + 32 * crowd.bodies().size(), spare,
                     [&](CellCrowd& layout) { layout.Lay(crowd, units, extent); });
}

void CellCrowd::Lay(const Crowd& crowd, const GridUnits& units, const Box& extent) {
  extent_ = extent;
  origin_ = {(extent.min.x >> 5) - 2, (extent.min.y >> 5) - 1};
  across_ = (extent.max.x >> 5) + 3 - origin_.x;
  down_ = (extent.max.y >> 5) + 2 - origin_.y;
  directory_.assign(size_t{1} * across_ * down_, 0);
  blocks_.reserve(1 + std::min(directory_.size(), crowd.bodies().size()));
  blocks_.assign(1, {});
  for (const Point& body : crowd.bodies()) {
    const Cell cell = units.CellAt(body);
    if (!extent.Contains(cell)) continue;
    uint32_t& number =
        directory_[((cell.y >> 5) - origin_.y) * across_ + (cell.x >> 5) - origin_.x];
    if (number == 0) {
      number = blocks_.size();
      blocks_.emplace_back();
    }
    blocks_[number][cell.y & 31] |= 1U << (cell.x & 31);
  }
}

}  // namespace jerboa
