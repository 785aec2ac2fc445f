#include "solvers/surface/mesh/corners.h"

#include <optional>

#include "base/checkpoint.h"

namespace jerboa::navmesh {
namespace {

using PortalEnds =
    absl::InlinedVector<uint32_t, 24>;  // Each is twice an arc's id, plus 1 on the right.

// The unit way from a point of a polygon's rim along that rim, onwards or backwards.
Flat AlongRim(std::span<const Vec> ring, Vec point, bool onwards, float tolerance) {
  Flat way;
  float nearest = kInfinity;
  Vec from = ring.back();
  for (const Vec to : ring) {
    const float gap = PlanDistance(NearestOnSegment(from, to, point), point);
    if (gap < nearest && PlanDistance(onwards ? to : from, point) > tolerance) {
      nearest = gap;
      way = onwards ? FlatOf(from, to) : FlatOf(to, from);
    }
    from = to;
  }
  return way * (1 / std::max(Length(way), 1e-30));
}

// Goes round the end of a portal, and lists all the others that end there.
std::optional<Corner> Survey(const MeshTopology& scene, Spot spot, PortalEnds& ends) {
  constexpr double kStraight = 2e-6;  // A wall that bends less is straight but for rounding.
  constexpr double kBlade = 0.9998;   // The cosine of walls too near each other to tell apart.
  constexpr uint64_t kOverAWholeTurn = (uint64_t{1} << 32) + (1 << 22);
  const float tolerance = scene.surface.tolerance();
  std::array<Flat, 2> walls;
  std::array<int, 2> counts{};
  uint64_t swept = 0;
  Fan fan = {spot.polygon};
  for (size_t i = 0; i < fan.size(); ++i) {
    std::array<std::optional<Flat>, 2> open;  // Backwards and onwards along its rim.
    for (const Arc& arc : scene.ground.ArcsFrom(fan[i])) {
      const std::array ways = {FlatOf(spot.at, arc.portal.left), FlatOf(spot.at, arc.portal.right)};
      if (!Touches(ways[0], ways[1], tolerance) || !scene.IsOpen(arc.polygon)) continue;
      AddToFan(fan, arc.polygon);
      for (const int end : {0, 1}) {
        const bool is_here = Dot(ways[end], ways[end]) <= double{tolerance} * tolerance;
        if (is_here) {
          ends.push_back(2 * arc.id + end);
        } else {
          open[end] = ways[end];
        }
      }
    }
    for (const int side : {0, 1}) {
      if (open[side]) continue;
      walls[side] = AlongRim(scene.ground.corners(fan[i]), spot.at, side == 1, tolerance);
      ++counts[side];
    }
    swept += AngleOf(open[0].value_or(walls[0])) - AngleOf(open[1].value_or(walls[1]));
  }
  // Ground that lies over itself can go more than once round a point, wall or no wall.
  const bool winds = swept > kOverAWholeTurn;
  if (counts[0] + counts[1] == 0 && !winds) return std::nullopt;
  if (const uint32_t whole = scene.ground.WholeOf(spot.polygon);
      scene.surface.polygon(whole).uneven)
    spot.at.y = scene.surface.Height(whole, spot.at);
  if (winds || counts[0] != 1 || counts[1] != 1 || Dot(walls[0], walls[1]) > kBlade)
    return Corner{spot};
  if (Turn(walls[1], walls[0]) > -kStraight) return std::nullopt;
  return Corner{spot, walls[1], walls[0]};
}

Vec EndOf(const Arc& arc, int end) { return end == 0 ? arc.portal.left : arc.portal.right; }

}  // namespace

MeshCorners::MeshCorners(const MeshTopology& bare) {
  constexpr uint32_t kUnknown = kNone - 1;
  ResizeInSteps(at_ends_, bare.ground.arc_count(), {kUnknown, kUnknown});
  PortalEnds ends;
  bare.ForEachNode([&](uint32_t polygon) {
    if (polygon % 1024 == 0) CheckpointIfFull(corners_, 4096);
    if (polygon % 1024 == 0) Checkpoint();
    for (const Arc& arc : bare.ground.ArcsFrom(polygon)) {
      for (const int end : {0, 1}) {
        if (at_ends_[arc.id][end] != kUnknown || !bare.IsOpen(arc.polygon)) continue;
        ends.assign(1, 2 * arc.id + end);
        const std::optional<Corner> corner = Survey(bare, {polygon, EndOf(arc, end)}, ends);
        for (const uint32_t each : ends) at_ends_[each / 2][each % 2] = corner ? size() : kNone;
        if (corner) corners_.push_back(*corner);
      }
    }
  });
  corners_.shrink_to_fit();
}

uint32_t FreshCorners::At(const MeshTopology& scene, uint32_t polygon, const Arc& arc, int end,
                          uint32_t first) {
  if (const auto known = at_ends_.find(2 * arc.id + end); known != at_ends_.end())
    return known->second;
  PortalEnds ends = {2 * arc.id + end};
  const std::optional<Corner> corner = Survey(scene, {polygon, EndOf(arc, end)}, ends);
  const uint32_t number = corner ? first + size() : kNone;
  for (const uint32_t each : ends) at_ends_[each] = number;
  if (corner) corners_.push_back(*corner);
  return number;
}

}  // namespace jerboa::navmesh
