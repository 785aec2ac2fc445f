#include "loadtest/swarm/land.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace jerboa::swarm {
namespace {

constexpr int32_t kWidestDoor = 16;
constexpr int32_t kDoorSpacing = 12;

int32_t CellsIn(const Box& box) { return box.width() * box.height(); }

}  // namespace

Land::Land(npc::WalkGrid walls)
    : walls_(std::move(walls)),
      mainland_cells_(walls_),
      parents_(walls_.frame().size(), kNoParent) {
  for (uint32_t cell = 0; cell < parents_.size(); ++cell) {
    if (parents_[cell] != kNoParent || !walls_.IsFree(walls_.frame().Center(cell))) continue;
    std::vector<uint32_t> piece = Flood(cell);
    if (piece.size() > mainland_.size()) std::swap(piece, mainland_);
    islands_.insert(islands_.end(), piece.begin(), piece.end());
  }
  const auto width = static_cast<uint32_t>(walls_.frame().width);
  for (const uint32_t cell : islands_)
    mainland_cells_.SetFree(static_cast<int32_t>(cell % width), static_cast<int32_t>(cell / width),
                            false);
}

std::vector<uint32_t> Land::Flood(uint32_t start) {
  const int32_t width = walls_.frame().width;
  std::vector<uint32_t> reached{start};
  parents_[start] = start;
  for (size_t i = 0; i < reached.size(); ++i) {
    const auto x = static_cast<int32_t>(reached[i] % width);
    const auto y = static_cast<int32_t>(reached[i] / width);
    for (const Cell next : {Cell{x + 1, y}, Cell{x, y + 1}, Cell{x - 1, y}, Cell{x, y - 1}}) {
      if (!walls_.IsFree(next.x, next.y)) continue;
      const uint32_t cell = static_cast<uint32_t>(next.y) * width + next.x;
      if (parents_[cell] != kNoParent) continue;
      parents_[cell] = reached[i];
      reached.push_back(cell);
    }
  }
  return reached;
}

npc::Vec2 Land::Anywhere(npc::Random& random) const { return InCamp(mainland_.size(), random); }

npc::Vec2 Land::InCamp(size_t cells, npc::Random& random) const {
  return walls_.frame().Center(mainland_[random.Below(std::min(cells, mainland_.size()))]);
}

npc::Vec2 Land::Near(npc::Vec2 center, float radius, npc::Random& random) const {
  for (int draw = 0; draw < 16; ++draw) {
    const npc::Vec2 point = center + random.InDisc() * radius;
    if (OnMainland(center) ? OnMainland(point) : walls_.IsFree(point) && !OnMainland(point))
      return walls_.frame().Center(static_cast<int32_t>(point.x), static_cast<int32_t>(point.y));
  }
  return center;
}

npc::Vec2 Land::Within(const Box& box, npc::Random& random) const {
  for (int draw = 0; draw < 32; ++draw) {
    const int32_t x = box.min.x + static_cast<int32_t>(random.Below(box.width()));
    const int32_t y = box.min.y + static_cast<int32_t>(random.Below(box.height()));
    if (walls_.IsFree(x, y)) return walls_.frame().Center(x, y);
  }
  return Anywhere(random);
}

npc::Vec2 Land::OutOfReach(npc::Random& random) const {
  if (islands_.empty()) return {-1, -1};
  return walls_.frame().Center(islands_[random.Below(islands_.size())]);
}

Box Land::Span(Cell cell, Cell step) const {
  Box span{cell, cell};
  while (CellsIn(span) < 2 * kWidestDoor) {
    if (walls_.IsFree(span.min.x - step.x, span.min.y - step.y)) {
      span.min = {span.min.x - step.x, span.min.y - step.y};
    } else if (walls_.IsFree(span.max.x + step.x, span.max.y + step.y)) {
      span.max = {span.max.x + step.x, span.max.y + step.y};
    } else {
      break;
    }
  }
  return span;
}

std::vector<Box> Land::FindDoorways(size_t count, npc::Random& random) const {
  const int32_t width = walls_.frame().width;
  std::vector<Box> doorways;
  const auto is_crowded = [&](const Box& box) {
    const Box around{{box.min.x - kDoorSpacing, box.min.y - kDoorSpacing},
                     {box.max.x + kDoorSpacing, box.max.y + kDoorSpacing}};
    return std::any_of(doorways.begin(), doorways.end(),
                       [&](const Box& other) { return !around.Intersect(other).empty(); });
  };
  for (size_t draw = 0; draw < 8 * count && doorways.size() < count; ++draw) {
    std::optional<Box> narrowest;
    uint32_t at = mainland_[random.Below(mainland_.size())];
    for (int steps = 0; steps < 200 && parents_[at] != at; ++steps, at = parents_[at]) {
      const Cell cell{static_cast<int32_t>(at % width), static_cast<int32_t>(at / width)};
      const bool heading_sideways = parents_[at] / width == at / width;
      const Box span = Span(cell, heading_sideways ? Cell{0, 1} : Cell{1, 0});
      if (CellsIn(span) <= (narrowest ? CellsIn(*narrowest) - 1 : kWidestDoor) &&
          !is_crowded(span)) {
        narrowest = span;
      }
    }
    if (narrowest) doorways.push_back(*narrowest);
  }
  return doorways;
}

}  // namespace jerboa::swarm
