#include "loadtest/navmesh/level_maker.h"

#include <cmath>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace jerboa::navmesh {

LevelMaker& LevelMaker::Face(std::initializer_list<Point> corners) {
  for (const Point& p : corners) absl::StrAppendFormat(&text_, "v %.9g %.9g %.9g\n", p.x, p.y, p.z);
  text_ += "f";
  for (auto back = std::ssize(corners); back > 0; --back) absl::StrAppend(&text_, " ", -back);
  text_ += "\n";
  return *this;
}

LevelMaker& LevelMaker::Ramp(double x0, double z0, double x1, double z1, double y0, double y1) {
  return Face({{x0, y0, z0}, {x0, y0, z1}, {x1, y1, z1}, {x1, y1, z0}});
}

LevelMaker& LevelMaker::Block(double x0, double z0, double x1, double z1, double height) {
  const auto wall = [&](double xa, double za, double xb, double zb) {
    Face({{xa, 0, za}, {xb, 0, zb}, {xb, height, zb}, {xa, height, za}});
  };
  wall(x0, z0, x0, z1);
  wall(x0, z1, x1, z1);
  wall(x1, z1, x1, z0);
  wall(x1, z0, x0, z0);
  return Floor(x0, z0, x1, z1, height);
}

LevelMaker& LevelMaker::Material(const std::string& name) {
  absl::StrAppend(&text_, "usemtl ", name, "\n");
  return *this;
}

std::string MakeTown(int side, uint32_t seed) {
  constexpr int kPatch = 4;
  constexpr int kPlot = 16;
  const auto ground = [](double x, double z) {
    return Point{x, 2 + 2 * std::sin(x / 17) * std::cos(z / 23), z};
  };
  LevelMaker level;
  for (int z = 0; z < side; z += kPatch) {
    for (int x = 0; x < side; x += kPatch) {
      level.Face({ground(x, z), ground(x, z + kPatch), ground(x + kPatch, z + kPatch),
                  ground(x + kPatch, z)});
    }
  }
  std::mt19937 random(seed);
  const auto up_to = [&](int most) { return static_cast<double>(random() % 1000) * most / 1000; };
  for (int z = 0; z + kPlot <= side; z += kPlot) {
    for (int x = 0; x + kPlot <= side; x += kPlot) {
      const double left = x + up_to(5);
      const double top = z + up_to(5);
      const double length = 6 + up_to(10);
      const double kind = up_to(3);
      if (kind < 1) {
        level.Block(left, top, left + length / 2 + 2, top + 7, 9);
      } else {
        level.Block(left, top, left + (kind < 2 ? length : 1), top + (kind < 2 ? 1 : length), 9);
      }
    }
  }
  return level.text();
}

}  // namespace jerboa::navmesh
