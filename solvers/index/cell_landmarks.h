#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/grid_layer.h"
#include "memory/large_array.h"
#include "solvers/search/grid/cell_flood.h"
#include "solvers/workspace.h"

namespace jerboa {

// Lower bounds on the cost between any two cells, after Goldberg and Harrelson's "Computing the
// shortest path: A* search meets graph theory". Immutable.
//
// Each landmark gives each free cell a height in two lanes: its price to the landmark, and minus
// its price from it. No step or link descends by more than its price, so the greatest fall from one
// cell to another is a consistent estimate of the way between them.
class Landmarks {
 public:
  // Four lanes.
  using Heights [[gnu::vector_size(16)]] = int32_t;

  // A cell's heights then fill one cache line.
  static constexpr size_t kMaxGroups = 4;

  // Takes fewer lanes for a large map or a small budget; RESOURCE_EXHAUSTED if not even four fit.
  // `layer` has no patches, and must outlive the result.
  static absl::StatusOr<std::unique_ptr<const Landmarks>> Build(const GridLayer& layer,
                                                                const IndexBudget& budget);

  // The groups() sets of heights of a free cell.
  const Heights* At(Cell cell) const { return &heights_[IndexOf(cell) * groups_]; }
  size_t groups() const { return groups_; }

  // The prices that heights are sums of. Unless they are rounded down, each is within kPriceError
  // of its true share, and a search may use them in place of the true costs.
  const PriceScale& scale() const { return scale_; }
  static constexpr double kPriceError = 5e-8;

  // Free cells on different islands have no way between them, and their heights are unrelated.
  uint32_t IslandOf(Cell cell) const { return island_of_region_[layer_.regions().Of(cell)]; }

  size_t Bytes() const;

 private:
  class Surveyor;

  explicit Landmarks(const GridLayer& layer);

  // Free cells are numbered row by row.
  size_t IndexOf(Cell cell) const {
    const uint64_t word = Bitmap::WordAt(layer_.rows().Row(cell.y), (cell.x >> 6) * 8);
    return free_before_[cell.y * words_across_ + (cell.x >> 6)] +
           std::popcount(word & ((uint64_t{1} << (cell.x & 63)) - 1));
  }

  const GridLayer& layer_;
  size_t words_across_;
  std::vector<uint32_t> free_before_;  // For each word of each row, and then the total.
  std::vector<uint32_t> island_of_region_;
  size_t groups_ = kMaxGroups;
  PriceScale scale_;
  LargeArray<Heights> heights_;
};

}  // namespace jerboa
