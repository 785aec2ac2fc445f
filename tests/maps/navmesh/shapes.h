#pragma once

#include <cmath>
#include <string>

#include "loadtest/navmesh/level_maker.h"

namespace jerboa::navmesh {

// Writes a level's pieces in a frame of their own, which is turned about y and then moved.
class Shapes {
 public:
  explicit Shapes(const Point& origin = {}, double angle = 0) : origin_(origin), angle_(angle) {}

  Point At(const Point& p) const {
    const double c = std::cos(angle_);
    const double s = std::sin(angle_);
    return origin_ + Point{p.x * c - p.z * s, p.y, p.x * s + p.z * c};
  }

  Shapes& Quad(const Point& a, const Point& b, const Point& c, const Point& d,
               bool reversed = false) {
    level.Face({At(a), At(reversed ? d : b), At(c), At(reversed ? b : d)});
    return *this;
  }

  // At height low.y along low.x, and high.y along high.x.
  Shapes& Slab(const Point& low, const Point& high) {
    return Quad(low, {low.x, low.y, high.z}, high, {high.x, high.y, low.z});
  }

  // Six faces that look outwards, or else into a room.
  Shapes& Box(const Point& low, const Point& high, bool room = false) {
    const Point plan[] = {
        low, {low.x, low.y, high.z}, {high.x, low.y, high.z}, {high.x, low.y, low.z}};
    const auto top = [&](int i) { return Point{plan[i % 4].x, high.y, plan[i % 4].z}; };
    for (int i = 0; i < 4; ++i) Quad(plan[i], plan[(i + 1) % 4], top(i + 1), top(i), room);
    Quad(plan[0], plan[1], plan[2], plan[3], !room);
    return Quad(top(0), top(1), top(2), top(3), room);
  }

  Shapes& Of(const std::string& material) {
    level.Material(material);
    return *this;
  }

  const std::string& text() const { return level.text(); }

  LevelMaker level;  // Takes pieces in the level's own frame.

 private:
  Point origin_;
  double angle_;
};

}  // namespace jerboa::navmesh
