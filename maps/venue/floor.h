#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "maps/graph/graph.h"
#include "maps/graph/point_tree.h"
#include "maps/venue/plan.h"
#include "maps/venue/polygon_locator.h"
#include "maps/venue/wall_index.h"

namespace jerboa::indoor {

// By how much a way may fall short of its clearance, so that a door of exactly the least width
// passes although its ends were rounded to degrees.
inline constexpr double kClearanceSlack = 0.002;

// How far walls, doors and borders reach into the rooms on either side.
inline constexpr double kHalfLine = 0.005;

inline Point Lift(Vec at, double z = 0) { return {at.x, at.y, z}; }
inline Vec Flat(const Point& at) { return {at.x, at.y}; }

// Ground that is bounded by walls, doors, and changes of cost or access.
struct Room {
  PointTree nodes;  // Those that a position may be joined to.
  double cost = 1;
  uint32_t zone = 0;
  // Shared by restricted rooms that open into each other, and by those behind them; or 0.
  uint32_t enclave = 0;
};

// How a position is joined to the graph, in either direction.
struct Foothold {
  struct Link {
    uint32_t node;
    bool by_step;  // Otherwise straight from `at`.
    double cost;
  };

  uint32_t floor = 0;
  uint32_t room = 0;
  Vec at;
  Vec step;              // The nearest point that is clear of the walls; often `at` itself.
  double clearance = 0;  // That the step and its links keep.
  std::vector<Link> links;
};

// What is left of a floor's geometry once the graph is built: enough to get on and off it.
struct Floor {
  // Joins `at`, in `room`, to the nodes in sight, by ways that keep `clearance` after one step away
  // from the walls. False if there are none. Fills all of `foothold` but its floor.
  bool Attach(Vec at, uint32_t room, double clearance, std::span<const GraphNode> nodes,
              std::vector<PointTree::Hit>& scratch, Foothold& foothold) const;

  // The room that holds `at`, which is moved off a threshold if it lies on one.
  std::optional<uint32_t> RoomAt(Vec& at) const;

  // Calls accept(Vec, room) for free points ever further from `near`, up to `radius`, that keep
  // `clearance`, until it gives true. They are all in the room of `near`, if that is in one.
  template <class Accept>
  bool FindStanding(Vec near, double radius, double clearance, Accept accept) const;

  size_t Bytes() const;

  WallIndex walls;
  PolygonLocator room_locator;
  PolygonLocator obstacle_locator;
  PolygonLocator ground_locator;
  std::vector<Room> rooms;
  double full_clearance = 0;
};

template <class Accept>
bool Floor::FindStanding(Vec near, double radius, double clearance, Accept accept) const {
  constexpr double kStep = 0.1;
  const std::optional<uint32_t> home = RoomAt(near);
  for (int ring = 0; ring * kStep <= radius; ++ring) {
    const int count = std::clamp(6 * ring, 1, 96);
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      const Vec at = near + Vec{std::cos(angle), std::sin(angle)} * (ring * kStep);
      if (walls.ClearanceAt(at) < clearance || obstacle_locator.Find(at)) continue;
      const std::optional<uint32_t> room = room_locator.Find(at);
      if (room && (!home || room == home) && accept(at, *room)) return true;
    }
  }
  return false;
}

}  // namespace jerboa::indoor
