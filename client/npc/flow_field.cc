#include "client/npc/flow_field.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/npc/steering.h"

namespace jerboa::npc {

absl::StatusOr<FlowField> FlowField::Create(const GridFrame& frame, std::string directions,
                                            std::vector<Link> links) {
  if (!frame.valid() || directions.size() != frame.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat(directions.size(), " directions do not describe a field of ", frame.width, "x",
                     frame.height, " cells of size ", frame.cell_size));
  }
  FlowField field;
  field.frame_ = frame;
  field.directions_ = std::move(directions);
  field.links_ = std::move(links);
  std::sort(field.links_.begin(), field.links_.end(), [&](const Link& a, const Link& b) {
    return frame.CellAt(a.from) < frame.CellAt(b.from);
  });
  return field;
}

Vec2 FlowField::DirectionAt(Vec2 point) const {
  constexpr float kSlant = 0.70710678F;
  static constexpr Vec2 kWays[] = {{1, 0},  {kSlant, kSlant},   {0, 1},  {-kSlant, kSlant},
                                   {-1, 0}, {-kSlant, -kSlant}, {0, -1}, {kSlant, -kSlant}};
  const uint8_t code = CodeAt(point);
  return code > kNone && code < kGoal ? kWays[code - 1] : Vec2{};
}

const FlowField::Link* FlowField::LinkAt(Vec2 point) const {
  if (CodeAt(point) != kLink) return nullptr;
  const auto cell = frame_.CellAt(point);
  const auto found = std::partition_point(links_.begin(), links_.end(), [&](const Link& link) {
    return frame_.CellAt(link.from) < cell;
  });
  return found != links_.end() && frame_.CellAt(found->from) == cell ? &*found : nullptr;
}

Vec2 FlowField::Steer(const Body& body, float dt) const {
  return MatchVelocity(body, DirectionAt(body.position) * body.max_speed, dt);
}

}  // namespace jerboa::npc
