#include "maps/grid/grid_layout.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/checkpoint.h"
#include "base/random.h"
#include "maps/grid/grid_data.h"

namespace jerboa {
namespace {

Box Shrunk(const Box& box, int bits) {
  return {{box.min.x >> bits, box.min.y >> bits}, {box.max.x >> bits, box.max.y >> bits}};
}

}  // namespace

GridLayout::GridLayout(std::vector<Sheet> sheets, const Tiling& tiling, bool has_floors,
                       int64_t max_cells)
    : sheets_(std::move(sheets)),
      tiling_(tiling),
      has_floors_(has_floors),
      extent_(sheets_[0].numbers),
      floors_{sheets_[0].floor, sheets_[0].floor} {
  int64_t area = 0;
  for (Sheet& sheet : sheets_) {
    extent_ = extent_.Join(sheet.numbers);
    floors_ = {std::min(floors_.min, sheet.floor), std::max(floors_.max, sheet.floor)};
    sheet.shift = {};
    sheet.cells = HullOf(sheet, sheet.numbers);
    size_ = {sheet.cells.width(), sheet.cells.height()};
    if (std::max(size_.width, size_.height) > kMaxGridSide) return;
    area += size_.width * size_.height;
  }
  if (area > max_cells) {
    size_.width = size_.height = std::llround(std::sqrt(area)) + 1;
    return;
  }
  Pack();
  if (std::max(size_.width, size_.height) > kMaxGridSide || size_.width * size_.height > max_cells)
    return;

  tiles_across_ = size_.width / 16 + 1;
  by_tile_.resize(tiles_across_ * (size_.height / 16 + 1));
  for (size_t i = 0; i < sheets_.size(); ++i) {
    Shrunk(sheets_[i].cells, 4).ForEach([&](Cell tile) {
      by_tile_[tile.y * tiles_across_ + tile.x] = i;
    });
  }
  buckets_ = std::bit_ceil(sheets_.size() + area / 4096);
  by_block_ = Lists<uint16_t>(buckets_, [&](auto put) {
    for (size_t i = 0; i < sheets_.size(); ++i) {
      Shrunk(sheets_[i].numbers, 6).ForEach([&](Cell block) {
        put(BucketOf(block, sheets_[i].floor), i);
      });
    }
  });
}

// The tallest first, each as high up as those before leave room for. All is in tiles of 16 cells.
void GridLayout::Pack() {
  const auto tiles = [](int32_t cells) { return cells / 16 + 1; };  // With void after the last.
  std::vector<Sheet*> order(sheets_.size());
  std::iota(order.begin(), order.end(), sheets_.data());
  std::ranges::stable_sort(order, std::greater(), [](auto* each) { return each->cells.height(); });
  double area = 0;
  int32_t across = 0;
  for (const Sheet& sheet : sheets_) {
    area += tiles(sheet.cells.width()) * tiles(sheet.cells.height());
    across = std::max(across, tiles(sheet.cells.width()));
  }
  std::vector<int32_t> skyline(std::max(across, static_cast<int32_t>(std::sqrt(area))));
  size_ = {};
  for (Sheet* sheet : order) {
    Checkpoint();
    const int32_t width = tiles(sheet->cells.width());
    Cell best{0, INT32_MAX};
    for (int32_t x = 0; x + width <= std::ssize(skyline); ++x) {
      if (x > 0 && skyline[x] >= skyline[x - 1]) continue;
      const int32_t y = std::ranges::max(std::span(skyline).subspan(x, width));
      if (y < best.y) best = {x, y};
    }
    std::fill_n(&skyline[best.x], width, best.y + tiles(sheet->cells.height()));
    size_.width = std::max<int64_t>(size_.width, best.x * 16 + sheet->cells.width());
    size_.height = std::max<int64_t>(size_.height, best.y * 16 + sheet->cells.height());
    if (size_.height > kMaxGridSide) return;
    sheet->shift = {best.x * 16 - sheet->cells.min.x, best.y * 16 - sheet->cells.min.y};
    sheet->cells = HullOf(*sheet, sheet->numbers);
  }
}

size_t GridLayout::BucketOf(Cell block, int32_t floor) const {
  uint64_t key = (static_cast<uint64_t>(floor) << 48) + (static_cast<uint64_t>(block.y) << 24) +
                 static_cast<uint64_t>(block.x);
  return SplitMix(key) & (buckets_ - 1);
}

const Sheet* GridLayout::SheetWith(Cell number, int32_t floor) const {
  for (const uint16_t i : by_block_[BucketOf({number.x >> 6, number.y >> 6}, floor)]) {
    if (sheets_[i].floor == floor && sheets_[i].numbers.Contains(number)) return &sheets_[i];
  }
  return nullptr;
}

const Sheet* GridLayout::SheetNearest(Cell number, int32_t floor) const {
  const Sheet* nearest = SheetWith(number, floor);
  if (nearest != nullptr) return nearest;
  const auto distance = [&](const Sheet& sheet) {
    const Cell edge = sheet.numbers.Clamp(number);
    return std::hypot(1.0 * edge.x - number.x, 1.0 * edge.y - number.y);
  };
  double least = INFINITY;
  for (const Sheet& sheet : sheets_) {
    if (sheet.floor != floor || distance(sheet) >= least) continue;
    least = distance(sheet);
    nearest = &sheet;
  }
  return nearest;
}

Cell GridLayout::Slanted(Cell number) const {
  if (tiling_.by_columns) std::swap(number.x, number.y);
  const int32_t before = (number.y + int32_t{!tiling_.shifts_even}) >> 1;
  return {before + number.x, number.y - before - number.x};
}

Cell GridLayout::Unslanted(Cell slanted) const {
  const int32_t line = slanted.x + slanted.y;
  const int32_t along = slanted.x - ((line + int32_t{!tiling_.shifts_even}) >> 1);
  return tiling_.by_columns ? Cell{line, along} : Cell{along, line};
}

Point GridLayout::CentreOf(Cell number) const {
  const Cell slanted = Slanted(number);
  return {(slanted.x - slanted.y) / 2.0, (slanted.x + slanted.y) * std::numbers::sqrt3 / 2};
}

Box GridLayout::HullOf(const Sheet& sheet, const Box& numbers) const {
  const auto alone = [&](Cell number) { return Box{CellOf(sheet, number), CellOf(sheet, number)}; };
  return alone(numbers.min)
      .Join(alone(numbers.max))
      .Join(alone({numbers.min.x, numbers.max.y}))
      .Join(alone({numbers.max.x, numbers.min.y}));
}

// Neither number falls along a row of the plane.
Box GridLayout::RunOf(const Sheet& sheet, const Box& numbers, int32_t y) const {
  const auto row = std::views::iota(sheet.cells.min.x, sheet.cells.max.x + 1);
  const auto first = std::ranges::partition_point(row, [&](int32_t x) {
    const Cell number = NumberOf(sheet, {x, y});
    return number.x < numbers.min.x || number.y < numbers.min.y;
  });
  const auto end = std::ranges::partition_point(row, [&](int32_t x) {
    const Cell number = NumberOf(sheet, {x, y});
    return number.x <= numbers.max.x && number.y <= numbers.max.y;
  });
  const auto x_of = [&](auto at) { return static_cast<int32_t>(at - row.begin()) + row.front(); };
  return {{x_of(first), y}, {x_of(end) - 1, y}};
}

}  // namespace jerboa
