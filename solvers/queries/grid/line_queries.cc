#include <algorithm>
#include <cmath>
#include <vector>

#include "solvers/queries/grid/grid_queries.h"
#include "solvers/search/best_first.h"
#include "solvers/search/grid/line.h"

namespace jerboa {
namespace {

// The cell of `point` as seen from the sheet of `from`; or, for one too far away to have a number,
// a cell in its direction. Nothing if it is on another floor.
std::optional<Cell> AimAt(const GridUnits& units, Cell from, const Point& point) {
  constexpr double kFarthest = 1e8;
  if (const GridLayout* layout = units.layout()) {
    const Sheet& sheet = layout->SheetOf(from);
    if (sheet.floor != units.FloorAt(point)) return std::nullopt;
    return layout->CellOf(sheet, Box{}.Grown(kFarthestNumber + 1).Clamp(units.NumberAt(point)));
  }
  const double dx = point.x - units.origin().x;
  const double dy = point.y - units.origin().y;
  const double longer = std::max(std::abs(dx), std::abs(dy));
  if (longer <= kFarthest * units.cell_size() || std::isinf(longer)) return units.CellAt(point);
  return Cell{static_cast<int32_t>(dx / longer * kFarthest),
              static_cast<int32_t>(dy / longer * kFarthest)};
}

// The same as exact(layer, from, to), which is WalkLine or SightLine, but faster. Each turn
// moves one cell along the longer axis, and looks at two cells whether or not the line also moves
// across, as no predictor can guess that.
template <bool kSteep, class Passes, class Exact>
Cell SweepAlong(const GridLayer& layer, Cell from, Cell to, Passes passes, Exact exact) {
  const auto turned = [](Cell cell) { return kSteep ? Cell{cell.y, cell.x} : cell; };
  Cell at = turned(from);
  const Cell end = turned(to);
  const Cell sign{Sign(end.x - at.x), Sign(end.y - at.y)};
  const int64_t along = std::abs(int64_t{end.x} - at.x);
  const int64_t across = std::abs(int64_t{end.y} - at.y);
  for (int64_t lead = along - across; at.x != end.x;) {
    const int32_t crosses = -int32_t{lead <= 0};
    const Cell beside{at.x, at.y + (sign.y & crosses)};
    const Cell next{at.x + sign.x, beside.y};
    if (lead == 0) [[unlikely]] {
      if (exact(layer, turned(at), turned(next)) == turned(at)) break;
    } else if (!passes(turned(beside))) {
      break;
    } else if (!passes(turned(next))) {
      return turned(beside);
    }
    lead += (2 * along & crosses) - 2 * across;
    at = next;
  }
  return turned(at);
}

template <class Passes, class Exact>
Cell Sweep(const GridLayer& layer, Cell from, Cell to, Passes passes, Exact exact) {
  return std::abs(to.y - from.y) > std::abs(to.x - from.x)
             ? SweepAlong<true>(layer, from, to, passes, exact)
             : SweepAlong<false>(layer, from, to, passes, exact);
}

Cell SweepWalk(const GridLayer& layer, Cell from, Cell to) {
  if (layer.has_walls()) return WalkLine(layer, from, to);
  return Sweep(layer, from, to, [&](Cell cell) { return layer.rows().Get(cell); }, WalkLine);
}

Cell SweepSight(const GridContext& grid, Cell from, Cell to) {
  const GridLayer& layer = grid.layer;
  if (layer.has_walls() && (layer.walls()->hides_any() || grid.units.hexagonal()))
    return SightLine(layer, from, to);
  if (!grid.has_smoke) {
    // The bitmap is far quicker to read than the symbols.
    const auto passes = [&](Cell cell) { return layer.rows().Get(cell) || !layer.IsOpaque(cell); };
    return Sweep(layer, from, to, passes, SightLine);
  }
  return Sweep(layer, from, to, [&](Cell cell) { return !layer.IsOpaque(cell); }, SightLine);
}

// What to report for a start that cannot be left.
Point AsReported(const GridContext& grid, const Point& start) {
  const Cell cell = grid.units.CellAt(start);
  return grid.layer.bounds().Contains(cell) ? grid.units.PointOf(cell) : grid.AsGiven(start);
}

bool CanTakeLink(const GridLayer& layer, Cell from, Cell to, const LinkUse& use) {
  return layer.IsFree(to) && std::ranges::any_of(layer.links().From(from), [&](const Hop& hop) {
           return hop.landing == to && hop.link->id == use.id && layer.Unlocks(hop);
         });
}

}  // namespace

RayResult AnswerOnGrid(const GridContext& grid, const RayQuery& query) {
  const GridLayer& layer = grid.layer;
  const bool sight = query.mode == RayMode::kSight;
  const Cell from = grid.units.CellAt(query.start);
  if (sight ? layer.IsOpaque(from) : !layer.IsFree(from)) {
    return {false, AsReported(grid, query.start)};
  }
  const std::optional<Cell> to = AimAt(grid.units, from, query.goal);
  if (!to) return {false, grid.units.PointOf(from)};
  const Cell last = sight ? SweepSight(grid, from, *to) : SweepWalk(layer, from, *to);
  return {last == to, grid.units.PointOf(last)};
}

absl::StatusOr<CheckPathResult> AnswerOnGrid(const GridContext& grid, const CheckPathQuery& query) {
  constexpr int32_t kStepsPerPoll = 1 << 15;
  Cell at = grid.units.CellAt(query.points[0]);
  if (!grid.layer.IsFree(at)) return CheckPathResult{false, 0, AsReported(grid, query.points[0])};

  std::vector<const LinkUse*> link_of(query.links.empty() ? 0 : query.points.size());
  for (const LinkUse& use : query.links) link_of[use.segment] = &use;
  int32_t steps = 0;
  bool standing = true;  // As GridLayer::IsEntrance has it.
  for (uint32_t segment = 0; segment + 1 < query.points.size(); ++segment) {
    const Cell from = at;
    const Point& next = query.points[segment + 1];
    const LinkUse* const use = link_of.empty() ? nullptr : link_of[segment];
    if (use != nullptr) {
      at = grid.units.CellAt(next);
      if (!CanTakeLink(grid.layer, from, at, *use))
        return CheckPathResult{false, segment, grid.units.PointOf(from)};
    } else {
      const std::optional<Cell> to = AimAt(grid.units, from, next);
      if (to && (standing || !grid.layer.IsEntrance(from))) at = SweepWalk(grid.layer, from, *to);
      if (at != to) return CheckPathResult{false, segment, grid.units.PointOf(at)};
    }
    standing = use != nullptr || (standing && at == from);
    if (steps += StepsBetween(from, at) + 1; steps >= kStepsPerPoll) {
      if (grid.workspace.ShouldStop()) return StoppedError();
      steps = 0;
    }
  }
  return CheckPathResult{true, 0, grid.units.PointOf(at)};
}

}  // namespace jerboa
