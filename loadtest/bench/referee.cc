#include "loadtest/bench/referee.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <queue>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/vector.h"
#include "maps/grid/direction.h"

namespace jerboa {
namespace {

absl::Status Foul(const char* what, Cell cell) {
  return absl::InternalError(absl::StrCat("the path ", what, " at ", cell.x, ",", cell.y));
}

}  // namespace

Referee::Referee(const GridData& grid, const std::string& profile)
    : grid_(grid),
      mover_(*std::ranges::find(grid.profiles, profile, &Profile::name)),
      units_(grid.frame, grid.layout, {{0, 0}, {grid.width - 1, grid.height - 1}}) {
  if (!grid.forced.empty()) {
    const auto forced = std::make_shared<std::vector<bool>>(grid.symbols.size());
    for (const Cell cell : grid.forced) (*forced)[IndexOf(cell)] = true;
    forced_ = forced;
  }
  for (const uint8_t symbol : grid.symbols) {
    if (!mover_.terrain[symbol].blocked)
      cheapest_ = std::min(cheapest_, mover_.terrain[symbol].cost);
  }
}

bool Referee::Goals::Admit(Cell end) const {
  return std::ranges::any_of(cells, [&](Cell goal) {
    const double dx = end.x - goal.x;
    const double dy = end.y - goal.y;
    return dx * dx + dy * dy <= range * range;
  });
}

void Referee::Reveal(Cell cell, uint8_t symbol) {
  revealed_ = cell;
  revealed_symbol_ = symbol;
  cheapest_ = std::min(cheapest_, mover_.terrain[symbol].cost);
}

Cell Referee::CellOf(const Point& centre) const {
  const Cell cell = units_.CellAt(units_.world_units() ? centre : centre + Point{0.5, 0.5});
  const bool good = Box{{0, 0}, {grid_.width - 1, grid_.height - 1}}.Contains(cell) &&
                    Distance(CentreOf(cell), centre) < 1e-3 * cell_size();
  return good ? cell : Cell{-1, -1};
}

Referee::Walk Referee::Record(const Path& path) const {
  Walk walk = {.links = path.links, .claimed_length = path.cost / cell_size()};
  walk.corners.reserve(path.points.size());
  for (const Point& point : path.points) walk.corners.push_back(CellOf(point));
  return walk;
}

const Terrain& Referee::TerrainAt(Cell cell) const {
  if (cell == revealed_) return mover_.terrain[revealed_symbol_];
  return mover_.terrain[grid_.symbols[IndexOf(cell)]];
}

std::optional<double> Referee::CostAt(Cell cell) const {
  const Box body{cell, {cell.x + mover_.size - 1, cell.y + mover_.size - 1}};
  if (cell.x < 0 || cell.y < 0 || body.max.x >= grid_.width || body.max.y >= grid_.height)
    return {};
  bool blocked =
      std::ranges::any_of(doors_, [&](const Box& door) { return !door.Intersect(body).empty(); });
  double cost = 0;
  body.ForEach([&](Cell part) {
    blocked |= TerrainAt(part).blocked;
    cost = std::max(cost, TerrainAt(part).cost);
  });
  return blocked ? std::nullopt : std::optional(cost);
}

std::vector<Cell> Referee::FreeCells() const {
  std::vector<Cell> free;
  Box{{0, 0}, {grid_.width - 1, grid_.height - 1}}.ForEach([&](Cell cell) {
    if (CostAt(cell)) free.push_back(cell);
  });
  return free;
}

bool Referee::IsWalledOff(Cell from, Cell to) const {
  if (grid_.walls.empty()) return false;
  const auto bars = [&](Cell cell, Cell next) {
    return (grid_.walls[IndexOf(cell)] >> Towards(cell, next) & 1) != 0;
  };
  if (grid_.walls_list_diagonals && mover_.size == 1) return bars(from, to);
  if (from.x != to.x && from.y != to.y) {
    return std::ranges::any_of(std::array{Cell{from.x, to.y}, Cell{to.x, from.y}}, [&](Cell side) {
      return IsWalledOff(from, side) || IsWalledOff(side, to);
    });
  }
  // No wall may stop a cell of the mover, nor stand between two of them, before or after.
  bool barred = false;
  for (const Cell anchor : {from, to}) {
    const Box body{anchor, Step(anchor, kSouthEast, mover_.size - 1)};
    body.ForEach([&](Cell cell) {
      for (const Direction side : {kEast, kSouth, kWest, kNorth}) {
        if (body.Contains(Step(cell, side)) || (anchor == from && side == Towards(from, to)))
          barred |= bars(cell, Step(cell, side));
      }
    });
  }
  return barred;
}

std::optional<double> Referee::CostOfStep(Cell from, Cell to) const {
  const std::optional<double> cost = CostAt(to);
  if (cost && IsWalledOff(from, to)) return {};
  if (!cost || from.x == to.x || from.y == to.y) return cost;
  const int walls_allowed = mover_.corners == CornerRule::kBothFree  ? 0
                            : mover_.corners == CornerRule::kOneFree ? 1
                                                                     : 2;
  const int walls = !CostAt({to.x, from.y}) + !CostAt({from.x, to.y});
  if (mover_.moves == 4 || walls > walls_allowed) return {};
  return *cost * mover_.diagonal_cost;
}

std::optional<Cell> Referee::NextOnLine(Cell from, Cell to) const {
  const GridLayout& layout = grid_.layout;
  const Sheet* const hexagons = units_.hexagonal() ? &layout.SheetOf(from) : nullptr;
  if (hexagons != nullptr) {
    from = layout.Slanted(layout.NumberOf(*hexagons, from));
    to = layout.Slanted(layout.NumberOf(*hexagons, to));
  }
  const Cell way{to.x - from.x, to.y - from.y};
  const bool slants = hexagons != nullptr ? way.x == -way.y
                                          : mover_.moves == 8 && std::abs(way.x) == std::abs(way.y);
  if (way.x != 0 && way.y != 0 && !slants) return std::nullopt;
  const Cell next = Step(from, Towards(from, to));
  return hexagons != nullptr ? layout.CellOf(*hexagons, layout.Unslanted(next)) : next;
}

absl::StatusOr<double> Referee::JudgeLine(Cell from, Cell to) const {
  double length = 0;
  for (Cell at = from; at != to;) {
    const std::optional<Cell> next = NextOnLine(at, to);
    if (!next) return Foul("takes a direction that is not allowed", at);
    if (!CostAt(*next)) return Foul("enters a wall", *next);
    if (IsWalledOff(at, *next)) return Foul("passes through a wall", at);
    if (at != from && IsForced(at)) return Foul("crosses a forced entrance", at);
    const std::optional<double> step = CostOfStep(at, *next);
    if (!step) return Foul("cuts a corner", at);
    length += *step;
    at = *next;
  }
  return length;
}

absl::StatusOr<double> Referee::JudgeLink(Cell from, Cell to, const std::string& id) const {
  if (!CostAt(to)) return Foul("enters a wall", to);
  for (const GridLink& link : grid_.links) {
    if (link.id != id || !MayTake(link)) continue;
    const bool forth =
        (link.from == from || std::ranges::count(link.also_from, from) > 0) && link.to == to;
    const bool back = link.two_way && link.from == to && link.to == from;
    if (forth || back) return link.cost;
  }
  return Foul("takes a link that is not there", from);
}

absl::StatusOr<double> Referee::Judge(Cell start, Cell goal, const Walk& walk) const {
  const std::vector<Cell>& corners = walk.corners;
  if (corners.empty() || corners.front() != start) return Foul("does not begin", start);
  if (corners.back() != goal) return Foul("does not end", goal);
  if (!CostAt(start)) return Foul("begins in a wall", start);
  double length = 0;
  bool stepped = false;  // On to the corner in hand.
  for (uint32_t i = 0; i + 1 < corners.size(); ++i) {
    if (corners[i + 1].x < 0) return Foul("leaves the cells' centres", corners[i]);
    const auto link = std::ranges::find(walk.links, i, &LinkUse::segment);
    const bool walks = link == walk.links.end();
    if (std::exchange(stepped, walks) && walks && IsForced(corners[i]))
      return Foul("crosses a forced entrance", corners[i]);
    JERBOA_ASSIGN_OR_RETURN(const double part,
                            walks ? JudgeLine(corners[i], corners[i + 1])
                                  : JudgeLink(corners[i], corners[i + 1], link->id));
    length += part;
  }
  if (std::abs(length - walk.claimed_length) <= 1e-7 * std::max(length, 1.0)) return length;
  return absl::InternalError(
      absl::StrCat("the path costs ", length, " and claims ", walk.claimed_length));
}

absl::StatusOr<double> Referee::JudgeAny(Cell start, const Goals& goals, const Walk& walk) const {
  const bool arrives = !walk.corners.empty() && Ends(start, goals, walk.corners.back());
  return Judge(start, arrives ? walk.corners.back() : goals.cells.front(), walk);
}

absl::StatusOr<double> Referee::JudgeRay(Cell from, Cell to, RayMode mode) const {
  const int32_t steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  for (int32_t i = 1; i < steps; ++i) {
    const auto along = [&](int32_t a, int32_t b) {
      return static_cast<int32_t>(std::lround(a + 1.0 * (b - a) * i / steps));
    };
    const Cell at{along(from.x, to.x), along(from.y, to.y)};
    if (mode == RayMode::kWalk ? !CostAt(at) : TerrainAt(at).opaque) return Foul("is blocked", at);
  }
  return steps;
}

std::optional<double> Referee::ShortestToAny(Cell start, const Goals& goals) const {
  const double slant = (mover_.moves == 4 ? 2 : std::min(mover_.diagonal_cost, 2.0)) - 1;
  const double spared = goals.range * std::hypot(1, slant);  // The most that the range can save.
  const auto straight = [&](Cell from) {
    double least = HUGE_VAL;
    for (const Cell goal : goals.cells) {
      const auto [less, more] = std::minmax({std::abs(goal.x - from.x), std::abs(goal.y - from.y)});
      least = std::min(least, more + slant * less);
    }
    return cheapest_ * std::max(least - spared, 0.0);
  };
  std::multimap<std::pair<int32_t, int32_t>, std::pair<Cell, double>> links;
  double by_link = HUGE_VAL;  // No way that takes a link costs less.
  for (const GridLink& link : grid_.links) {
    if (!MayTake(link)) continue;
    links.insert({{link.from.x, link.from.y}, {link.to, link.cost}});
    for (const Cell from : link.also_from) links.insert({{from.x, from.y}, {link.to, link.cost}});
    if (link.two_way) links.insert({{link.to.x, link.to.y}, {link.from, link.cost}});
    by_link = std::min({by_link, straight(link.to), straight(link.from)});
  }
  std::vector<std::vector<double>> rows(grid_.height);  // Each is filled when it is first reached.
  const auto known = [&](Cell cell) -> double& {
    if (rows[cell.y].empty()) rows[cell.y].assign(grid_.width, HUGE_VAL);
    return rows[cell.y][cell.x];
  };
  struct Open {
    bool operator<(const Open& other) const { return estimate > other.estimate; }
    double estimate, cost;
    Cell cell;
  };
  std::priority_queue<Open> open;
  const auto reach = [&](Cell cell, double cost) {
    // Ways that differ only by rounding would open a cell again and again.
    if (cost >= known(cell) * (1 - 1e-12)) return;
    known(cell) = cost;
    open.push({cost + std::min(straight(cell), by_link), cost, cell});
  };
  const Box whole{{0, 0}, {grid_.width - 1, grid_.height - 1}};
  const auto step_from = [&](Cell at, double cost) {
    whole.Intersect({{at.x - 1, at.y - 1}, {at.x + 1, at.y + 1}}).ForEach([&](Cell next) {
      if (known(next) <= cost + cheapest_) return;
      if (const auto step = CostOfStep(at, next)) reach(next, cost + *step);
    });
  };
  // One who is put on a forced entrance may walk off it.
  const auto land = [&](Cell cell, double cost) {
    reach(cell, cost);
    if (IsForced(cell)) step_from(cell, cost);
  };
  const auto is_free = [&](Cell cell) { return CostAt(cell).has_value(); };
  if (is_free(start) && (goals.range > 0 || std::ranges::any_of(goals.cells, is_free)))
    land(start, 0);
  while (!open.empty()) {
    const double cost = open.top().cost;
    const Cell at = open.top().cell;
    open.pop();
    if (Ends(start, goals, at)) return cost;
    if (cost > known(at)) continue;
    if (!IsForced(at)) step_from(at, cost);
    for (auto [link, end] = links.equal_range({at.x, at.y}); link != end; ++link) {
      if (CostAt(link->second.first)) land(link->second.first, cost + link->second.second);
    }
  }
  return std::nullopt;
}

}  // namespace jerboa
