#include "solvers/surface/venue/floor_layout.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "base/status_macros.h"
#include "maps/venue/shapes.h"

namespace jerboa::indoor {
namespace {

using Shape = Shapes::Shape;

constexpr double kCrackWidth = 0.05;  // Areas that are nearer than this were meant to touch.
constexpr double kTightCornerRadius = 1.03;
constexpr double kTightSpacing = 1.5;
constexpr double kRoomyArea = 2;  // Square metres over which a mover's centre can move.

bool HasWalls(const Area& area, const std::vector<Door>& doors, double tolerance) {
  if (area.walls != Walls::kIfItHasADoor) return area.walls == Walls::kAround;
  std::vector<Segment> sides;
  AppendSegments(area.polygons, sides);
  return std::ranges::any_of(doors, [&](const Door& door) {
    const Vec middle = door.LongestPiece().At(0.5);
    return std::ranges::any_of(sides, [&](const Segment& side) {
      return std::min(side.DistanceTo(middle), side.DistanceTo(door.line.At(0.5))) <= tolerance;
    });
  });
}

class LayoutMaker {
 public:
  LayoutMaker(const PlanFloor& plan, const Settings& settings, Pace& pace, Floor& floor,
              MapReport& report)
      : plan_(plan), settings_(settings), pace_(pace), floor_(floor), report_(report) {}

  absl::StatusOr<FloorLayout> Make() && {
    const std::string name = plan_.label.Describe("floor");
    SortAreas();
    const Shape ground = FindGround();
    if (shapes_.AreaOf(ground) == 0 && !(plan_.walls.empty() && plan_.doors.empty())) {
      return absl::InvalidArgumentError(name + ": has no outline, room or corridor to walk in");
    }
    for (const Line& wall : plan_.walls) AppendSegments(wall, layout_.walls);
    AppendSegments(plan_.solids, layout_.walls);
    JERBOA_RETURN_IF_ERROR(
        PlaceDoors(plan_.doors, layout_.walls, settings_.door_tolerance, pace_, layout_.doorways));

    // Rooms are found with every door shut.
    std::vector<Segment> shut = layout_.walls;
    for (const Doorway& doorway : layout_.doorways) shut.push_back(doorway.line);
    const Shape rooms = shapes_.Difference(shapes_.Difference(ground, shapes_.Union(plan_.solids)),
                                           shapes_.Around(shut, kHalfLine));
    DescribeRooms(shapes_.Difference(rooms, shapes_.Around(layout_.borders, kHalfLine)));
    JERBOA_RETURN_IF_ERROR(pace_.status());
    const Shape obstacles = shapes_.Union(plan_.obstacles);
    OpenDoors(shapes_.PolygonsOf(obstacles));
    for (const Polygon& free : shapes_.PolygonsOf(shapes_.Difference(rooms, obstacles))) {
      if (pace_.GoOn()) FindCorners(shapes_.Union({free}));
    }
    JERBOA_RETURN_IF_ERROR(pace_.status());
    JERBOA_RETURN_IF_ERROR(shapes_.status(name));
    return std::move(layout_);
  }

 private:
  void SortAreas() {
    for (const Area& area : plan_.areas) {
      if (!pace_.GoOn()) return;
      const Shape shape = shapes_.Union(area.polygons);
      const bool walled = HasWalls(area, plan_.doors, settings_.door_tolerance);
      layout_.areas.push_back({&area, shapes_.AreaOf(shape), shapes_.InnerPoint(shape), walled,
                               PolygonLocator(shapes_.PolygonsOf(shape))});
      if (walled) {
        AppendSegments(area.polygons, layout_.walls);
      } else if (area.cost != 1 || area.access.limited()) {
        AppendSegments(area.polygons, layout_.borders);
      }
    }
    std::ranges::stable_sort(layout_.areas, {}, &FloorLayout::Ground::size);
    for (FloorLayout::Ground& ground : layout_.areas) {
      if (!pace_.GoOn() || layout_.AreaAt(ground.inner) == &ground) continue;
      std::vector<Polygon> smaller;
      for (const FloorLayout::Ground* other = layout_.areas.data(); other != &ground; ++other) {
        smaller.insert(smaller.end(), other->area->polygons.begin(), other->area->polygons.end());
      }
      const Shape own = shapes_.Grow(
          shapes_.Difference(shapes_.Union(ground.area->polygons), shapes_.Union(smaller)),
          -settings_.tight_clearance());
      if (shapes_.AreaOf(own) > 0) ground.inner = shapes_.InnerPoint(own);
    }
  }

