#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "solvers/surface/mesh/mesh_topology.h"

namespace jerboa::navmesh {

// The directions from `left` round to `right`, which are less than a half turn apart. With both
// zero, every direction.
struct Wedge {
  bool is_whole() const { return left == Flat{}; }
  bool Holds(Flat way) const { return Turn(left, way) >= 0 && Turn(way, right) >= 0; }

  // The same for a point, which may lie outside by the root of `slack_squared`.
  bool Holds(Flat way, double slack_squared) const {
    const double from_left = Turn(left, way);
    const double from_right = Turn(way, right);
    return (from_left >= 0 || from_left * from_left <= slack_squared * Dot(left, left)) &&
           (from_right >= 0 || from_right * from_right <= slack_squared * Dot(right, right));
  }

  Flat left;
  Flat right;
};

// Where a wall juts into the ground. On even ground a shortest path bends only at these.
struct Corner {
  // A way counts as grazing within this, in radians. Wedges are wider by twice as much, so that
  // none is thin enough to be lost to rounding.
  static constexpr double kGraze = 1e-3;

  // Of one whose walls are unclear, or of a link's end, any way may be taut.
  bool is_free() const { return left_wall == Flat{}; }

  // Whether a way that comes in this direction, of this length, passes without running into the
  // wall.
  bool IsGrazedBy(Flat way, double length) const {
    const double a = Turn(way, left_wall);
    const double b = Turn(way, right_wall);
    return std::min(a, b) >= -kGraze * length || std::max(a, b) <= kGraze * length;
  }
  // Of a way that grazes it: whether the wall is on its right.
  bool TurnsRight(Flat way) const { return Dot(way, right_wall - left_wall) > 0; }

  // Where such a way may go on to, and be taut.
  Wedge ShadowOf(Flat way) const {
    if (is_free()) return {};
    const Flat a = TurnsRight(way) ? way : left_wall;
    const Flat b = TurnsRight(way) ? right_wall : way;
    const auto veered = [](Flat v, double angle) {
      return Flat{v.x + v.y * angle, v.y - v.x * angle};
    };
    return {veered(a, -2 * kGraze), veered(b, 2 * kGraze)};
  }

  Spot spot;
  // Unit ways along the walls. The ground sweeps from the first rightwards to the second.
  Flat left_wall;
  Flat right_wall;
};

// Whether a portal passes within `tolerance` of the point that these ways lead from to its ends.
inline bool Touches(Flat left, Flat right, double tolerance) {
  const Flat along = right - left;
  const double squared = tolerance * tolerance;
  if (const double turn = Turn(left, right); turn * turn > squared * Dot(along, along))
    return false;
  return (Dot(left, along) < 0 && Dot(right, along) > 0) ||
         std::min(Dot(left, left), Dot(right, right)) <= squared;
}

// The polygons that meet at a point. A damaged mesh may have more, which are left out.
using Fan = absl::InlinedVector<uint32_t, 12>;
inline void AddToFan(Fan& fan, uint32_t polygon) {
  if (fan.size() < 64 && std::ranges::find(fan, polygon) == fan.end()) fan.push_back(polygon);
}

// The corners of a bare map, for one mover. Immutable.
class MeshCorners {
 public:
  // Passes checkpoints.
  explicit MeshCorners(const MeshTopology& bare);

  uint32_t size() const { return corners_.size(); }
  const Corner& operator[](uint32_t number) const { return corners_[number]; }
  // At the left and the right end of an arc's portal; kNone where there is none.
  std::array<uint32_t, 2> AtEndsOf(const Arc& arc) const { return at_ends_[arc.id]; }

  size_t Bytes() const {
    return corners_.size() * sizeof(Corner) + at_ends_.size() * sizeof(at_ends_[0]);
  }

 private:
  std::vector<Corner> corners_;
  std::vector<std::array<uint32_t, 2>> at_ends_;
};

// The corners that one search meets near what is shut or cut. They are numbered after the bare
// map's.
class FreshCorners {
 public:
  void Clear() {
    corners_.clear();
    at_ends_.clear();
  }

  uint32_t size() const { return corners_.size(); }
  const Corner& operator[](uint32_t index) const { return corners_[index]; }
  // At the left end of an arc out of `polygon`, or with `end` 1 the right. The first is `first`.
  uint32_t At(const MeshTopology& scene, uint32_t polygon, const Arc& arc, int end, uint32_t first);

  size_t Bytes() const { return corners_.capacity() * sizeof(Corner) + at_ends_.capacity() * 9; }

 private:
  std::vector<Corner> corners_;
  absl::flat_hash_map<uint32_t, uint32_t> at_ends_;
};

}  // namespace jerboa::navmesh
