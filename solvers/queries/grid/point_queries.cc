#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "base/random.h"
#include "solvers/queries/grid/grid_queries.h"
#include "solvers/queries/grid/window.h"
#include "solvers/search/best_first.h"
#include "solvers/search/grid/nearest.h"

namespace jerboa {
namespace {

struct PointScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + reachable.Bytes() + nearest.capacity() * sizeof(Cell) +
           counts.capacity() * sizeof(uint64_t);
  }

  Reachable reachable;
  std::vector<Cell> nearest;
  std::vector<uint64_t> counts;
};

double RadiusInCells(const GridUnits& units, double radius) {
  return radius == 0 ? std::numeric_limits<double>::infinity() : radius / units.cell_size();
}

// One RandomPoint. It throws darts, which nearly always hit; failing that it narrows the board, and
// at last counts the cells. Each stage is uniform over the same cells, so the whole is too.
class CellLottery {
 public:
  CellLottery(const GridContext& grid, const RandomPointQuery& query)
      : layer_(grid.layer),
        regions_(grid.regions),
        workspace_(grid.workspace),
        scratch_(workspace_.Get<PointScratch>()),
        home_(grid.units.CellAt(query.center)),
        centre_(grid.units.InCells(query.center)),
        radius_(std::min(RadiusInCells(grid.units, query.radius), 2.0 * kMaxGridSide) +
                kDistanceSlack),
        unlimited_(query.radius == 0),
        state_(query.seed) {
    regions_.FindReachable(home_, scratch_.reachable);
  }

  // Nothing if no cell qualifies.
  absl::StatusOr<std::optional<Cell>> Draw() {
    Box board = Grown({home_, home_},
                      static_cast<int32_t>(std::lround(layer_.units().LinesWithin(radius_))));
    if (!unlimited_) board = board.Intersect(layer_.units().SheetOf(home_));
    if (const auto cell = ThrowDarts(board, 32)) return cell;
    board = board.Intersect(AroundReachable(board));
    if (const auto cell = ThrowDarts(board, 2 * board.height())) return cell;
    return DrawByCounting(board);
  }

 private:
  uint64_t Below(uint64_t count) {
    return static_cast<uint64_t>(__uint128_t{SplitMix(state_)} * count >> 64);
  }

  Box Grown(const Box& box, int32_t by) const {
    return layer_.bounds().Intersect(
        {{box.min.x - by, box.min.y - by}, {box.max.x + by, box.max.y + by}});
  }

  bool IsReachable(Cell cell) {
    return layer_.IsFree(cell) && scratch_.reachable.Contains(regions_.Of(cell));
  }
  bool IsNear(Cell cell) const {
    return SquaredDistanceOn(layer_.units(), cell, centre_) <= radius_ * radius_;
  }
  bool Qualifies(Cell cell) {
    return IsNear(cell) && IsReachable(cell) && !layer_.IsEntrance(cell);
  }

  std::optional<Cell> ThrowDarts(const Box& board, int32_t darts) {
    for (; darts > 0; --darts) {
      const Cell cell{board.min.x + static_cast<int32_t>(Below(board.width())),
                      board.min.y + static_cast<int32_t>(Below(board.height()))};
      if (Qualifies(cell)) return cell;
    }
    return std::nullopt;
  }

  // A box round all that is reachable, or round `board`. Nothing walks out of a box that has no
  // reachable cell just outside it.
  Box AroundReachable(const Box& board) {
    Box box{home_, home_};
    for (const Hop& hop : layer_.links().hops()) {
      if (IsReachable(hop.to)) box = box.Join({hop.to, hop.to});
    }
    for (int32_t by = 2; box.Join(board) != box; by *= 2) {
      box = Grown(box, by);
      bool leaks = false;
      for (int32_t x = box.min.x - 1; x <= box.max.x + 1 && !leaks; ++x) {
        leaks = IsReachable({x, box.min.y - 1}) || IsReachable({x, box.max.y + 1});
      }
      for (int32_t y = box.min.y; y <= box.max.y && !leaks; ++y) {
        leaks = IsReachable({box.min.x - 1, y}) || IsReachable({box.max.x + 1, y});
      }
      if (!leaks) break;
    }
    return box;
  }

