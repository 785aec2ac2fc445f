#include "maps/venue/floor.h"

namespace jerboa::indoor {
namespace {

// More make routes shorter, and slower to find.
constexpr size_t kNodesTried = 24;
constexpr size_t kNodesTriedAtLast = 256;

std::optional<Vec> StepClear(const WallIndex& walls, Vec from, double clearance) {
  constexpr int kMaxPushes = 6;
  Vec at = from;
  for (int push = 0; push <= kMaxPushes; ++push) {
    const std::optional<Vec> wall = walls.NearestWall(at);
    if (!wall || Length(at - *wall) >= clearance - kClearanceSlack) {
      const bool reached = push == 0 || walls.IsClear({from, at}, walls.ClearanceAt(from) * 0.9);
      return reached ? std::optional(at) : std::nullopt;
    }
    at = *wall + Unit(at - *wall) * (clearance * 1.02);
  }
  return std::nullopt;
}

bool IsPassage(NodeKind kind) { return kind != NodeKind::kRoom && kind != NodeKind::kCorridor; }

}  // namespace

bool Floor::Attach(Vec at, uint32_t room, double clearance, std::span<const GraphNode> nodes,
                   std::vector<PointTree::Hit>& scratch, Foothold& foothold) const {
  const std::optional<Vec> step = StepClear(walls, at, clearance);
  if (!step) return false;
  foothold.room = room;
  foothold.at = at;
  foothold.step = *step;
  foothold.clearance = clearance;
  foothold.links.clear();

  const double cost = rooms[room].cost;
  const double step_length = Length(*step - at);
  bool joined = false;
  double reach = kInfinity;
  size_t tried = 0;
  for (const size_t count : {kNodesTried, kNodesTriedAtLast}) {
    rooms[room].nodes.Nearest(Lift(*step), count, kInfinity, scratch);
    for (; tried < scratch.size() && scratch[tried].squared_distance <= reach * reach; ++tried) {
      const PointTree::Entry& entry = *scratch[tried].entry;
      const Vec seen = Flat(entry.at);
      const Vec node = Flat(nodes[entry.id].position);
      // A door or a lift that is at hand is entered straight away, however narrow it is.
      if (IsPassage(nodes[entry.id].kind) && Length(node - at) <= 2 * full_clearance &&
          walls.IsClear({at, seen},
                        0.99 * std::min(walls.ClearanceAt(at), walls.ClearanceAt(seen)))) {
        foothold.links.push_back({entry.id, false, Length(node - at) * cost});
      } else if (walls.IsClear({*step, seen}, clearance - kClearanceSlack)) {
        foothold.links.push_back({entry.id, true, (step_length + Length(node - *step)) * cost});
        // A way with less than the full clearance is no longer than it need be.
        if (!joined && clearance < full_clearance) reach = Length(node - *step) + 2;
        joined = true;
      }
    }
    if (joined || scratch.size() < count) break;
  }
  return !foothold.links.empty();
}

std::optional<uint32_t> Floor::RoomAt(Vec& at) const {
  if (const std::optional<uint32_t> room = room_locator.Find(at)) return room;
  const std::optional<Vec> across = walls.AcrossThresholdAt(at, 2 * kHalfLine);
  if (!across) return std::nullopt;
  for (const double shift : {4 * kHalfLine, -4 * kHalfLine}) {
    const Vec beside = at + *across * shift;
    const std::optional<uint32_t> room = room_locator.Find(beside);
    if (!room || rooms[*room].nodes.size() == 0) continue;
    at = beside;
    return room;
  }
  return std::nullopt;
}

size_t Floor::Bytes() const {
  size_t bytes = sizeof(*this) + walls.Bytes() + room_locator.Bytes() + obstacle_locator.Bytes() +
                 ground_locator.Bytes();
  for (const Room& room : rooms) bytes += sizeof(room) + room.nodes.Bytes();
  return bytes;
}

}  // namespace jerboa::indoor
