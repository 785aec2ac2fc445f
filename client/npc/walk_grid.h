#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "client/npc/grid_frame.h"
#include "client/npc/types.h"

namespace jerboa::npc {

// The game's own copy of a grid's walls, which keeps steered bodies out of them without a query.
// As in the service, it is a body's centre that must be on a free cell. All outside is wall.
class WalkGrid {
 public:
  WalkGrid() = default;

  // `walkable` is packed as GetMap sends it: cell i is bit i % 8 of byte i / 8.
  static absl::StatusOr<WalkGrid> Create(const GridFrame& frame, std::string walkable);

  const GridFrame& frame() const { return frame_; }

  bool IsFree(int32_t x, int32_t y) const { return Holds(x, y) && Bit(Index(x, y)); }
  bool IsFree(Vec2 point) const {
    const auto cell = frame_.CellAt(point);
    return cell && Bit(*cell);
  }

  // Opens or shuts a cell; one outside the frame stays wall.
  void SetFree(int32_t x, int32_t y, bool free);

  // How far a move gets that runs along the walls it meets. It passes through no wall, nor between
  // two that touch at a corner, however long it is. From inside a wall it can only step out.
  Vec2 Slide(Vec2 from, Vec2 move) const;

  // As npc::Advance, but sliding. The body loses the speed that a wall took.
  void Advance(Body& body, Vec2 force, float dt) const;

  // A force away from the wall that the body would meet within `horizon` seconds, or zero. For
  // bodies that wander or flee; a path or a flow field already goes round the walls.
  Vec2 AvoidWalls(const Body& body, float horizon = 0.5F) const;

  bool operator==(const WalkGrid&) const = default;

 private:
  struct Slid {
    Vec2 end;
    bool hit_x = false;
    bool hit_y = false;
  };

  WalkGrid(const GridFrame& frame, std::string bits) : frame_(frame), bits_(std::move(bits)) {}

  Slid Trace(Vec2 from, Vec2 move) const;
  bool Holds(int32_t x, int32_t y) const {
    return x >= 0 && y >= 0 && x < frame_.width && y < frame_.height;
  }
  size_t Index(int32_t x, int32_t y) const { return static_cast<size_t>(y) * frame_.width + x; }
  bool Bit(size_t cell) const { return (static_cast<uint8_t>(bits_[cell / 8]) >> cell % 8) & 1; }

  GridFrame frame_;
  std::string bits_;
};

}  // namespace jerboa::npc