  // Calls visit(first x, length) for each run of qualifying cells in one row of the board.
  template <class Visit>
  void ForEachRun(const Box& board, int32_t y, Visit visit) {
    const double dy = y - centre_.y;
    const double half = layer_.units().hexagonal()
                            ? board.width()
                            : std::sqrt(std::max(0.0, radius_ * radius_ - dy * dy));
    Cell cell{std::max(board.min.x, static_cast<int32_t>(centre_.x - half) - 1), y};
    int32_t last = std::min(board.max.x, static_cast<int32_t>(centre_.x + half) + 1);
    while (cell.x <= last && !IsNear(cell)) ++cell.x;
    while (cell.x <= last && !IsNear({last, y})) --last;
    while (cell.x <= last) {
      const int32_t length = 1 + layer_.RunAfter<1>(cell, last - cell.x);
      if (Qualifies(cell)) visit(cell.x, length);
      cell.x += length;
    }
  }

  absl::StatusOr<std::optional<Cell>> DrawByCounting(const Box& board) {
    std::vector<uint64_t>& counts = scratch_.counts;  // Of the cells above each row.
    counts.assign(1, 0);
    for (int32_t y = board.min.y; y <= board.max.y; ++y) {
      if (y % 16 == 0 && workspace_.ShouldStop()) return StoppedError();
      counts.push_back(counts.back());
      ForEachRun(board, y, [&](int32_t, int32_t length) { counts.back() += length; });
    }
    std::optional<Cell> drawn;
    if (counts.back() == 0) return drawn;
    const uint64_t number = Below(counts.back());
    const auto row = std::ranges::upper_bound(counts, number) - 1;
    const int32_t y = board.min.y + static_cast<int32_t>(row - counts.begin());
    auto left = static_cast<int32_t>(number - *row);
    ForEachRun(board, y, [&](int32_t x, int32_t length) {
      if (left >= 0 && left < length) drawn = Cell{x + left, y};
      left -= length;
    });
    return drawn;
  }

  const GridLayer& layer_;
  const GridRegions& regions_;
  Workspace& workspace_;
  PointScratch& scratch_;
  const Cell home_;
  const Point centre_;
  const double radius_;
  const bool unlimited_;
  uint64_t state_;
};

}  // namespace

PointResult AnswerOnGrid(const GridContext& grid, const NearestQuery& query) {
  // From further away than this, in cells, a double cannot tell which cell is the nearest.
  constexpr int32_t kFarthest = 10'000'000;
  const Cell own = grid.units.CellAt(query.point);
  if (grid.layer.IsFree(own)) return {Outcome::kFound, grid.units.PointOf(own)};
  const Box extent = ShapeOf(grid.layer).extent;
  if (const Cell number = grid.units.NumberAt(query.point);
      StepsBetween(number, extent.Clamp(number)) > kFarthest)
    return {Outcome::kOutOfBounds};
  std::vector<Cell>& nearest = grid.workspace.Get<PointScratch>().nearest;
  FindNearestFree(
      grid.layer, query.point, RadiusInCells(grid.units, query.radius), [](Cell) { return true; },
      nearest);
  if (!nearest.empty()) return {Outcome::kFound, grid.units.PointOf(nearest[0])};
  return {grid.units.IsOnMap(query.point) ? Outcome::kUnreachable : Outcome::kOutOfBounds};
}

absl::StatusOr<PointResult> AnswerOnGrid(const GridContext& grid, const RandomPointQuery& query) {
  const Cell home = grid.units.CellAt(query.center);
  if (!grid.units.IsOnMap(query.center)) return PointResult{Outcome::kOutOfBounds};
  if (!grid.layer.IsFree(home)) return PointResult{Outcome::kStartBlocked};
  const absl::StatusOr<std::optional<Cell>> drawn = CellLottery(grid, query).Draw();
  if (!drawn.ok()) return drawn.status();
  if (!*drawn && grid.layer.IsEntrance(home))
    return PointResult{Outcome::kFound, grid.units.PointOf(home)};
  // A radius too small to hold any cell's centre still holds its own.
  return PointResult{Outcome::kFound,
                     *drawn ? grid.units.PointOf(**drawn) : grid.AsGiven(query.center)};
}

}  // namespace jerboa
