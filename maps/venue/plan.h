#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/graph/graph.h"
#include "maps/map_source.h"
#include "maps/venue/plane.h"
#include "maps/venue/projection.h"
#include "maps/venue/settings.h"

// A venue's geometry, whatever format it came in: metres, and valid polygons.

namespace jerboa::indoor {

struct Label {
  std::string file;
  std::string id;
  std::string name;

  // For messages: `FILE: WHAT "id" (name)`.
  std::string Describe(const std::string& what) const;
};

// Who may not pass.
struct Access {
  bool restricted = false;
  bool steps = false;  // Not for accessible routes.

  bool limited() const { return restricted || steps; }
  Access operator|(const Access& other) const {
    return {restricted || other.restricted, steps || other.steps};
  }
  bool operator==(const Access&) const = default;
};

// The ways to pass in one direction, of which any will do. With none, nobody passes.
using Ways = std::vector<Access>;

// Adds a way unless it is there already.
void AddWay(const Access& way, Ways& ways);

enum class Walls { kNone, kAround, kIfItHasADoor };

// Walkable ground. Where areas overlap, the smallest counts.
struct Area {
  Label label;
  NodeKind kind = NodeKind::kRoom;
  std::string category;  // The format's own word for it.
  std::vector<Polygon> polygons;
  Walls walls = Walls::kNone;
  bool ground = true;  // False for one that only marks the ground of others.
  double cost = 1;
  Access access;
};

struct Door {
  // The straight parts of the door as it was drawn.
  std::vector<Segment> Pieces() const;
  Segment LongestPiece() const { return std::ranges::max(Pieces(), {}, &Segment::length); }

  Label label;
  Segment line;      // From post to post; or one point twice, to be laid on the wall at `width`.
  Line bends;        // The points between the posts, if it is not straight.
  double width = 0;  // Of a door that is given as a point.
  // Either of these, the id or name of an area, makes it one-way.
  std::string from;
  std::string to;
  double cost = 0;
  // Left and right are as seen along the line.
  Ways to_left{1};
  Ways to_right{1};
  bool guards = false;   // If restricted, it lets through whoever starts or ends behind it.
  bool implied = false;  // Inferred, and not drawn here: left out in silence if it fits no wall.
  std::optional<uint32_t> beyond;  // A floor that lies on one side, and has a door here too.
};

struct PlanFloor {
  Label label;
  std::vector<std::string> aliases;
  int32_t ordinal = 0;
  std::vector<Polygon> outline;
  bool outline_is_ground = true;  // Otherwise only the areas are.
  std::vector<Area> areas;
  std::vector<Line> walls;
  std::vector<Polygon> solids;     // Thick walls, shafts and voids, which divide rooms.
  std::vector<Polygon> obstacles;  // Furniture, which stands in a room.
  std::vector<Door> doors;
  std::string building;  // Its name.
};

// A point, or else somewhere in an area.
struct Anchor {
  uint32_t floor = 0;
  std::optional<Vec> at;
  std::optional<uint32_t> area;
};

// Where stairs, an escalator, a lift or a ramp meets one floor; or one side of a door that is known
// only by its sides.
struct Stop {
  Label label;
  NodeKind kind = NodeKind::kStairs;
  Anchor anchor;
  Ways entries{1};
  Ways exits{1};
  int direction = 0;      // 1 if it only goes up, -1 if only down.
  bool stacked = false;   // Its partners are the stops of its kind straight above and below.
  std::string connector;  // The id of the whole, if the format has one.
  std::optional<double> boarding_cost;
  std::optional<double> floor_cost;
  bool guards = false;  // As Door::guards.
};

// Two stops with no other between them. All that rides join is one connector.
struct Ride {
  uint32_t from = 0;
  uint32_t to = 0;
  bool one_way = false;
};

struct PlanPlace {
  Label label;
  std::vector<std::string> aliases;
  Anchor anchor;
};

struct Plan {
  std::string format;
  Projection projection;
  std::vector<PlanFloor> floors;
  std::vector<Stop> stops;
  std::vector<Ride> rides;
  std::vector<PlanPlace> places;
  MapReport report;

  // Adds rides between `members`, indices of stops, from each floor to the next.
  void Chain(std::vector<uint32_t> members);
};

// A venue as its files give it.
struct VenueData {
  Settings settings;
  Plan plan;
};

}  // namespace jerboa::indoor
