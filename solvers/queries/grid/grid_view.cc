#include <set>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/status_macros.h"
#include "solvers/queries/grid/grid_queries.h"
#include "solvers/queries/grid/window.h"

namespace jerboa {

namespace {

// Copied 32 cells at a time, into a buffer with room for the last store to overshoot.
std::string PackWalkable(const GridLayer& layer, const Window& window) {
  Checkpoint(window.size() / 8);
  std::string packed((window.size() + 7) / 8 + 8, 0);
  window.ForEachRun([&](Cell first, int32_t count, size_t bit) {
    for (int32_t x = first.x; count > 0; x += 32, count -= 32, bit += 32) {
      const uint64_t cells = Bitmap::WordAt(layer.rows().Row(first.y), x / 8) >> x % 8 &
                             ((uint64_t{1} << std::min(32, count)) - 1);
      auto* const bytes = reinterpret_cast<uint8_t*>(&packed[bit / 8]);
      Bitmap::PutWord(bytes, 0, Bitmap::WordAt(bytes, 0) | cells << bit % 8);
    }
  });
  packed.resize(packed.size() - 8);
  return packed;
}

std::vector<Figure> LinkFigures(const GridLayer& layer) {
  std::vector<Figure> figures;
  std::set<const GridLink*> drawn;
  for (const Hop& hop : layer.base().links().hops()) {
    if (!drawn.insert(hop.link).second) continue;
    figures.push_back(
        {.kind = "link",
         .id = hop.link->id,
         .points = {layer.units().PointOf(hop.link->from), layer.units().PointOf(hop.link->to)},
         .shut = !layer.links().IsOpen(hop),
         .one_way = !hop.link->two_way});
  }
  return figures;
}

}  // namespace

absl::StatusOr<MapView> ViewGrid(const GridRegions& regions, const ViewQuery& query) {
  const GridLayer& layer = regions.layer();
  const GridUnits& units = layer.units();
  JERBOA_ASSIGN_OR_RETURN(const Window window, Window::Of(layer, query.window, query.floors));
  const GridShape shape = ShapeOf(layer);
  GridView grid{.width = shape.extent.width(),
                .height = shape.extent.height(),
                .cell_size = units.cell_size(),
                .origin = units.origin(),
                .world_units = units.world_units(),
                .window = window.numbers(),
                .walkable = PackWalkable(layer, window),
                .floors = window.floors(),
                .shape = shape};

  const auto for_each_free = [&](auto visit) {
    window.ForEachRun([&](Cell cell, int32_t count, size_t index) {
      for (; count > 0; --count, ++cell.x, ++index) {
        if (layer.rows().Get(cell)) visit(cell, index);
      }
    });
  };
  const auto list = [&](auto& values, auto value_at) {
    ResizeInSteps(values, window.size());
    for_each_free([&](Cell cell, size_t index) { values[index] = value_at(cell); });
  };
  if (query.regions) list(grid.regions, [&](Cell cell) { return regions.Of(cell); });
  if (query.costs)
    list(grid.costs, [&](Cell cell) { return static_cast<float>(layer.CostAt(cell)); });
  if (query.exits) {
    list(grid.exits, [&](Cell cell) {
      DirectionSet exits = 0;
      ForEachDirection(layer.StandingMovesFrom(cell),
                       [&](Direction way) { exits |= 1U << window.AsSeen(way); });
      return static_cast<char>(exits);
    });
  }
  if (query.exits && layer.has_walls()) {
    for_each_free([&](Cell cell, size_t) {
      if (!layer.IsEntrance(cell)) return;
      const auto [number, floor] = window.NumberOf(cell);
      grid.entrances.push_back({1.0 * number.x, 1.0 * number.y, 1.0 * floor});
    });
  }
  if (query.tight && layer.profile().size > 1) {
    ResizeInSteps(grid.tight, window.size());
    window.ForEachRun([&](Cell cell, int32_t count, size_t index) {
      for (; count > 0; --count, ++cell.x, ++index)
        grid.tight[index] = static_cast<char>(layer.IsGround(cell) && !layer.rows().Get(cell));
    });
  }
  MapView view{.grid = std::move(grid)};
  if (query.links) view.floors.push_back({.figures = LinkFigures(layer)});
  return view;
}

}  // namespace jerboa
