// The part of MapPicture that is particular to grids.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "base/vector.h"
#include "maps/grid/direction.h"
#include "maps/warp.h"
#include "service/picture/map_picture.h"
#include "service/picture/palette.h"

namespace jerboa {

using namespace palette;  // NOLINT(google-build-using-namespace)

namespace {

constexpr Color kEntranceColor{150, 110, 200};

size_t IndexOf(const GridView& grid, Cell number, int32_t floor) {
  const Box& window = grid.window;
  const size_t row =
      static_cast<size_t>(floor - grid.floors.min) * window.height() + number.y - window.min.y;
  return row * window.width() + number.x - window.min.x;
}

Point PointOfNumber(const GridView& grid, const Point& number) {
  if (!grid.world_units) return number;
  return {grid.origin.x + (number.x + 0.5) * grid.cell_size,
          grid.origin.y + (number.y + 0.5) * grid.cell_size, number.z};
}

bool IsWalkable(const GridView& grid, size_t cell) {
  return (grid.walkable[cell / 8] >> (cell % 8) & 1) != 0;
}

Color CellColor(const GridView& grid, size_t cell) {
  if (!IsWalkable(grid, cell)) return kInk;
  if (!grid.regions.empty()) return RegionColor(grid.regions[cell]);
  if (grid.costs.empty()) return kGround;
  const double doublings = std::log2(grid.costs[cell]);
  return Mix(kGround, doublings < 0 ? kCheapGround : kDearGround,
             1 - std::exp2(-std::abs(doublings) * (doublings < 0 ? 2 : 0.5)));
}

}  // namespace

ViewQuery ViewAround(const WorldInfo& map, std::span<const Point> points) {
  constexpr double kMostCells = 1 << 20;
  constexpr int32_t kBorder = 48;
  ViewQuery view{.exits = map.kind == MapKind::kGrid};
  const GridShape& shape = map.shape;
  if (points.empty() || (!shape.has_floors && shape.extent.min == Cell{})) return view;
  const auto within = [](double value, int32_t min, int32_t max) {
    return static_cast<int32_t>(std::clamp<double>(std::floor(value), min, max));
  };
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &Point::z);
  view.floors = {within(lowest.z, shape.floors.min, shape.floors.max),
                 within(highest.z, shape.floors.min, shape.floors.max)};
  if (1.0 * map.width * map.height * shape.floors.count() <= kMostCells) return view;
  const MapExits& frame = *map.exits;
  for (const Point& point : points) {
    const Point number = (point - frame.first_cell) * (1 / frame.spacing);
    const Cell cell{within(number.x, shape.extent.min.x, shape.extent.max.x),
                    within(number.y, shape.extent.min.y, shape.extent.max.y)};
    const Box around = Box{cell, cell}.Grown(kBorder);
    view.window = around.Join(view.window.value_or(around));
  }
  return view;
}

MapPicture::Layout MapPicture::LayOutGrid(const GridView& grid, int size) {
  const int columns = std::max(grid.window.width(), 1);
  const int rows = std::max(grid.window.height(), 1);
  const int floors = grid.floors.count();
  double pixels = std::min(1.0 * size / std::max(columns, rows) / std::sqrt(floors), 48.0);
  // Whole pixels keep the cells sharp. Only a huge grid is shrunk below one pixel to the cell.
  pixels = pixels >= 1 ? std::round(pixels) : std::min(1.0, pixels * 4);
  const double unit = grid.world_units ? grid.cell_size : 1;
  const Point corner = grid.world_units ? grid.origin : Point{-0.5, -0.5};
  Layout layout{
      .origin = {corner.x + grid.window.min.x * unit, corner.y + grid.window.min.y * unit},
      .scale = {pixels / unit, pixels / unit},
      .cell_pixels = pixels,
      .grid = grid.shape};
  layout.grid->floors = grid.floors;
  Point panel{columns * pixels, rows * pixels};
  if (const Tiling& tiling = grid.shape.tiling; tiling.lattice != Lattice::kSquare) {
    // The lines that interlock lie closer than the cells within one.
    const double pitch = tiling.lattice == Lattice::kHexagonal ? std::numbers::sqrt3 / 2 : 0.5;
    const auto across = tiling.by_columns ? &Point::x : &Point::y;
    layout.scale.*across *= pitch;
    layout.origin.*across -= 0.5;
    panel.*across *= pitch;
    panel = panel + Point{pixels, pixels} * 0.75;
    layout.cell_pixels *= std::sqrt(pitch);
  }
  layout.panels.assign(floors, {.shown = true});
  if (grid.shape.has_floors) {
    Arrange(panel, /*titled=*/true, layout);
    return layout;
  }
  const int width = static_cast<int>(std::ceil(panel.x));
  layout.width = std::max(width + 2 * kMargin, kMinWidth);
  layout.height = static_cast<int>(std::ceil(panel.y)) + kMargin + kTextRow;
  layout.panels[0].corner = {std::floor((layout.width - width) / 2.0), kMargin};
  return layout;
}