  Shape FindGround() {
    std::vector<Polygon> parts = plan_.outline_is_ground ? plan_.outline : std::vector<Polygon>();
    bool all_walled = parts.empty();
    for (const FloorLayout::Ground& ground : layout_.areas) {
      if (!ground.area->ground) continue;
      parts.insert(parts.end(), ground.area->polygons.begin(), ground.area->polygons.end());
      all_walled = all_walled && ground.walled;
    }
    Shape ground = shapes_.Union(parts);
    if (!all_walled) {
      if (parts.size() > 1) ground = shapes_.Seal(ground, kCrackWidth);
      AppendSegments(shapes_.PolygonsOf(ground), layout_.walls);
    }
    // A position between two rooms is blocked; only one outside the building is out of bounds.
    std::vector<Polygon> building = shapes_.PolygonsOf(ground);
    building.insert(building.end(), plan_.outline.begin(), plan_.outline.end());
    floor_.ground_locator = PolygonLocator(shapes_.PolygonsOf(shapes_.Union(building)));
    return ground;
  }

  void DescribeRooms(const Shape& rooms) {
    const std::vector<Polygon> polygons = shapes_.PolygonsOf(rooms);
    floor_.room_locator = PolygonLocator(polygons);
    for (const Polygon& polygon : polygons) {
      if (!pace_.GoOn()) return;
      Room& room = floor_.rooms.emplace_back();
      Access& access = layout_.access.emplace_back();
      const Vec inner = shapes_.InnerPoint(shapes_.Union({polygon}));
      bool enclosed = false;  // A room that is drawn over another owes it nothing.
      for (const FloorLayout::Ground& ground : layout_.areas) {
        if ((enclosed && ground.walled) || !ground.locator.Find(inner)) continue;
        enclosed = enclosed || ground.walled;
        if (room.cost == 1) room.cost = ground.area->cost;
        access = access | ground.area->access;
      }
    }
  }

  void OpenDoors(const std::vector<Polygon>& obstacles) {
    std::vector<Segment> thresholds;
    const Door* warned_of = nullptr;
    const auto warn = [&](const Door* door, const std::string& problem) {
      if (door->implied || std::exchange(warned_of, door) == door) return;
      report_.warnings.push_back(door->label.Describe("door") + problem);
    };
    std::erase_if(layout_.doorways, [&](const Doorway& doorway) {
      if (doorway.width < settings_.min_door_width - kClearanceSlack) {
        warn(doorway.door,
             absl::StrFormat(": treated as wall, as it is %.2f m wide and min_door_width is %g m",
                             doorway.width, settings_.min_door_width));
        layout_.walls.push_back(doorway.line);
        return true;
      }
      // Straightening a curve moves its pieces a little.
      if (doorway.moved >= (doorway.door->bends.empty() ? 0.01 : 0.03)) {
        warn(doorway.door, absl::StrFormat(": moved %.0f cm onto its wall", doorway.moved * 100));
      }
      thresholds.push_back(doorway.line);
      return false;
    });
    layout_.walls = CutOut(std::move(layout_.walls), layout_.doorways, pace_);
    layout_.borders = CutOut(std::move(layout_.borders), layout_.doorways, pace_);
    thresholds.insert(thresholds.end(), layout_.borders.begin(), layout_.borders.end());

    std::vector<Segment> walls = layout_.walls;
    AppendSegments(obstacles, walls);
    floor_.walls = WallIndex(std::move(walls), thresholds,
                             settings_.min_clearance * kTightCornerRadius * 1.01);
    floor_.obstacle_locator = PolygonLocator(obstacles);
    floor_.full_clearance = settings_.min_clearance;
  }

