#include "tests/solvers/grid/reference.h"

#include <algorithm>
#include <cmath>
#include <queue>

namespace jerboa {

Reference::Reference(GridData data, const std::string& profile)
    : data_(std::move(data)),
      profile_(*std::ranges::find(data_.profiles, profile, &Profile::name)) {}

void Reference::Paint(const Patch& patch) {
  const Cell min = AsCell(*patch.min);
  for (size_t y = 0; y < patch.rows.size(); ++y) {
    std::ranges::copy(patch.rows[y], &data_.symbols[IndexOf(min) + y * width()]);
  }
  if (!patch.rows.empty()) return;
  Box{min, AsCell(patch.max.value_or(*patch.min))}.ForEach([&](Cell cell) {
    data_.symbols[IndexOf(cell)] = patch.terrain.empty() ? '@' : patch.terrain[0];
  });
}

double Reference::CostOfEntering(Cell cell) const {
  double cost = 0;
  for (int32_t y = cell.y; y < cell.y + profile_.size; ++y) {
    for (int32_t x = cell.x; x < cell.x + profile_.size; ++x) {
      if (x < 0 || y < 0 || x >= width() || y >= height()) return kNoWay;
      const Terrain& terrain = profile_.terrain[data_.symbols[IndexOf({x, y})]];
      if (terrain.blocked) return kNoWay;
      cost = std::max(cost, terrain.cost);
    }
  }
  return cost;
}

double Reference::CostOfStep(Cell from, Cell to) const {
  if (from.x == to.x || from.y == to.y) return CostOfEntering(to);
  const int free_sides = int{IsFree({from.x, to.y})} + int{IsFree({to.x, from.y})};
  if (profile_.moves == 4 || (profile_.corners == CornerRule::kBothFree && free_sides < 2) ||
      (profile_.corners == CornerRule::kOneFree && free_sides < 1)) {
    return kNoWay;
  }
  return profile_.diagonal_cost * CostOfEntering(to);
}

std::vector<double> Reference::CostsFrom(Cell start, bool count_steps) const {
  std::vector<double> costs(data_.symbols.size(), kNoWay);
  using Entry = std::tuple<double, int32_t, int32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto reach = [&](Cell cell, double before, double step) {
    if (step == kNoWay || !IsFree(cell)) return;
    const double cost = before + (count_steps && cell != start ? 1 : step);
    if (cost >= costs[IndexOf(cell)]) return;
    costs[IndexOf(cell)] = cost;
    open.emplace(cost, cell.x, cell.y);
  };
  for (reach(start, 0, 0); !open.empty();) {
    const double cost = std::get<0>(open.top());
    const Cell cell{std::get<1>(open.top()), std::get<2>(open.top())};
    open.pop();
    if (cost > costs[IndexOf(cell)]) continue;
    Box{{cell.x - 1, cell.y - 1}, {cell.x + 1, cell.y + 1}}.ForEach(
        [&](Cell next) { reach(next, cost, CostOfStep(cell, next)); });
    for (const GridLink& link : data_.links) {
      if (link.from == cell) reach(link.to, cost, link.cost);
      if (link.to == cell && link.two_way) reach(link.from, cost, link.cost);
    }
  }
  return costs;
}

double Reference::CostOfSegment(const Path& path, uint32_t segment) const {
  Cell from = AsCell(path.points[segment]);
  const Cell to = AsCell(path.points[segment + 1]);
  if (const auto use = std::ranges::find(path.links, segment, &LinkUse::segment);
      use != path.links.end()) {
    const auto link = std::ranges::find(data_.links, use->id, &GridLink::id);
    const bool joins = link != data_.links.end() && IsFree(to) &&
                       ((link->from == from && link->to == to) ||
                        (link->two_way && link->from == to && link->to == from));
    return joins ? link->cost : kNoWay;
  }
  const int32_t dx = to.x - from.x;
  const int32_t dy = to.y - from.y;
  const int32_t steps = std::max(std::abs(dx), std::abs(dy));
  if (steps == 0 || dx % steps != 0 || dy % steps != 0) return kNoWay;
  double cost = 0;
  while (from != to) {
    const Cell next{from.x + dx / steps, from.y + dy / steps};
    cost += CostOfStep(from, next);
    from = next;
  }
  return cost;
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

}  // namespace jerboa
