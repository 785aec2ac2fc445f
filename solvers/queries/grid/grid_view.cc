#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "solvers/queries/grid/grid_queries.h"

namespace jerboa {

absl::StatusOr<Box> ClipWindow(const GridLayer& layer, const std::optional<Box>& window) {
  if (!window) return layer.bounds();
  if (window->empty()) return absl::InvalidArgumentError("window.min lies beyond window.max");
  const Box clipped = window->Intersect(layer.bounds());
  if (!clipped.empty()) return clipped;
  return absl::InvalidArgumentError(
      absl::StrCat("the window lies outside the ", layer.width(), "x", layer.height(), " map"));
}

absl::StatusOr<MapView> ViewGrid(const GridRegions& regions, const ViewQuery& query) {
  const GridLayer& layer = regions.layer();
  const GridUnits& units = layer.units();
  GridView grid{.width = layer.width(),
                .height = layer.height(),
                .cell_size = units.cell_size(),
                .origin = units.origin(),
                .world_units = units.world_units()};
  JERBOA_ASSIGN_OR_RETURN(grid.window, ClipWindow(layer, query.window));
  const Box& window = grid.window;

  // Copied 32 cells at a time, into a buffer with room for the last store to overshoot.
  const size_t bytes = (static_cast<size_t>(window.width()) * window.height() + 7) / 8;
  std::vector<uint8_t> packed(bytes + 8);
  size_t bit = 0;
  for (int32_t y = window.min.y; y <= window.max.y; ++y) {
    Checkpoint();
    for (int32_t x = window.min.x; x <= window.max.x; x += 32) {
      const int32_t count = std::min(32, window.max.x - x + 1);
      const uint64_t cells =
          Bitmap::WordAt(layer.rows().Row(y), x / 8) >> x % 8 & ((uint64_t{1} << count) - 1);
      const uint64_t word = packed[bit / 8] | cells << bit % 8;
      std::memcpy(&packed[bit / 8], &word, sizeof(word));
      bit += count;
    }
  }
  grid.walkable.assign(packed.begin(), packed.end() - 8);

  const auto list = [&](auto& values, auto value_at) {
    values.reserve(bit);
    window.ForEach([&](Cell cell) {
      if (cell.x == window.min.x) Checkpoint();
      values.push_back(layer.IsFree(cell) ? value_at(cell) : 0);
    });
  };
  if (query.regions) list(grid.regions, [&](Cell cell) { return regions.Of(cell); });
  if (query.costs)
    list(grid.costs, [&](Cell cell) { return static_cast<float>(layer.CostAt(cell)); });
  return MapView{.grid = std::move(grid)};
}

}  // namespace jerboa
