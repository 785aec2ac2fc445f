#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "maps/geometry.h"

// A map's shape as one mover meets it, for a client to keep or to draw.

namespace jerboa {

// Where a grid's cells are. Not all of `extent` need be on the map.
struct GridShape {
  Box extent;
  bool has_floors = false;
  Floors floors;
  Tiling tiling;
};

struct ViewQuery {
  std::string profile;
  std::optional<Box> window;     // Grids only; the whole map by default.
  bool regions = false;          // Fills GridView::regions.
  bool costs = false;            // Fills GridView::costs.
  std::optional<Floors> floors;  // Those of the window, on a grid that has any; all by default.
  bool exits = false;            // Fills GridView::exits.
  bool tight = false;            // Fills GridView::tight.
  bool links = false;            // Gives a grid one FloorView, with the links of the whole map.
};

struct GridView {
  int32_t width = 0;
  int32_t height = 0;
  double cell_size = 1;
  Point origin;
  bool world_units = false;  // Whether points are world units rather than cell numbers.
  Box window;                // Clipped to the map.
  // The window's cell i, counted row by row with no padding, is bit i % 8 of byte i / 8.
  std::string walkable;
  // For each cell of the window: its connected region, or 0 if it is blocked.
  std::vector<uint32_t> regions;
  // For each cell of the window: its terrain cost, or 0 if it is blocked.
  std::vector<float> costs;
  // For each cell of the window: bit d is set if the mover, standing there, may step in the flow
  // field's direction d + 1.
  std::string exits;
  Floors floors;  // Of the window. Each one's cells follow those of the one before.
  // The cells of the window that are entrances of forced links, with their floors as z.
  std::vector<Point> entrances;
  GridShape shape;
  // For each cell of the window: 1 if it is ground on which the mover does not fit. Empty for a
  // mover of one cell.
  std::string tight;
};

// Something to draw: a polygon, a line or, with one point, a marker.
struct Figure {
  // "floor", "room", "corridor", "obstacle", "wall", "door", "stairs", "escalator", "lift", "ramp",
  // "place", "node", "edge" or "link".
  std::string kind;
  std::string id;
  std::string name;
  std::vector<Point> points;
  bool filled = false;  // A polygon, whose last point joins its first.
  std::vector<std::vector<Point>> holes;
  bool shut = false;     // By a patch of the instance.
  uint32_t region = 0;   // Its connected piece, from 1; 0 where that has no meaning.
  bool one_way = false;  // A link or an edge that leads only from its first point to its last.
  std::string
      feature;  // If not empty, the id of what it is a part of, such as a lift on all floors.
};

// One floor of a venue, or the whole of a mesh or graph. Figures are in drawing order.
struct FloorView {
  std::string id;
  std::string name;
  int32_t ordinal = 0;
  std::vector<Figure> figures;
  std::string building;  // Its name, where the venue gives one.
};

struct MapView {
  std::optional<GridView> grid;
  std::vector<FloorView> floors;
  bool y_up = false;        // Height is y, and the ground plan is x and z; otherwise height is z.
  bool geographic = false;  // x and y are longitude and latitude.
};

}  // namespace jerboa
