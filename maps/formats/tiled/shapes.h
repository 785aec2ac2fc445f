#pragma once

#include <functional>
#include <pugixml.hpp>
#include <vector>

#include "maps/formats/tiled/files.h"
#include "maps/formats/tiled/projection.h"
#include "maps/grid/direction.h"

namespace jerboa {

// An object, with what it inherits.
struct TiledObject {
  pugi::xml_node own;
  pugi::xml_node base;  // In its template, if it has one.

  // Whichever of the two gives this attribute, where 0 is as good as none.
  pugi::xml_node WithNonZero(const char* attribute) const {
    return base && own.attribute(attribute).as_double() == 0 ? base : own;
  }
  // The element, such as <ellipse>, that makes it other than a rectangle, if there is one.
  pugi::xml_node Shape() const;
  bool Is(absl::string_view shape) const { return Shape().name() == shape; }
  // Its width and height, or those of `absent` where it has none.
  Point Size(Point absent, TiledFiles& files) const;
};

// An object's position and rotation. An *arm* is an offset on the screen from that position, before
// the object turns.
class TiledPose {
 public:
  TiledPose(const TiledObject& object, const TiledProjection& projection, TiledFiles& files);

  // Where on the screen an arm ends.
  Point operator()(Point arm) const {
    return at_ + Point{arm.x * cos_ - arm.y * sin_, arm.x * sin_ + arm.y * cos_};
  }

 private:
  Point at_;
  double cos_;
  double sin_;
};

// The corners of an object that is not a tile: as arms, and on the screen. A point is one corner.
std::vector<Point> ArmsOf(const TiledObject& object, const TiledProjection& projection,
                          TiledFiles& files);
std::vector<Point> OutlineOf(const TiledObject& object, const TiledProjection& projection,
                             TiledFiles& files);

std::vector<Point> RectangleAt(Point corner, Point size);

// Calls `run` with rows of the cells in `within` that the polygon, in tiles, covers; they may
// overlap. Reaching a twentieth of a cell into it, as a shape drawn by hand does, is not covering
// it. `run` may give false to stop.
void CoverPolygon(std::vector<Point> polygon, const Box& within,
                  const std::function<bool(const Box& cells)>& run);

// The same on interlocking tiles. It covers those whose centres it holds or, if there are none, the
// one that its middle lies on.
void CoverInterlocking(const std::vector<Point>& polygon, const TiledProjection& projection,
                       const Box& within, const std::function<bool(const Box& cells)>& run);

// Calls cut(Cell, Direction) with kEast or kSouth wherever a line, in tiles, passes between the
// centres of a cell of `within` and of its neighbour that way.
void CutAlong(const std::vector<Point>& line, const Box& within,
              const std::function<void(Cell, Direction)>& cut);

}  // namespace jerboa