  // The rings of the ground on which a mover's centre keeps `clearance`, with few points.
  std::vector<Polygon> Shrink(const Shape& free, double clearance, double corner_radius) {
    constexpr double kBufferError = 0.015;
    const Shape shrunk = shapes_.Grow(free, kHalfLine - clearance * corner_radius);
    return shapes_.PolygonsOf(
        shapes_.Simplify(shrunk, clearance * (corner_radius - 1 - kBufferError)));
  }

  void FindCorners(const Shape& free) {
    const std::vector<Polygon> wide = Shrink(free, settings_.min_clearance, kCornerRadius);
    for (const Polygon& polygon : wide) {
      for (const Line& ring : polygon) {
        for (size_t i = 0; i + 1 < ring.size(); ++i) {
          const Vec before = ring[i > 0 ? i - 1 : ring.size() - 2];
          // A left turn goes round something. A right turn is a nook, or the mouth of a gap.
          layout_.corners.push_back({ring[i], Cross(ring[i] - before, ring[i + 1] - ring[i]) > 0});
        }
      }
    }
    const std::vector<Polygon> tight =
        Shrink(free, settings_.tight_clearance(), kTightCornerRadius);
    AddSpares(tight, settings_.min_clearance * (2 * kCornerRadius - 1), settings_.min_clearance);
    // Rounding the corners closes a gap that is only just wide enough, so those are sought apart.
    const double least = settings_.tight_clearance();
    const Shape barely = shapes_.Grow(free, kHalfLine + kClearanceSlack / 4 - least);
    AddSpares(shapes_.PolygonsOf(barely), least * (2 * kTightCornerRadius - 1),
              least * kTightCornerRadius);
    for (const Polygon& polygon : wide.empty() ? tight : wide) {
      const Shape stretch = shapes_.Union({polygon});
      layout_.middles.push_back(
          {shapes_.InnerPoint(stretch), shapes_.AreaOf(stretch) >= kRoomyArea});
    }
  }

  // Along the rings, but not where a step back to `depth` from the wall leaves `enough` clearance.
  void AddSpares(const std::vector<Polygon>& rings, double depth, double enough) {
    std::vector<Segment> sides;
    AppendSegments(rings, sides);
    for (const Segment& side : sides) {
      if (!pace_.GoOn()) return;
      const int count = static_cast<int>(side.length() / kTightSpacing) + 1;
      for (int i = 0; i < count; ++i) {
        const Vec at = side.At(static_cast<double>(i) / count);
        const std::optional<Vec> wall = floor_.walls.NearestWall(at);
        if (wall && floor_.walls.ClearanceAt(*wall + Unit(at - *wall) * depth) < enough) {
          layout_.corners.push_back({at, false});
        }
      }
    }
  }

  const PlanFloor& plan_;
  const Settings& settings_;
  Pace& pace_;
  Floor& floor_;
  MapReport& report_;
  Shapes shapes_{&pace_};
  FloorLayout layout_;
};

}  // namespace

const FloorLayout::Ground* FloorLayout::AreaAt(Vec point) const {
  const auto found = std::ranges::find_if(
      areas, [&](const Ground& ground) { return ground.locator.Find(point).has_value(); });
  return found != areas.end() ? &*found : nullptr;
}

const FloorLayout::Ground& FloorLayout::Of(const Area& area) const {
  return *std::ranges::find(areas, &area, &Ground::area);
}

absl::StatusOr<FloorLayout> LayOutFloor(const PlanFloor& plan, const Settings& settings, Pace& pace,
                                        Floor& floor, MapReport& report) {
  return LayoutMaker(plan, settings, pace, floor, report).Make();
}

}  // namespace jerboa::indoor
