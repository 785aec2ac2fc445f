#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "maps/grid/grid_layer.h"

namespace jerboa {

// The cells that a mover can get to from a start, on foot and by links, known without a search.
// Reuse one, and it stops allocating.
class Reachable {
 public:
  // `start` must be free, and `layer` must outlive the questions.
  void Reset(const GridLayer& layer, Cell start) {
    layer_ = &layer;
    home_ = layer.regions().Of(start);
    linked_.clear();
  }

  // `cell` must be free.
  bool Contains(Cell cell) {
    const uint32_t region = layer_->regions().Of(cell);
    return region == home_ || (!layer_->links().empty() && IsLinked(region));
  }

  size_t Bytes() const {
    return linked_.capacity() * sizeof(linked_[0]) + crossings_.capacity() * sizeof(crossings_[0]);
  }

 private:
  bool IsLinked(uint32_t region);

  const GridLayer* layer_ = nullptr;
  uint32_t home_ = 0;
  std::vector<uint32_t> linked_;  // The regions reached, sorted; empty until they are needed.
  std::vector<std::pair<uint32_t, uint32_t>> crossings_;
};

}  // namespace jerboa
