#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "maps/navmesh/tile_set.h"

namespace jerboa::navmesh {

// A line of sight. What is within `slack` of an end does not stop it, so an end may lie on a floor
// or a wall.
class SightLine {
 public:
  SightLine(Vec from, Vec to, float slack);

  // Each gives the share of the way at which it is stopped, or infinity. A face stops it from
  // either side, and no line slips between two that share an edge.
  float Hit(Vec a, Vec b, Vec c) const;
  float Hit(const Bounds& box) const {
    const auto inset = [&](float size) { return size > 4 * slack_ ? -slack_ : 0; };
    return Entry(box.Grown(EachAxis(inset, box.max - box.min)));
  }

  // Where it enters a box, or infinity.
  float Entry(const Bounds& box) const {
    const auto times = [](float a, float b) { return a * b; };
    const Vec low = EachAxis(times, box.min - from_, per_way_);
    const Vec high = EachAxis(times, box.max - from_, per_way_);
    const float in = std::max(std::max(std::min(low.x, high.x), std::min(low.y, high.y)),
                              std::max(std::min(low.z, high.z), 0.0F));
    const float out = std::min(std::min(std::max(low.x, high.x), std::max(low.y, high.y)),
                               std::min(std::max(low.z, high.z), 1.0F));
    return in <= out * (1 + 1e-6F) ? in : kInfinity;
  }

 private:
  Vec from_;
  Vec to_;
  Vec per_way_;
  float slack_;
};

// A level's triangles in a tree of boxes. Immutable.
class Occluders {
 public:
  // There must be a triangle. Passes checkpoints.
  explicit Occluders(Triangles level);

  // The least SightLine::Hit of any triangle.
  float FirstHit(const SightLine& line) const;

  size_t Bytes() const;

 private:
  static constexpr int kDeepest = 64;

  struct Branch {
    Bounds box;
    uint32_t first = 0;  // Its triangles; or if it has none, its two branches.
    uint32_t count = 0;
  };
  struct Entry;

  void Grow(uint32_t branch, std::span<Entry> entries, int depth);

  Triangles level_;
  std::vector<Branch> branches_;
};

}  // namespace jerboa::navmesh
