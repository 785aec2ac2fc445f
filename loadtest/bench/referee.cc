#include "loadtest/bench/referee.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"

namespace jerboa {
namespace {

absl::Status Foul(const char* what, Cell cell) {
  return absl::InternalError(absl::StrCat("the path ", what, " at ", cell.x, ",", cell.y));
}

}  // namespace

Point Referee::CentreOf(Cell cell) const {
  if (!grid_.frame) return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
  const auto& [size, origin] = *grid_.frame;
  return {origin.x + (cell.x + 0.5) * size, origin.y + (cell.y + 0.5) * size};
}

Referee::Walk Referee::Record(const Path& path) const {
  const double size = grid_.frame ? grid_.frame->cell_size : 1;
  const Point first = CentreOf({0, 0});
  const auto number = [size](double offset, int32_t count) {
    const double nearest = std::round(offset / size);
    const bool good = nearest >= 0 && nearest < count && std::abs(offset / size - nearest) < 1e-3;
    return good ? static_cast<int32_t>(nearest) : -1;
  };
  Walk walk = {.links = path.links, .claimed_length = path.cost / size};
  walk.corners.reserve(path.points.size());
  for (const Point& point : path.points) {
    const Cell cell = {number(point.x - first.x, grid_.width),
                       number(point.y - first.y, grid_.height)};
    walk.corners.push_back(std::min(cell.x, cell.y) < 0 ? Cell{-1, -1} : cell);
  }
  return walk;
}

const Terrain& Referee::TerrainAt(int32_t x, int32_t y) const {
  return mover_.terrain[grid_.symbols[static_cast<size_t>(y) * grid_.width + x]];
}

absl::StatusOr<double> Referee::JudgeLine(Cell from, Cell to) const {
  const int32_t dx = std::clamp(to.x - from.x, -1, 1);
  const int32_t dy = std::clamp(to.y - from.y, -1, 1);
  const bool diagonal = dx != 0 && dy != 0;
  if (diagonal && (mover_.moves == 4 || std::abs(to.x - from.x) != std::abs(to.y - from.y))) {
    return Foul("takes a direction that is not allowed", from);
  }
  const int walls_allowed = mover_.corners == CornerRule::kBothFree  ? 0
                            : mover_.corners == CornerRule::kOneFree ? 1
                                                                     : 2;
  double length = 0;
  for (Cell at = from; at != to;) {
    const Cell next = {at.x + dx, at.y + dy};
    const Terrain& entered = TerrainAt(next.x, next.y);
    if (entered.blocked) return Foul("enters a wall", next);
    if (diagonal &&
        TerrainAt(next.x, at.y).blocked + TerrainAt(at.x, next.y).blocked > walls_allowed) {
      return Foul("cuts a corner", at);
    }
    length += entered.cost * (diagonal ? mover_.diagonal_cost : 1);
    at = next;
  }
  return length;
}

absl::StatusOr<double> Referee::JudgeLink(Cell from, Cell to, const std::string& id) const {
  if (TerrainAt(to.x, to.y).blocked) return Foul("enters a wall", to);
  for (const GridLink& link : grid_.links) {
    const bool forth = link.from == from && link.to == to;
    const bool back = link.two_way && link.from == to && link.to == from;
    if (link.id == id && (forth || back)) return link.cost;
  }
  return Foul("takes a link that is not there", from);
}

absl::StatusOr<double> Referee::Judge(const ScenarioQuery& query, const Walk& walk) const {
  const std::vector<Cell>& corners = walk.corners;
  if (corners.empty() || corners.front() != query.start) return Foul("does not begin", query.start);
  if (corners.back() != query.goal) return Foul("does not end", query.goal);
  if (TerrainAt(query.start.x, query.start.y).blocked) return Foul("begins in a wall", query.start);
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

}  // namespace jerboa
