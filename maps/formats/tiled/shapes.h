#pragma once

#include <functional>
#include <pugixml.hpp>
#include <vector>

#include "maps/formats/tiled/files.h"
#include "maps/geometry.h"

namespace jerboa {

// How a map's pixels relate to its tiles.
struct TiledProjection {
  bool isometric = false;
  double tile_width = 1;
  double tile_height = 1;

  // An offset on the screen, as one in tiles.
  Point ScreenToTiles(Point pixels) const;
  // An offset in the units of objects' positions, as one on the screen.
  Point ObjectToScreen(Point units) const;
};

// An object, with what it inherits.
struct TiledObject {
  pugi::xml_node own;
  pugi::xml_node base;     // In its template, if it has one.
  pugi::xml_node tileset;  // If it is a tile object.

  // Whichever of the two gives this attribute.
  pugi::xml_node With(const char* attribute) const { return own.attribute(attribute) ? own : base; }
  pugi::xml_node Child(const char* name) const {
    return own.child(name) ? own.child(name) : base.child(name);
  }
};

// The polygon that an object covers, in tiles, moved by `shift` tiles. A point is one corner.
std::vector<Point> OutlineOf(const TiledObject& object, const TiledProjection& projection,
                             Point shift, TiledFiles& files);

// Calls `run` with rows of the cells in `within` that the polygon covers; they may overlap.
// Reaching a twentieth of a cell into it, as a shape drawn by hand does, is not covering it. `run`
// may give false to stop.
void CoverPolygon(const std::vector<Point>& polygon, const Box& within,
                  const std::function<bool(const Box& cells)>& run);

}  // namespace jerboa
