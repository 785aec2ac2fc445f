#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "maps/geometry.h"

namespace jerboa::navmesh {

// Writes the OBJ text of a level, piece by piece. y is up.
class LevelMaker {
 public:
  // Corners go counter-clockwise as seen from the front.
  LevelMaker& Face(std::initializer_list<Point> corners);
  LevelMaker& Floor(double x0, double z0, double x1, double z1, double y = 0) {
    return Ramp(x0, z0, x1, z1, y, y);
  }
  // At height y0 along x0, and y1 along x1.
  LevelMaker& Ramp(double x0, double z0, double x1, double z1, double y0, double y1);
  // Stands on the ground. A wide one has room to walk inside it, and on top.
  LevelMaker& Block(double x0, double z0, double x1, double z1, double height = 3);
  // Of the faces that follow.
  LevelMaker& Material(const std::string& name);

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// A square of rolling ground, `side` across, strewn with walls and houses that have no doors.
std::string MakeTown(int side, uint32_t seed);

}  // namespace jerboa::navmesh
