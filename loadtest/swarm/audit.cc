#include "loadtest/swarm/audit.h"

#include <algorithm>
#include <cmath>

namespace jerboa::swarm {
namespace {

constexpr int kStuckTicks = 50;
constexpr float kStuckRadius = 2;

Cell CellOf(npc::Vec2 point) {
  const auto floor = [](float value) {  // A NaN comes out off the map too.
    return static_cast<int32_t>(std::floor(std::max(-1.0F, std::min(value, 1e9F))));
  };
  return {floor(point.x), floor(point.y)};
}

}  // namespace

void WallAudit::SetMap(const v1::GetMapResponse& map, std::span<const Door> doors) {
  width_ = map.width();
  height_ = map.height();
  clear_.resize(static_cast<size_t>(width_) * height_);
  for (size_t i = 0; i < clear_.size(); ++i) clear_[i] = (map.walkable()[i / 8] >> i % 8 & 1) != 0;
  doorways_.clear();
  for (size_t door = 0; door < doors.size(); ++door) {
    doors[door].cells.ForEach([&](Cell cell) {
      const size_t i = static_cast<size_t>(cell.y) * width_ + cell.x;
      if (clear_[i]) doorways_[i] = door;
      clear_[i] = false;
    });
  }
}

void WallAudit::NoteDoors(uint64_t revision, std::span<const Door> doors) {
  std::vector<bool>& shut = shut_[revision] = {};
  for (const Door& door : doors) shut.push_back(door.shut);
}

bool WallAudit::IsBlocked(int32_t x, int32_t y, const std::vector<bool>& shut) const {
  if (x < 0 || y < 0 || x >= width_ || y >= height_) return true;
  const size_t i = static_cast<size_t>(y) * width_ + x;
  if (clear_[i]) return false;
  const auto door = doorways_.find(i);
  return door == doorways_.end() || shut[door->second];
}

bool WallAudit::IsInWall(npc::Vec2 point) const {
  const Cell cell = CellOf(point);
  return IsBlocked(cell.x, cell.y, shut_.rbegin()->second);
}

bool WallAudit::IsWalkable(const npc::Path& path, uint64_t revision) const {
  const auto found = shut_.find(revision);
  if (found == shut_.end()) return false;
  const std::vector<bool>& shut = found->second;
  auto link = path.links.begin();
  for (size_t i = 0; i < path.points.size(); ++i) {
    Cell at = CellOf(path.points[i]);
    if (IsBlocked(at.x, at.y, shut)) return false;
    if (link != path.links.end() && link->segment == i) {
      ++link;
      continue;
    }
    const Cell to = CellOf(path.points[std::min(i + 1, path.points.size() - 1)]);
    while (at != to) {
      at = {at.x + std::clamp(to.x - at.x, -1, 1), at.y + std::clamp(to.y - at.y, -1, 1)};
      if (IsBlocked(at.x, at.y, shut)) return false;
    }
  }
  return true;
}

void StuckAudit::Watch(size_t npc, npc::Vec2 position, bool trying) {
  if (npc >= watches_.size()) watches_.resize(npc + 1);
  Record& watch = watches_[npc];
  if (LengthSquared(position - watch.anchor) >= kStuckRadius * kStuckRadius) {
    watch.anchor = position;
    watch.ticks = 0;
  } else if (trying && ++watch.ticks >= kStuckTicks && !watch.was_stuck) {
    watch.was_stuck = true;
    places_.push_back(position);
  }
}

void StuckAudit::Remove(size_t npc) {
  watches_[npc] = watches_.back();
  watches_.pop_back();
}

}  // namespace jerboa::swarm
