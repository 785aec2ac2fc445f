#include "tests/solvers/grid/reference.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/vector.h"

namespace jerboa {

Reference::Reference(GridData data, const std::string& profile, const std::vector<std::string>& has)
    : data_(std::move(data)),
      profile_(*std::ranges::find(data_.profiles, profile, &Profile::name)) {
  const auto is_held = [&](const std::string& word) { return std::ranges::count(has, word) > 0; };
  std::erase_if(data_.links, [&](const GridLink& link) {
    return !profile_.takes_links || !std::ranges::all_of(link.needs, is_held);
  });
  for (const Cell cell : data_.forced) entrances_[IndexOf(cell)] = true;
}

void Reference::Paint(const Patch& patch) {
  if (!patch.feature.empty()) {
    std::erase_if(data_.links, [&](const GridLink& link) { return link.id == patch.feature; });
    return;
  }
  const Cell min = AsCell(*patch.min);
  const Cell max = patch.rows.empty() ? AsCell(patch.max.value_or(*patch.min))
                                      : Cell{min.x + static_cast<int32_t>(patch.rows[0].size()) - 1,
                                             min.y + static_cast<int32_t>(patch.rows.size()) - 1};
  Box{min, max}.Intersect(bounds()).ForEach([&](Cell cell) {
    if (patch.cost != 0) return Toll(cell, patch.cost);
    tolls_[IndexOf(cell)] = 1;
    data_.symbols[IndexOf(cell)] = !patch.rows.empty() ? patch.rows[cell.y - min.y][cell.x - min.x]
                                   : patch.terrain.empty() ? '@'
                                                           : patch.terrain[0];
  });
}

double Reference::CostOfEntering(Cell cell) const {
  double cost = 0;
  for (int32_t y = cell.y; y < cell.y + profile_.size; ++y) {
    for (int32_t x = cell.x; x < cell.x + profile_.size; ++x) {
      if (x < 0 || y < 0 || x >= width() || y >= height()) return kNoWay;
      const Terrain& terrain = TerrainAt({x, y});
      if (terrain.blocked) return kNoWay;
      cost = std::max(cost, terrain.cost * TollAt({x, y}));
    }
  }
  return cost;
}

bool Reference::HasWall(Cell cell, Direction direction) const {
  return (data_.walls[IndexOf(cell)] >> direction & 1) != 0;
}

// Whether a wall, either way, lies between two of the mover's own cells.
bool Reference::IsAstride(Cell anchor) const {
  const Cell last{anchor.x + profile_.size - 1, anchor.y + profile_.size - 1};
  bool astride = false;
  Box{anchor, last}.ForEach([&](Cell cell) {
    astride = astride || (cell.x < last.x && HasWall(cell, kEast)) ||
              (cell.y < last.y && HasWall(cell, kSouth)) ||
              (cell.x > anchor.x && HasWall(cell, kWest)) ||
              (cell.y > anchor.y && HasWall(cell, kNorth));
  });
  return astride;
}

// Whether walls between cells forbid a step. A diagonal one needs both of its ways round.
bool Reference::IsWalledOff(Cell from, Cell to) const {
  if (data_.walls.empty()) return false;
  if (data_.walls_list_diagonals && profile_.size == 1) return HasWall(from, Towards(from, to));
  if (from.x != to.x && from.y != to.y) {
    return std::ranges::any_of(std::array{Cell{from.x, to.y}, Cell{to.x, from.y}}, [&](Cell side) {
      return IsWalledOff(from, side) || IsWalledOff(side, to);
    });
  }
  const Direction direction = to.x > from.x   ? kEast
                              : to.x < from.x ? kWest
                              : to.y > from.y ? kSouth
                                              : kNorth;
  bool walled = IsAstride(from) || IsAstride(to);
  Box{from, {from.x + profile_.size - 1, from.y + profile_.size - 1}}.ForEach(
      [&](Cell cell) { walled = walled || HasWall(cell, direction); });
  return walled;
}

bool Reference::MayStep(Cell from, Cell to, CornerRule corners) const {
  if (!IsFree(to) || IsWalledOff(from, to)) return false;
  if (from.x == to.x || from.y == to.y || corners == CornerRule::kAlways) return true;
  const int free_sides = int{IsFree({from.x, to.y})} + int{IsFree({to.x, from.y})};
  return free_sides >= (corners == CornerRule::kBothFree ? 2 : 1);
}

double Reference::CostOfStep(Cell from, Cell to) const {
  const bool diagonal = from.x != to.x && from.y != to.y;
  if ((diagonal && profile_.moves == 4) || !MayStep(from, to, profile_.corners)) return kNoWay;
  return (diagonal ? profile_.diagonal_cost : 1) * CostOfEntering(to);
}

double Reference::CostOfLine(Cell from, Cell to) const {
  const int32_t dx = std::abs(to.x - from.x);
  const int32_t dy = std::abs(to.y - from.y);
  if (dx != 0 && dy != 0 && dx != dy && !IsHexagonal()) return kNoWay;
  double cost = 0;
  for (const Cell next : LineAfter(from, to)) {
    if (next != to && IsEntrance(next)) return kNoWay;
    cost += CostOfStep(std::exchange(from, next), next);
  }
  return cost;
}

void Reference::ForEachMove(
    Cell from,
    const std::function<void(Cell to, double cost, const std::string& id)>& visit) const {
  if (!IsFree(from)) return;
  const std::string no_id;
  Box{{from.x - 1, from.y - 1}, {from.x + 1, from.y + 1}}.ForEach([&](Cell to) {
    const double cost = to == from ? kNoWay : CostOfStep(from, to);
    if (cost != kNoWay) visit(to, cost, no_id);
  });
  for (const GridLink& link : data_.links) {
    if ((link.from == from || std::ranges::count(link.also_from, from) > 0) && IsFree(link.to))
      visit(link.to, link.cost, link.id);
    if (link.to == from && link.two_way && IsFree(link.from)) visit(link.from, link.cost, link.id);
  }
}

std::vector<double> Reference::CostsFrom(Cell start) const {
  std::vector<size_t> starts;
  if (IsFree(start)) starts.push_back(IndexOf(start));
  return Dijkstra(data_.symbols.size(), starts, [&](size_t from, auto visit) {
    ForEachMove(CellOf(from),
                [&](Cell to, double cost, const std::string&) { visit(IndexOf(to), cost); });
  });
}

double Reference::CostOfSegment(const Path& path, uint32_t segment) const {
  const Cell from = AsCell(path.points[segment]);
  const Cell to = AsCell(path.points[segment + 1]);
  if (const auto use = std::ranges::find(path.links, segment, &LinkUse::segment);
      use != path.links.end()) {
    const auto link = std::ranges::find(data_.links, use->id, &GridLink::id);
    const bool joins = link != data_.links.end() && IsFree(to) &&
                       ((link->from == from && link->to == to) ||
                        (link->two_way && link->from == to && link->to == from));
    return joins ? link->cost : kNoWay;
  }
  return from == to ? kNoWay : CostOfLine(from, to);
}

testing::AssertionResult Reference::Walks(const Path& path) const {
  if (path.points.empty() || !IsFree(AsCell(path.points[0]))) {
    return testing::AssertionFailure() << "the path has no free start";
  }
  double cost = 0;
  for (uint32_t segment = 0; segment + 1 < path.points.size(); ++segment) {
    cost += CostOfSegment(path, segment);
    if (cost == kNoWay) {
      return testing::AssertionFailure()
             << "segment " << segment << " is not legal in " << testing::PrintToString(path.points);
    }
  }
  if (std::abs(cost - path.cost) <= 1e-9 * (1 + cost)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the path costs " << cost << " but claims " << path.cost;
}

bool Reference::HasClearance(Cell from, Cell to) const {
  const int64_t dx = to.x - from.x;
  const int64_t dy = to.y - from.y;
  bool clear = true;
  Box{from, from}.Join({to, to}).ForEach([&](Cell cell) {
    const int64_t off_line = std::abs(dx * (cell.y - from.y) - dy * (cell.x - from.x));
    if (2 * off_line <= std::abs(dx) + std::abs(dy) && !IsFree(cell)) clear = false;
  });
  return clear;
}

bool Reference::WalksStraight(Cell from, Cell to) const {
  const CornerRule corners = profile_.moves == 4 ? CornerRule::kBothFree : profile_.corners;
  return std::ranges::all_of(LineAfter(from, to), [&](Cell next) {
    const Cell last = std::exchange(from, next);
    const bool goes_round = profile_.moves == 4 && last.x != next.x && last.y != next.y;
    return MayStep(last, next, corners) && (next == to || !IsEntrance(next)) &&
           !(goes_round && (IsEntrance({last.x, next.y}) || IsEntrance({next.x, last.y})));
  });
}

bool Reference::HidesSide(Cell from, Cell to) const {
  return !data_.walls.empty() && HasWall(from, Towards(from, to)) && HasWall(to, Towards(to, from));
}

bool Reference::Sees(Cell from, Cell target) const {
  return std::ranges::all_of(LineAfter(from, target), [&](Cell next) {
    const Cell last = std::exchange(from, next);
    if (!bounds().Contains(next)) return false;
    if (TerrainAt(last).opaque || IsHexagonal()) return !TerrainAt(last).opaque;
    if (last.x == next.x || last.y == next.y) return !HidesSide(last, next);
    return std::ranges::any_of(
        std::array{Cell{last.x, next.y}, Cell{next.x, last.y}}, [&](Cell side) {
          return !TerrainAt(side).opaque && !HidesSide(last, side) && !HidesSide(side, next);
        });
  });
}

// Among hexagons: those whose centres are nearest to points at even distances along the line. It
// is nudged off the edges that it might run along.
std::vector<Cell> Reference::LineAfter(Cell from, Cell to) const {
  if (!IsHexagonal()) return CellsAfter(from, to);
  const GridLayout& layout = data_.layout;
  const Point start = layout.CentreOf(from);
  const Point way = layout.CentreOf(to) - start;
  const Cell axes{layout.Slanted(to).x - layout.Slanted(from).x,
                  layout.Slanted(to).y - layout.Slanted(from).y};
  const int32_t steps = std::max({std::abs(axes.x), std::abs(axes.y), std::abs(axes.x + axes.y)});
  std::vector<Cell> cells;
  for (int32_t step = 1; step <= steps; ++step) {
    const Point at =
        start + way * (1.0 * step / steps) + Point{-0.5e-7, 1.5e-7 * std::numbers::sqrt3};
    Box{from, from}.Grown(1).ForEach([&](Cell cell) {
      if (Distance(layout.CentreOf(cell), at) < Distance(layout.CentreOf(from), at)) from = cell;
    });
    cells.push_back(from);
  }
  return cells;
}

std::vector<Cell> CellsAfter(Cell from, Cell to) {
  const int64_t dx = to.x - from.x;
  const int64_t dy = to.y - from.y;
  const auto is_crossed = [&](Cell cell) {
    const int64_t off_line = std::abs(dx * (cell.y - from.y) - dy * (cell.x - from.x));
    return 2 * off_line < std::abs(dx) + std::abs(dy);
  };
  std::vector<Cell> cells;
  for (Cell at = from; at != to; cells.push_back(at)) {
    const Cell across{at.x + (dx < 0 ? -1 : 1), at.y};
    const Cell down{at.x, at.y + (dy < 0 ? -1 : 1)};
    at = is_crossed(across) ? across : is_crossed(down) ? down : Cell{across.x, down.y};
  }
  return cells;
}

}  // namespace jerboa
