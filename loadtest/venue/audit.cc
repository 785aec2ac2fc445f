#include "loadtest/venue/audit.h"

#include <numbers>
#include <queue>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "maps/formats/table.h"
#include "solvers/surface/venue/builder.h"

namespace jerboa::indoor {
namespace {

constexpr int kDirections = 16;
// A chord between two neighbouring points of an arc comes this much nearer to its centre.
constexpr double kChordShare = 0.97;

bool Crosses(const Segment& p, const Segment& q) {
  return (Cross(p.b - p.a, q.a - p.a) > 0) != (Cross(p.b - p.a, q.b - p.a) > 0) &&
         (Cross(q.b - q.a, p.a - q.a) > 0) != (Cross(q.b - q.a, p.b - q.a) > 0);
}

double Gap(const Segment& p, const Segment& q) {
  if (Crosses(p, q)) return 0;
  return std::min({p.DistanceTo(q.a), p.DistanceTo(q.b), q.DistanceTo(p.a), q.DistanceTo(p.b)});
}

Bounds Padded(const Segment& line, double margin) {
  Bounds bounds;
  for (const Vec end : {line.a, line.b}) {
    bounds.Add(end - Vec{margin, margin});
    bounds.Add(end + Vec{margin, margin});
  }
  return bounds;
}

bool Inside(const std::vector<Polygon>& polygons, Vec point) {
  return std::ranges::any_of(polygons, [&](const Polygon& polygon) {
    bool inside = false;
    for (const Line& ring : polygon) {
      for (size_t i = 1; i < ring.size(); ++i)
        inside ^= CrossesLeftOf({ring[i - 1], ring[i]}, point);
    }
    return inside;
  });
}

// The walls, less the stretches that face a door.
std::vector<Segment> SourceWalls(const PlanFloor& floor, const Settings& settings) {
  std::vector<Segment> walls;
  for (const Line& line : floor.walls) AppendSegments(line, walls);
  if (floor.outline_is_ground) AppendSegments(floor.outline, walls);
  AppendSegments(floor.solids, walls);
  for (const Area& area : floor.areas) {
    if (area.walls == Walls::kAround) AppendSegments(area.polygons, walls);
  }
  for (const Door& door : floor.doors) {
    std::vector<Segment> rest;
    for (const Segment& wall : walls) {
      const double a = Dot(door.line.a - wall.a, wall.direction()) / wall.length();
      const double b = Dot(door.line.b - wall.a, wall.direction()) / wall.length();
      const double from = std::clamp(std::min(a, b), 0.0, 1.0);
      const double to = std::clamp(std::max(a, b), 0.0, 1.0);
      if (from == to || std::abs(Cross(wall.direction(), door.line.direction())) > 0.5 ||
          door.line.DistanceTo(wall.At((from + to) / 2)) > settings.door_tolerance) {
        rest.push_back(wall);
        continue;
      }
      if (from > 1e-6) rest.push_back({wall.a, wall.At(from)});
      if (to < 1 - 1e-6) rest.push_back({wall.At(to), wall.b});
    }
    walls = std::move(rest);
  }
  AppendSegments(floor.obstacles, walls);
  return walls;
}

}  // namespace

Audit::Audit(const Venue& venue) : venue_(venue) {
  const double full = venue.settings.min_clearance;
  for (const PlanFloor& floor : venue.plan.floors) {
    Level& level = levels_.emplace_back();
    for (const Segment& line : SourceWalls(floor, venue.settings)) {
      // The end of a wall at a narrow door is taken as a stub of its own, with less clearance.
      Segment rest = line;
      for (const Door& door : floor.doors) {
        const double half = door.line.length() / 2;
        if (half > full || !Padded(line, full).Contains(door.line.At(0.5))) continue;
        for (Vec* end : {&rest.a, &rest.b}) {
          if (Length(*end - door.line.At(0.5)) > half + 0.02) continue;
          const Vec inwards = Unit(rest.At(0.5) - *end);
          const Segment stub{*end, *end + inwards * std::min(full - half + 0.01, rest.length())};
          level.walls.push_back({stub, Padded(stub, full), half - 0.001});
          *end = stub.b;
        }
      }
      if (rest.length() > 1e-6) level.walls.push_back({rest, Padded(rest, full), full});
      level.bounds.Add(line.a);
      level.bounds.Add(line.b);
    }
  }
}

size_t Audit::FloorOf(const std::string& id) const {
  const std::vector<PlanFloor>& floors = venue_.plan.floors;
  return std::ranges::find(floors, id, [](const PlanFloor& floor) { return floor.label.id; }) -
         floors.begin();
}

RouteEnd Audit::RandomPosition(size_t floor, std::mt19937_64& random) const {
  const PlanFloor& plan = venue_.plan.floors[floor];
  const Level& level = levels_[floor];
  for (int tries = 0; tries < 100'000 && !level.walls.empty(); ++tries) {
    const Vec at{std::uniform_real_distribution(level.bounds.min.x, level.bounds.max.x)(random),
                 std::uniform_real_distribution(level.bounds.min.y, level.bounds.max.y)(random)};
    const auto holds = [&](const Area& area) { return area.ground && Inside(area.polygons, at); };
    const auto near = [&](const Wall& wall) {
      return wall.bounds.Contains(at) && wall.line.DistanceTo(at) < venue_.settings.min_clearance;
    };
    if (((plan.outline_is_ground && Inside(plan.outline, at)) ||
         std::ranges::any_of(plan.areas, holds)) &&
        std::ranges::none_of(level.walls, near) && !Inside(plan.obstacles, at) &&
        !Inside(plan.solids, at)) {
      const Vec own = venue_.plan.projection.FromMetres(at);
      return {"", plan.label.id, own.x, own.y};
    }
  }
  return {};
}

std::string Audit::LegFault(const RouteLeg& leg, double clearance) const {
  const size_t floor = FloorOf(leg.floor);
  const auto metres = [&](size_t i) {
    return venue_.plan.projection.ToMetres(Flat(leg.points[i]));
  };
  double length = 0;
  for (size_t i = 1; i < leg.points.size(); ++i) {
    const Segment way{metres(i - 1), metres(i)};
    const Bounds bounds = Padded(way, 0);
    length += way.length();
    if (way.length() > venue_.settings.max_edge_length + 1e-6) return "a segment is too long";
    for (const Wall& wall : levels_[floor].walls) {
      if (!wall.bounds.Meets(bounds) || Gap(way, wall.line) > clearance) continue;
      return absl::StrCat("segment ", i, " of ", leg.points.size() - 1, " comes within ",
                          Gap(way, wall.line), " of a wall");
    }
    for (const Door& door : venue_.plan.floors[floor].doors) {
      if (Crosses(way, door.line) &&
          std::ranges::find(leg.doors, door.label.id, &Passage::id) == leg.doors.end()) {
        return "it does not list the door " + door.label.id;
      }
    }
  }
  return std::abs(length - leg.length) < 1e-5 ? "" : "its length is not that of its points";
}

std::string Audit::Fault(const Route& route, double clearance) const {
  double length = 0;
  for (size_t i = 0; i < route.legs.size(); ++i) {
    const RouteLeg& leg = route.legs[i];
    std::string fault = LegFault(leg, clearance);
    if (leg.entry.has_value() != (i > 0) || leg.exit.has_value() != (i + 1 < route.legs.size())) {
      fault = "its entry or exit is amiss";
    }
    if (!fault.empty()) return absl::StrCat("leg ", i, " on ", leg.floor, ": ", fault);
    length += leg.length;
  }
  return std::abs(length - route.length) < 1e-9 ? "" : "its length is not that of its legs";
}

bool Audit::Sees(const Level& level, const Segment& way) {
  const Bounds bounds = Padded(way, 0);
  const Vec along = way.direction();
  return std::ranges::none_of(level.walls, [&](const Wall& wall) {
    if (!wall.bounds.Meets(bounds)) return false;
    const double a = Cross(along, wall.line.a - way.a);
    const double b = Cross(along, wall.line.b - way.a);
    if (std::min(a, b) > wall.clearance || std::max(a, b) < -wall.clearance) return false;
    return Gap(way, wall.line) < wall.clearance * kChordShare;
  });
}

void Audit::FindCorners(Level& level) {
  for (const Wall& wall : level.walls) {
    for (const Segment& end : {wall.line, Segment{wall.line.b, wall.line.a}}) {
      for (int i = 0; i <= kDirections / 2; ++i) {
        const double angle = 2 * std::numbers::pi * i / kDirections;
        const Vec normal =
            LeftOf(end.direction()) * std::cos(angle) + end.direction() * std::sin(angle);
        const Vec at = end.b + normal * wall.clearance;
        const auto same = [&](Vec other) { return Dot(other - at, other - at) < 0.02 * 0.02; };
        const auto near = [&](const Wall& other) {
          return other.bounds.Contains(at) && other.line.DistanceTo(at) < other.clearance * 0.999;
        };
        if (std::ranges::any_of(level.walls, near) || std::ranges::any_of(level.corners, same))
          continue;
        level.corners.push_back(at);
        level.normals.push_back(normal);
      }
    }
  }
  level.sight.resize(level.corners.size());
}

std::optional<double> Audit::Shortest(const RouteEnd& start, const RouteEnd& goal) {
  Level& level = levels_[FloorOf(start.floor)];
  if (level.corners.empty()) FindCorners(level);
  const Vec from = venue_.plan.projection.ToMetres({start.x, start.y});
  const Vec to = venue_.plan.projection.ToMetres({goal.x, goal.y});
  if (Sees(level, {from, to})) return Length(to - from);

  // A shortest way touches an arc only along it.
  const auto joins = [&](Vec point, uint32_t corner) {
    return std::abs(Dot(Unit(point - level.corners[corner]), level.normals[corner])) < 0.3;
  };
  std::vector<double> distances(level.corners.size(), kInfinity);
  std::priority_queue<std::pair<double, uint32_t>> open;
  const auto reach = [&](uint32_t corner, double distance) {
    if (distance >= distances[corner]) return;
    distances[corner] = distance;
    open.emplace(-distance - Length(to - level.corners[corner]), corner);
  };
  for (uint32_t i = 0; i < level.corners.size(); ++i) {
    if (joins(from, i) && Sees(level, {from, level.corners[i]}))
      reach(i, Length(level.corners[i] - from));
  }
  while (!open.empty()) {
    const auto [estimate, corner] = open.top();
    open.pop();
    const Vec at = level.corners[corner];
    if (-estimate > distances[corner] + Length(to - at) + 1e-9) continue;
    if (Sees(level, {at, to})) return -estimate;
    std::vector<uint32_t>& sight = level.sight[corner];
    for (uint32_t i = 0, count = sight.empty() ? level.corners.size() : 0; i < count; ++i) {
      const Vec other = level.corners[i];
      const bool tangent = Length(other - at) < 0.5 || (joins(at, i) && joins(other, corner));
      if (tangent && Sees(level, {at, other})) sight.push_back(i);
    }
    for (const uint32_t next : sight)
      reach(next, distances[corner] + Length(level.corners[next] - at));
  }
  return std::nullopt;
}

absl::StatusOr<Venue> LoadVenue(const MapSource& source) {
  JERBOA_ASSIGN_OR_RETURN(VenueData data, ReadMap<VenueData>(source));
  return BuildVenue(std::move(data), source);
}

}  // namespace jerboa::indoor
