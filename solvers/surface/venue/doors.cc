#include "solvers/surface/venue/doors.h"

#include "absl/strings/str_format.h"

namespace jerboa::indoor {
namespace {

bool RunsBeside(const Segment& wall, const Segment& door) {
  constexpr double kCosine30Degrees = 0.866;
  return std::abs(Dot(wall.direction(), door.direction())) > kCosine30Degrees;
}

Bounds BoundsOf(const Segment& segment, double margin) {
  Bounds bounds;
  bounds.Add(segment.a);
  bounds.Add(segment.b);
  return {bounds.min - Vec{margin, margin}, bounds.max + Vec{margin, margin}};
}

Vec OntoLineOf(const Segment& wall, Vec point) {
  return wall.a + wall.direction() * Dot(point - wall.a, wall.direction());
}

std::optional<Doorway> LayOnWall(const Door& door, const Segment& drawn,
                                 const std::vector<Segment>& walls, double tolerance) {
  const bool point = drawn.a == drawn.b;
  const Vec middle = drawn.At(0.5);
  const Bounds near = BoundsOf({middle, middle}, tolerance);
  const Segment* host = nullptr;
  double distance = tolerance;
  for (const Segment& wall : walls) {
    if (!near.Meets(BoundsOf(wall, 0)) || wall.DistanceTo(middle) > distance) continue;
    if (!point && !RunsBeside(wall, drawn)) continue;
    distance = wall.DistanceTo(middle);
    host = &wall;
  }
  if (host == nullptr) return std::nullopt;
  const Vec half = point ? host->direction() * (door.width / 2) : Vec{};
  const Segment line{OntoLineOf(*host, drawn.a) - half, OntoLineOf(*host, drawn.b) + half};
  const double moved = Length(line.At(0.5) - middle);
  return Doorway{&door, line, tolerance + moved, moved, line.length()};
}

// A bent door follows its wall. One that only has its ends there, as when its swing is drawn, is
// the straight way between them. Empty if it lies on no wall.
std::vector<Doorway> LayPieces(const Door& door, const std::vector<Segment>& walls,
                               double tolerance, Pace& pace) {
  std::vector<Doorway> pieces;
  size_t laid = 0;
  double width = 0;
  double laid_width = 0;
  for (const Segment& drawn : door.Pieces()) {
    if (!pace.GoOn()) return {};
    const std::optional<Doorway> doorway = LayOnWall(door, drawn, walls, tolerance);
    pieces.push_back(doorway.value_or(Doorway{&door, drawn, tolerance, 0, drawn.length()}));
    laid += doorway ? 1 : 0;
    laid_width += doorway ? doorway->width : 0;
    width += pieces.back().width;
  }
  if (laid < pieces.size() && door.line.a != door.line.b) {
    if (const auto straight = LayOnWall(door, door.line, walls, tolerance)) return {*straight};
  }
  if (laid == 0 || 2 * laid_width < width) return {};
  for (Doorway& piece : pieces) piece.width = width;
  return pieces;
}

bool FillsGap(const Door& door, const std::vector<Door>& doors, const std::vector<Segment>& walls,
              double tolerance) {
  const auto touches = [&](const Segment& other) {
    return std::min(other.DistanceTo(door.line.a), other.DistanceTo(door.line.b)) <= tolerance;
  };
  return door.line.a != door.line.b &&
         (std::ranges::any_of(walls, touches) || std::ranges::any_of(doors, [&](const Door& other) {
            return &other != &door && touches(other.line);
          }));
}

// The shares of the wall's length between which it is in the doorway; the first is not the smaller
// if it never is.
std::pair<double, double> PartInDoorway(const Segment& wall, const Doorway& doorway) {
  const Vec along = doorway.line.direction();
  const Vec start = wall.a - doorway.line.a;
  const Vec span = wall.b - wall.a;
  std::pair<double, double> part{0, 1};
  const auto clip = [&](Vec axis, double min, double max) {
    const double at = Dot(start, axis);
    const double rate = Dot(span, axis);
    if (rate == 0) {
      if (at < min || at > max) part = {1, 0};
      return;
    }
    part.first = std::max(part.first, ((rate > 0 ? min : max) - at) / rate);
    part.second = std::min(part.second, ((rate > 0 ? max : min) - at) / rate);
  };
  clip(along, 0, doorway.line.length());
  clip(LeftOf(along), -doorway.depth, doorway.depth);
  return part;
}

}  // namespace

absl::Status PlaceDoors(const std::vector<Door>& doors, const std::vector<Segment>& walls,
                        double tolerance, Pace& pace, std::vector<Doorway>& doorways) {
  for (const Door& door : doors) {
    const std::vector<Doorway> pieces = LayPieces(door, walls, tolerance, pace);
    doorways.insert(doorways.end(), pieces.begin(), pieces.end());
    if (!pieces.empty() || !pace.GoOn()) continue;
    if (FillsGap(door, doors, walls, tolerance)) {
      doorways.push_back({&door, door.line, tolerance, 0, door.line.length()});
    } else if (!door.implied) {
      return absl::InvalidArgumentError(
          absl::StrFormat("%s: no wall is within %g m of it; move it, or raise door_tolerance",
                          door.label.Describe("door"), tolerance));
    }
  }
  return pace.status();
}

std::vector<Segment> CutOut(std::vector<Segment> walls, const std::vector<Doorway>& doorways,
                            Pace& pace) {
  constexpr double kSplinter = 1e-6;
  for (const Doorway& doorway : doorways) {
    if (!pace.GoOn()) break;
    const Bounds near = BoundsOf(doorway.line, doorway.depth);
    for (size_t i = walls.size(); i-- > 0;) {
      const Segment wall = walls[i];
      if (!near.Meets(BoundsOf(wall, 0)) || !RunsBeside(wall, doorway.line)) continue;
      const std::pair<double, double> part = PartInDoorway(wall, doorway);
      if (part.first >= part.second) continue;
      walls[i] = walls.back();
      walls.pop_back();
      for (const Segment& rest :
           {Segment{wall.a, wall.At(part.first)}, Segment{wall.At(part.second), wall.b}}) {
        if (rest.length() > kSplinter) walls.push_back(rest);
      }
    }
  }
  return walls;
}

}  // namespace jerboa::indoor
