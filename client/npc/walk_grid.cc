#include "client/npc/walk_grid.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "client/npc/steering.h"

namespace jerboa::npc {

absl::StatusOr<WalkGrid> WalkGrid::Create(const GridFrame& frame, std::string walkable) {
  if (!frame.valid() || walkable.size() != (frame.size() + 7) / 8) {
    return absl::InvalidArgumentError(
        absl::StrCat(walkable.size(), " bytes do not describe a grid of ", frame.width, "x",
                     frame.height, " cells of size ", frame.cell_size));
  }
  return WalkGrid(frame, std::move(walkable));
}

void WalkGrid::SetFree(int32_t x, int32_t y, bool free) {
  if (!Holds(x, y)) return;
  const size_t cell = Index(x, y);
  if (Bit(cell) != free) bits_[cell / 8] ^= static_cast<char>(1 << cell % 8);
}

WalkGrid::Slid WalkGrid::Trace(Vec2 from, Vec2 move) const {
  // One axis at a time, and less than a cell at a time: each step is to a cell that shares a side.
  const float cells = std::max(std::abs(move.x), std::abs(move.y)) / frame_.cell_size;
  if (!std::isfinite(move.x) || !std::isfinite(move.y)) return {from, true, true};
  const float parts = std::floor(cells * 2) + 1;
  const Vec2 step = move / parts;
  const auto steps = static_cast<int64_t>(
      std::min(parts, 4 * (static_cast<float>(frame_.width) + static_cast<float>(frame_.height))));
  Slid slid{from};
  const auto blocked = [&](Vec2 next) {
    if (!IsFree(next)) return true;
    slid.end = next;
    return false;
  };
  for (int64_t i = 0; i < steps; ++i) {
    slid.hit_x |= blocked({slid.end.x + step.x, slid.end.y});
    slid.hit_y |= blocked({slid.end.x, slid.end.y + step.y});
  }
  return slid;
}

Vec2 WalkGrid::Slide(Vec2 from, Vec2 move) const { return Trace(from, move).end; }

void WalkGrid::Advance(Body& body, Vec2 force, float dt) const {
  const Vec2 from = body.position;
  npc::Advance(body, force, dt);
  const Slid slid = Trace(from, body.velocity * dt);
  body.position = slid.end;
  if (slid.hit_x) body.velocity.x = 0;
  if (slid.hit_y) body.velocity.y = 0;
}

Vec2 WalkGrid::AvoidWalls(const Body& body, float horizon) const {
  const Vec2 reach = body.velocity * horizon;
  const Slid slid = Trace(body.position, reach);
  const Vec2 normal{slid.hit_x ? -std::copysign(1.0F, reach.x) : 0,
                    slid.hit_y ? -std::copysign(1.0F, reach.y) : 0};
  return Normalized(normal) * body.max_force;
}

}  // namespace jerboa::npc
