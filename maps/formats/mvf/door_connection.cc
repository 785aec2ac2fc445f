#include "maps/formats/mvf/door_connection.h"

#include <algorithm>

#include "maps/venue/polygon_locator.h"

namespace jerboa::indoor {
namespace {

constexpr double kOnTheLine = 0.01;
constexpr double kFarthestPost = 3;

// The point that stands for a geometry; for a room, the middle of its bounds.
Vec SpotOf(const ConnectionEnd& end) {
  if (end.stop.anchor.at) return *end.stop.anchor.at;
  Bounds bounds;
  for (const Vec point : end.geometry->polygons[0][0]) bounds.Add(point);
  return Lerp(bounds.min, bounds.max, 0.5);
}

// 1 if the end lies on the door's left, -1 if on its right, and 0 if that cannot be told.
int SideOf(const ConnectionEnd& end, const Door& door, double tolerance) {
  const Vec spot = SpotOf(end);
  const Segment line = std::ranges::min(
      door.Pieces(), {}, [&](const Segment& piece) { return piece.DistanceTo(spot); });
  const Vec left = LeftOf(line.direction());
  const PolygonLocator inside(end.geometry->polygons);
  const bool holds_left = inside.Find(line.At(0.5) + left * tolerance).has_value();
  const bool holds_right = inside.Find(line.At(0.5) - left * tolerance).has_value();
  if (holds_left != holds_right) return holds_left ? 1 : -1;
  const double offset = Dot(spot - line.a, left);
  return static_cast<int>(offset > kOnTheLine) - static_cast<int>(offset < -kOnTheLine);
}

// A way through is in by an entrance that is not beyond the door, and out by an exit that is not
// before it. `own` is the end that the door is drawn by, if any.
void SetWays(const std::vector<ConnectionEnd>& ends, const ConnectionEnd* own, uint32_t floor,
             double tolerance, Door& door) {
  for (const int side : {1, -1}) {
    Ways entries;
    Ways exits;
    for (const ConnectionEnd& end : ends) {
      const bool placed = &end != own && end.stop.anchor.floor == floor;
      const int its = placed ? SideOf(end, door, tolerance) : 0;
      // Of several leaves side by side, each has its own flags.
      if (placed && its == 0 && own != nullptr && !end.geometry->lines.empty() &&
          !own->stop.entries.empty() && !own->stop.exits.empty()) {
        continue;
      }
      for (const Access& way : its != side ? end.stop.entries : Ways()) AddWay(way, entries);
      for (const Access& way : its != -side ? end.stop.exits : Ways()) AddWay(way, exits);
    }
    Ways& ways = side > 0 ? door.to_left : door.to_right;
    ways.clear();
    for (const Access& entry : entries) {
      for (const Access& exit : exits) AddWay(entry | exit, ways);
    }
  }
}

std::vector<Segment> WallsNear(const PlanFloor& floor, Vec point, double reach) {
  std::vector<Segment> walls;
  for (const Line& wall : floor.walls) AppendSegments(wall, walls);
  AppendSegments(floor.solids, walls);
  AppendSegments(floor.outline, walls);
  std::erase_if(walls, [&](const Segment& wall) { return wall.DistanceTo(point) > reach; });
  std::ranges::stable_sort(walls, {}, [&](const Segment& wall) { return wall.DistanceTo(point); });
  return walls;
}

// A doorway in the wall that passes within `reach` of the point.
std::optional<Segment> DoorwayAt(Vec point, const PlanFloor& floor, double reach, double width) {
  const std::vector<Segment> walls = WallsNear(floor, point, reach);
  if (walls.empty()) return std::nullopt;
  const Vec middle = walls[0].NearestTo(point);
  const Vec half = walls[0].direction() * (width / 2);
  return Segment{middle - half, middle + half};
}

bool Straddles(const Segment& segment, const Segment& line) {
  return (Cross(line.b - line.a, segment.a - line.a) > 0) !=
         (Cross(line.b - line.a, segment.b - line.a) > 0);
}

// The gap between two walls that the way passes through, unless it also crosses a wall.
std::optional<Segment> GapOn(const Segment& way, const PlanFloor& floor) {
  const Vec middle = way.At(0.5);
  std::optional<Vec> left;
  std::optional<Vec> right;
  for (const Segment& wall : WallsNear(floor, middle, kFarthestPost + way.length() / 2)) {
    if (Straddles(wall, way) && Straddles(way, wall)) return std::nullopt;
    const Vec post = wall.NearestTo(middle);
    // A wall ahead or behind is no post.
    if (Straddles(wall, way) || Distance(post, middle) > kFarthestPost) continue;
    std::optional<Vec>& side = Cross(way.b - way.a, post - way.a) > 0 ? left : right;
    if (!side) side = post;
  }
  if (!left || !right || !Straddles(way, {*left, *right})) return std::nullopt;
  return Segment{*left, *right};
}

// The doorway that ends without a line imply: at one that lies in a wall, or between two.
std::optional<Segment> ImpliedDoorway(const std::vector<ConnectionEnd>& ends,
                                      const PlanFloor& floor, const Settings& settings) {
  const double width = std::max(1.0, settings.min_door_width);
  const Segment way{SpotOf(ends.front()), SpotOf(ends.back())};
  if (ends.size() <= 2 && way.length() <= 2 * kOnTheLine) {
    return DoorwayAt(way.a, floor, settings.door_tolerance, width);
  }
  if (const auto doorway = DoorwayAt(way.a, floor, kOnTheLine, width)) return doorway;
  return ends.size() == 2 ? GapOn(way, floor) : std::nullopt;
}

// Readies the ends of a door to be stops, each of which needs room to stand on its own side.
void MakeSides(std::vector<ConnectionEnd>& ends, bool has_line, const Settings& settings) {
  for (ConnectionEnd& end : ends) {
    // A line is entered from both sides, though it is listed on only one of their floors.
    const auto entered_here = [&](const ConnectionEnd& other) {
      return other.stop.anchor.floor == end.stop.anchor.floor && !other.stop.entries.empty();
    };
    const auto left_by_entrance = [&](const ConnectionEnd& other) {
      return other.stop.anchor.floor == ends[0].stop.anchor.floor && !other.stop.exits.empty();
    };
    if (has_line && std::ranges::none_of(ends, entered_here) && ends[0].stop.exits.empty() &&
        std::ranges::any_of(ends, left_by_entrance)) {
      for (const Access& entry : ends[0].stop.entries) {
        for (const Access& exit : end.stop.exits) AddWay(entry | exit, end.stop.entries);
      }
    }
  }
  if (ends.size() != 2 || has_line) return;
  const Segment way{SpotOf(ends[0]), SpotOf(ends[1])};
  const double reach = settings.tight_clearance();
  if (way.length() < 2 * kOnTheLine || way.length() > 2 * reach) return;
  ends[0].stop.anchor.at = way.At(0.5) - way.direction() * reach;
  ends[1].stop.anchor.at = way.At(0.5) + way.direction() * reach;
}

}  // namespace

bool AddDoorConnection(const Label& label, const Settings& settings,
                       std::vector<ConnectionEnd>& ends, Plan& plan) {
  const auto warn = [&](const char* problem) {
    plan.report.warnings.push_back(label.Describe("door") + problem);
  };
  if (ends.empty() || ends[0].stop.entries.empty()) {
    warn(": left out, as it has no entrance");
    return true;
  }
  const uint32_t first = ends[0].stop.anchor.floor;
  const bool one_floor = std::ranges::all_of(
      ends, [&](const ConnectionEnd& end) { return end.stop.anchor.floor == first; });
  const auto add = [&](Door door, const ConnectionEnd* own, uint32_t floor) {
    SetWays(ends, own, floor, 2 * settings.door_tolerance, door);
    if (one_floor && ends.size() == 2 && ends[0].stop.exits.empty() && !door.to_left.empty() &&
        !door.to_right.empty()) {
      warn(": taken as two-way, as its one exit lies on neither side of it");
    }
    plan.floors[floor].doors.push_back(std::move(door));
  };

  const Door door{.label = label, .cost = ends[0].stop.boarding_cost.value_or(0)};
  bool has_line = false;
  for (const ConnectionEnd& end : ends) {
    if (end.geometry->lines.empty() || (end.stop.entries.empty() && has_line)) continue;
    has_line = true;
    for (Door& drawn : end.geometry->NeedDoors(door)) {
      drawn.implied = !one_floor || end.stop.entries.empty();
      add(std::move(drawn), &end, end.stop.anchor.floor);
    }
  }
  if (one_floor && has_line) return true;
  if (const auto line =
          one_floor ? ImpliedDoorway(ends, plan.floors[first], settings) : std::nullopt) {
    Door implied = door;
    implied.line = *line;
    add(std::move(implied), nullptr, first);
    return true;
  }
  if (ends.size() == 1) warn(": left out, as its one anchor is no line and lies on no wall");
  MakeSides(ends, has_line, settings);
  return ends.size() == 1;
}

}  // namespace jerboa::indoor
