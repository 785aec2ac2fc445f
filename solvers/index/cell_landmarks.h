#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/grid/cell_numbers.h"
#include "solvers/search/grid/grid_regions.h"
#include "solvers/search/landmarks.h"

namespace jerboa {

// Landmarks with heights for every free cell of a layer. Immutable.
class CellLandmarks {
 public:
  // Takes fewer lanes for a large map or a small budget; RESOURCE_EXHAUSTED if not even four fit.
  // `regions` are of a layer without patches, and must outlive the result.
  static absl::StatusOr<std::unique_ptr<const CellLandmarks>> Build(const GridRegions& regions,
                                                                    const IndexBudget& budget);

  const Landmarks<false>& heights() const { return heights_; }

  // A free cell's number in heights(): they are counted row by row.
  size_t NumberOf(Cell cell) const { return numbers_.Of(cell); }

  // The prices that heights are sums of. Unless they are rounded down, each is within kPriceError
  // of its true share, and a search may use them in place of the true costs.
  const PriceScale& scale() const { return scale_; }
  static constexpr double kPriceError = 5e-8;

  // Free cells on different islands have no way between them, and their heights are unrelated.
  uint32_t IslandOf(Cell cell) const { return island_of_region_[regions_.Of(cell)]; }

  size_t Bytes() const;

 private:
  explicit CellLandmarks(const GridRegions& regions);

  bool Survey(const IndexBudget& budget);

  const GridRegions& regions_;
  const GridLayer& layer_;
  CellNumbers numbers_;
  std::vector<uint32_t> island_of_region_;
  PriceScale scale_;
  Landmarks<false> heights_;
};

}  // namespace jerboa
