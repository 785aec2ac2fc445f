#include "maps/grid/plane_patches.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/checkpoint.h"

namespace jerboa {
namespace {

// Appends a patch of the plane for each part of `patch` that is on the map.
void AppendParts(const GridLayout& layout, const Patch& patch, std::vector<Patch>& parts) {
  const Box numbers = ExtentOf(patch);
  if (numbers.empty()) return;
  layout.ForEachPart(numbers, FloorsOf(patch, layout), [&](const Sheet& sheet, const Box& cells) {
    Checkpoint(sizeof(Patch) * 2);
    Patch& part = parts.emplace_back(Patch{.id = std::to_string(parts.size()),
                                           .min = Point{1.0 * cells.min.x, 1.0 * cells.min.y},
                                           .terrain = patch.terrain,
                                           .cost = patch.cost});
    if (patch.rows.empty()) {
      part.max = {1.0 * cells.max.x, 1.0 * cells.max.y};
      return;
    }
    part.rows.resize(cells.height());
    cells.ForEach([&](Cell cell) {
      if (cell.x == cells.min.x) Checkpoint();
      const Cell number = layout.NumberOf(sheet, cell);
      part.rows[cell.y - cells.min.y] +=
          patch.rows[number.y - numbers.min.y][number.x - numbers.min.x];
    });
  });
}

}  // namespace

Floors FloorsOf(const Patch& patch, const GridLayout& layout) {
  if (!layout.has_floors()) return {};
  const auto floor_of = [](const Point& point) {
    return static_cast<int32_t>(std::clamp(point.z, -1e9, 1e9));
  };
  const Point min = patch.min.value_or(Point{});
  return {floor_of(min), floor_of(patch.max.value_or(min))};
}

PlanePatches::PlanePatches(const GridLayout& layout, const PatchSet& given,
                           std::span<const PatchSet::Entry> given_touched, bool whole) {
  std::vector<Patch> parts;
  std::optional<Box> near;
  for (const PatchSet::Entry& patch : given_touched) {
    AppendParts(layout, *patch, parts);
    const Box numbers = ExtentOf(*patch).Intersect(layout.extent());
    if (!numbers.empty()) near = numbers.Join(near.value_or(numbers));
  }
  for (Patch& part : parts) touched.push_back(std::make_shared<const Patch>(std::move(part)));
  parts.clear();
  if (!near) return;
  // Whole tiles are painted, and one of staggered cells spans 31 rows.
  given.ForEachMeeting(whole ? layout.extent() : near->Grown(32),
                       [&](const Patch& patch) { AppendParts(layout, patch, parts); });
  std::vector<PatchSet::Entry> unused;
  patches = patches.Change({}, std::move(parts), unused);
}

}  // namespace jerboa
