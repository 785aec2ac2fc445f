#include "solvers/search/grid/range_area.h"

#include <algorithm>
#include <cmath>

namespace jerboa {

void RangeArea::Fill(const GridLayer& layer, const GridLayer& seen, const GoalSet& goals,
                     const Goal& goal) {
  layer_ = &layer;
  box_ = goals.BoxOf(layer, goal);
  stride_ = box_.width() / 8 + 12;
  bytes_.assign((box_.height() + 2) * stride_ + box_.min.x / 8, 0);
  const GoalRange& range = *goals.range();

  // Flips the free cells of a row that are within `radius`, as within(squared distance) decides.
  const auto flip_disc = [&](int32_t y, double radius, auto within) {
    const double down = std::abs(y - goal.centre.y);
    double half = range.metric == RangeMetric::kManhattan ? radius - down : radius;
    if (range.metric == RangeMetric::kEuclidean)
      half = std::sqrt(std::max(radius * radius - down * down, 0.0));
    half = std::clamp<double>(down > radius + 1 ? 0 : half, 0, kMaxGridSide);
    int32_t low = std::max(box_.min.x, static_cast<int32_t>(goal.centre.x - half) - 1);
    int32_t high = std::min(box_.max.x, static_cast<int32_t>(goal.centre.x + half) + 1);
    while (low <= high && !within(goals.SquaredRange(layer, {low, y}, goal))) ++low;
    while (low <= high && !within(goals.SquaredRange(layer, {high, y}, goal))) --high;
    uint8_t* const row = &bytes_[OffsetOf(y)];
    for (int32_t byte = box_.min.x / 8; byte * 8 <= high; byte += 8) {
      if (low >= byte * 8 + 64) continue;
      const uint64_t span = ~uint64_t{0} << std::max(0, low - byte * 8) &
                            ~uint64_t{0} >> std::max(0, byte * 8 + 63 - high);
      const uint64_t free = Bitmap::WordAt(layer.rows().Row(y), byte);
      Bitmap::PutWord(row, byte, Bitmap::WordAt(row, byte) ^ (span & free));
    }
  };
  const bool hexagonal = layer.units().hexagonal();
  for (int32_t y = box_.min.y; y <= box_.max.y && !hexagonal; ++y) {
    flip_disc(y, range.max, [&](double squared) { return !goals.IsBeyondRange(squared); });
    if (range.min == 0) continue;
    flip_disc(y, range.min, [&](double squared) { return goals.IsShortOfRange(squared); });
  }
  const auto settle = [&](Cell cell) {
    const bool holds = layer.IsFree(cell) && goals.InRange(seen, cell, goal);
    bytes_[OffsetOf(cell.y) + cell.x / 8] ^= (holds != Contains(cell)) << cell.x % 8;
  };
  settle(goal.cell);
  if (hexagonal) {
    box_.ForEach([&](Cell cell) {
      if (cell.x == box_.min.x) Checkpoint();
      settle(cell);
    });
  } else if (range.needs_sight) {
    ForEachAmong(layer.rows(), settle);
  } else if (layer.has_walls() && layer.walls()->MayMeet(box_)) {
    ForEachAmong(layer.rows(), [&](Cell cell) {
      if (layer.IsEntrance(cell)) settle(cell);
    });
  }
}

}  // namespace jerboa
