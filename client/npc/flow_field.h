#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/npc/grid_frame.h"
#include "client/npc/types.h"

namespace jerboa::npc {

// A direction for each cell, which any number of NPCs can follow at one look-up each.
class FlowField {
 public:
  // A teleporter, ladder or jump that the way takes.
  struct Link {
    Vec2 from;
    Vec2 to;
    std::string id;
  };

  // Leads nowhere.
  FlowField() = default;

  // `directions` has a byte for each cell, as GetFlowField sends them: 0 for no way, 1 to 8 for
  // east, south-east and on round, 9 for a goal and 10 for a link.
  static absl::StatusOr<FlowField> Create(const GridFrame& frame, std::string directions,
                                          std::vector<Link> links = {});

  // Whether there is a way from `point`, or it is at a goal.
  bool Covers(Vec2 point) const { return CodeAt(point) != kNone; }
  bool AtGoal(Vec2 point) const { return CodeAt(point) == kGoal; }

  // Of length 1; zero at a goal, at a link and where there is no way.
  Vec2 DirectionAt(Vec2 point) const;

  // The link to take from the cell of `point`, or null. It is the game that moves the body over it.
  const Link* LinkAt(Vec2 point) const;

  // The force that follows the field at full speed, and brakes where it gives no direction.
  Vec2 Steer(const Body& body, float dt) const;

 private:
  static constexpr uint8_t kNone = 0;
  static constexpr uint8_t kGoal = 9;
  static constexpr uint8_t kLink = 10;

  uint8_t CodeAt(Vec2 point) const {
    const auto cell = frame_.CellAt(point);
    return cell ? static_cast<uint8_t>(directions_[*cell]) : kNone;
  }

  GridFrame frame_;
  std::string directions_;
  std::vector<Link> links_;  // Sorted by cell.
};

}  // namespace jerboa::npc
