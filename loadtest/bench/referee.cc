#include "loadtest/bench/referee.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa {
namespace {

absl::Status Foul(const char* what, Cell cell) {
  return absl::InternalError(absl::StrCat("the path ", what, " at ", cell.x, ",", cell.y));
}

}  // namespace

Referee::Referee(const GridData& grid, const std::string& profile)
    : grid_(grid), mover_(*std::ranges::find(grid.profiles, profile, &Profile::name)) {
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

Point Referee::CentreOf(Cell cell) const {
  if (!grid_.frame) return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
  const auto& [size, origin] = *grid_.frame;
  return {origin.x + (cell.x + 0.5) * size, origin.y + (cell.y + 0.5) * size};
}

Cell Referee::CellOf(const Point& centre) const {
  const double size = cell_size();
  const Point first = CentreOf({0, 0});
  const auto number = [size](double offset, int32_t count) {
    const double nearest = std::round(offset / size);
    const bool good = nearest >= 0 && nearest < count && std::abs(offset / size - nearest) < 1e-3;
    return good ? static_cast<int32_t>(nearest) : -1;
  };
  const Cell cell = {number(centre.x - first.x, grid_.width),
                     number(centre.y - first.y, grid_.height)};
  return std::min(cell.x, cell.y) < 0 ? Cell{-1, -1} : cell;
}

Referee::Walk Referee::Record(const Path& path) const {
  Walk walk = {.links = path.links, .claimed_length = path.cost / cell_size()};
  walk.corners.reserve(path.points.size());
  for (const Point& point : path.points) walk.corners.push_back(CellOf(point));
  return walk;
}

const Terrain& Referee::TerrainAt(Cell cell) const {
  if (cell == revealed_) return mover_.terrain[revealed_symbol_];
  return mover_.terrain[grid_.symbols[static_cast<size_t>(cell.y) * grid_.width + cell.x]];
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

std::optional<double> Referee::CostOfStep(Cell from, Cell to) const {
  const std::optional<double> cost = CostAt(to);
  if (!cost || from.x == to.x || from.y == to.y) return cost;
  const int walls_allowed = mover_.corners == CornerRule::kBothFree  ? 0
                            : mover_.corners == CornerRule::kOneFree ? 1
                                                                     : 2;
  const int walls = !CostAt({to.x, from.y}) + !CostAt({from.x, to.y});
  if (mover_.moves == 4 || walls > walls_allowed) return {};
  return *cost * mover_.diagonal_cost;
}

absl::StatusOr<double> Referee::JudgeLine(Cell from, Cell to) const {
  const int32_t dx = std::clamp(to.x - from.x, -1, 1);
  const int32_t dy = std::clamp(to.y - from.y, -1, 1);
  const bool diagonal = dx != 0 && dy != 0;
  if (diagonal && (mover_.moves == 4 || std::abs(to.x - from.x) != std::abs(to.y - from.y))) {
    return Foul("takes a direction that is not allowed", from);
  }
  double length = 0;
  for (Cell at = from; at != to;) {
    const Cell next = {at.x + dx, at.y + dy};
    const std::optional<double> step = CostOfStep(at, next);
    if (!step) return CostAt(next) ? Foul("cuts a corner", at) : Foul("enters a wall", next);
    length += *step;
    at = next;
  }
  return length;
}

absl::StatusOr<double> Referee::JudgeLink(Cell from, Cell to, const std::string& id) const {
  if (!CostAt(to)) return Foul("enters a wall", to);
  for (const GridLink& link : grid_.links) {
    const bool forth = link.from == from && link.to == to;
    const bool back = link.two_way && link.from == to && link.to == from;
    if (link.id == id && (forth || back)) return link.cost;
  }
  return Foul("takes a link that is not there", from);
}

absl::StatusOr<double> Referee::Judge(Cell start, Cell goal, const Walk& walk) const {
  const std::vector<Cell>& corners = walk.corners;
  if (corners.empty() || corners.front() != start) return Foul("does not begin", start);
  if (corners.back() != goal) return Foul("does not end", goal);
  if (!CostAt(start)) return Foul("begins in a wall", start);
  double length = 0;
  for (uint32_t i = 0; i + 1 < corners.size(); ++i) {
    if (corners[i + 1].x < 0) return Foul("leaves the cells' centres", corners[i]);
    const auto link = std::ranges::find(walk.links, i, &LinkUse::segment);
    JERBOA_ASSIGN_OR_RETURN(const double part,
                            link == walk.links.end()
                                ? JudgeLine(corners[i], corners[i + 1])
                                : JudgeLink(corners[i], corners[i + 1], link->id));
    length += part;
  }
  if (std::abs(length - walk.claimed_length) <= 1e-7 * std::max(length, 1.0)) return length;
  return absl::InternalError(
      absl::StrCat("the path costs ", length, " and claims ", walk.claimed_length));
}

absl::StatusOr<double> Referee::JudgeAny(Cell start, const Goals& goals, const Walk& walk) const {
  const bool arrives = !walk.corners.empty() && goals.Admit(walk.corners.back());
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
    links.insert({{link.from.x, link.from.y}, {link.to, link.cost}});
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
  const auto is_free = [&](Cell cell) { return CostAt(cell).has_value(); };
  if (is_free(start) && (goals.range > 0 || std::ranges::any_of(goals.cells, is_free)))
    reach(start, 0);
  while (!open.empty()) {
    const double cost = open.top().cost;
    const Cell at = open.top().cell;
    open.pop();
    if (goals.Admit(at)) return cost;
    if (cost > known(at)) continue;
    whole.Intersect({{at.x - 1, at.y - 1}, {at.x + 1, at.y + 1}}).ForEach([&](Cell next) {
      if (known(next) <= cost + cheapest_) return;
      if (const auto step = CostOfStep(at, next)) reach(next, cost + *step);
    });
    for (auto [link, end] = links.equal_range({at.x, at.y}); link != end; ++link) {
      if (CostAt(link->second.first)) reach(link->second.first, cost + link->second.second);
    }
  }
  return std::nullopt;
}

}  // namespace jerboa
