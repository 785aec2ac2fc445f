#include "solvers/queries/grid/window.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace jerboa {

GridShape ShapeOf(const GridLayer& layer) {
  const GridLayout* const layout = layer.units().layout();
  if (layout == nullptr) return {layer.bounds()};
  return {layout->extent(), layout->has_floors(), layout->floors(), layout->tiling()};
}

absl::StatusOr<Window> Window::Of(const GridLayer& layer, const std::optional<Box>& numbers,
                                  const std::optional<Floors>& floors) {
  const GridShape shape = ShapeOf(layer);
  const Floors wanted = shape.has_floors ? floors.value_or(shape.floors) : shape.floors;
  if ((numbers && numbers->empty()) || wanted.max < wanted.min)
    return absl::InvalidArgumentError("window.min lies beyond window.max");
  const Window window(
      layer.units().layout(), shape.extent.Intersect(numbers.value_or(shape.extent)),
      {std::max(wanted.min, shape.floors.min), std::min(wanted.max, shape.floors.max)});
  if (window.floors_.max < window.floors_.min) {
    return absl::InvalidArgumentError(absl::StrCat("the window lies outside the map's floors, ",
                                                   shape.floors.min, " to ", shape.floors.max));
  }
  if (window.numbers_.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the window lies outside the ", shape.extent.width(), "x", shape.extent.height(), " map"));
  }
  // A sparse map's extent may be far larger than any plane.
  constexpr double kMostCells = 1.0 * kMaxGridSide * kMaxGridSide;
  if (1.0 * window.numbers_.width() * window.numbers_.height() * window.floors_.count() >
      kMostCells)
    return absl::ResourceExhaustedError("the window has too many cells; ask for a smaller one");
  return window;
}

}  // namespace jerboa