void MapPicture::DrawGrid(const GridView& grid) {
  if (grid.window.empty()) return;
  for (int32_t floor = grid.floors.min; floor <= grid.floors.max; ++floor) {
    const Point corner = layout_.panels[floor - grid.floors.min].corner;
    if (grid.shape.has_floors)
      canvas_.Text({corner.x, corner.y - kTextRow + 6}, absl::StrCat("floor ", floor), kInk,
                   kTextScale);
    if (grid.shape.tiling.lattice != Lattice::kSquare) {
      DrawInterlocking(grid);
      continue;
    }
    DrawSquares(grid, floor);
    if (!grid.exits.empty() && layout_.cell_pixels >= 3) DrawWalls(grid, floor);
  }
  for (const Point& entrance : grid.entrances)
    DrawDot(PointOfNumber(grid, entrance), kEntranceColor,
            std::max(layout_.cell_pixels * 0.35, 1.0));
}

void MapPicture::DrawSquares(const GridView& grid, int32_t floor) {
  const Point corner = layout_.panels[floor - grid.floors.min].corner;
  const double pixels = layout_.cell_pixels;
  const auto edge = [pixels](double start, int cell) {
    return static_cast<int>(start + cell * pixels);
  };
  grid.window.ForEach([&](Cell number) {
    const int x = number.x - grid.window.min.x;
    const int y = number.y - grid.window.min.y;
    Box box{{edge(corner.x, x), edge(corner.y, y)},
            {edge(corner.x, x + 1) - 1, edge(corner.y, y + 1) - 1}};
    if (box.empty()) return;
    const Color color = CellColor(grid, IndexOf(grid, number, floor));
    if (pixels >= 8 && color != kInk) {  // Rules the cells apart.
      canvas_.FillBox(box, Mix(color, kInk, 0.08));
      box.max = {box.max.x - 1, box.max.y - 1};
    }
    canvas_.FillBox(box, color);
  });
}

// A wall that holds one way only is drawn in red.
void MapPicture::DrawWalls(const GridView& grid, int32_t floor) {
  const double half = layout_.cell_pixels / 2;
  grid.window.ForEach([&](Cell number) {
    for (const Direction side : {kEast, kSouth}) {
      if (!grid.window.Contains(Step(number, side))) continue;
      const size_t here = IndexOf(grid, number, floor);
      const size_t there = IndexOf(grid, Step(number, side), floor);
      const int ways = (grid.exits[here] >> side & 1) + (grid.exits[there] >> Turn(side, 4) & 1);
      if (ways == 2 || !IsWalkable(grid, here) || !IsWalkable(grid, there)) continue;
      const Point middle =
          ToPixels(PointOfNumber(grid, {1.0 * number.x, 1.0 * number.y, 1.0 * floor}));
      const Point end = middle + Point{half, half};
      const Point start = middle + (side == kEast ? Point{half, -half} : Point{-half, half});
      canvas_.Stroke(std::array{start, end}, std::clamp(half / 3, 1.0, 4.0),
                     ways == 0 ? kInk : kShut);
    }
  });
}

void MapPicture::DrawInterlocking(const GridView& grid) {
  const Tiling& tiling = grid.shape.tiling;
  const bool hexagonal = tiling.lattice == Lattice::kHexagonal;
  const int sides = hexagonal ? 6 : 4;
  const double along = tiling.by_columns ? layout_.scale.y : layout_.scale.x;
  const double radius = along / (hexagonal ? std::numbers::sqrt3 : 2) - (along >= 8 ? 0.5 : -0.3);
  std::vector<Point> outline(sides);
  grid.window.ForEach([&](Cell number) {
    const Point middle = ToPixels(Point{1.0 * number.x, 1.0 * number.y});
    for (int i = 0; i < sides; ++i) {
      const double angle = std::numbers::pi * (2.0 * i / sides + (tiling.by_columns ? 0 : 0.5));
      outline[i] = middle + Point{std::cos(angle), std::sin(angle)} * radius;
    }
    canvas_.FillPolygon(outline, CellColor(grid, IndexOf(grid, number, 0)));
  });
}

}  // namespace jerboa
