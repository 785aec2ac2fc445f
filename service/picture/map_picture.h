#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "service/picture/canvas.h"
#include "solvers/map_view.h"
#include "solvers/path_query.h"
#include "solvers/route_query.h"
#include "solvers/world.h"

namespace jerboa {

struct PictureOptions {
  int size = 1200;  // About how many pixels the longer side of a floor takes.
  // Which of the view's floors to draw, side by side at one scale; all of them if empty.
  std::vector<size_t> floors;
};

// What to view of a map so as to draw these points on it: on a grid, just their floors, and of a
// sparse one only what lies round them.
ViewQuery ViewAround(const WorldInfo& map, std::span<const Point> points);

// A map of any kind seen from above, to draw on in the map's own coordinates. A grid shows its
// terrain costs, its regions, and its walls and forced links if the view has them. Its floors lie
// side by side, and a point's z says which it is on.
class MapPicture {
 public:
  static constexpr Color kPathColor{226, 74, 51};
  static constexpr Color kTraceColor{66, 133, 214, 120};
  static constexpr Color kStartColor{38, 158, 96};
  static constexpr Color kGoalColor{142, 68, 173};
  static constexpr Color kBodyColor{120, 84, 50};

  explicit MapPicture(const MapView& view, const PictureOptions& options = {});

  // The trace, then the line, dashed where it takes a link, then its two ends.
  void DrawPath(const Path& path);
  // The same for each leg, on its own floor.
  void DrawRoute(const Route& route);

  // `floor` is an index into the view's floors; nothing is drawn on one that was left out. Sizes
  // are in pixels.
  void DrawLine(std::span<const Point> points, Color color, double thickness, size_t floor = 0);
  void DrawDot(const Point& point, Color color, double radius, size_t floor = 0);
  // A dot with a white rim, as on the ends of a path.
  void DrawMarker(const Point& point, Color color, size_t floor = 0);
  // These four are on the first floor. An area is darker if it is wall.
  void DrawArea(const AvoidedArea& area);
  void DrawRing(const Point& center, double radius);  // In the map's units.
  void DrawPlaces(std::span<const Point> points, Color color);
  void DrawLabel(const Point& point, std::string_view text);
  // A line of text in the bottom margin.
  void DrawCaption(std::string_view text);

  Point ToPixels(const Point& point, size_t floor = 0) const;
  Canvas& canvas() { return canvas_; }

 private:
  struct Panel {
    std::string floor_id;
    bool shown = false;
    Point corner;  // In pixels.
  };

  // How the map's ground plan lies on a panel.
  struct Layout {
    bool y_up = false;
    Point origin;  // The position at a panel's top left corner.
    Point scale;   // Pixels to the unit; negative along an axis that is flipped.
    double cell_pixels = 0;
    std::optional<GridShape> grid;  // With the floors of its panels.
    std::vector<Panel> panels;
    int width = 0;
    int height = 0;
  };

  static Layout LayOutGrid(const GridView& grid, int size);
  // Places the panels that are shown, each of so many pixels, and sizes the picture.
  static void Arrange(Point size, bool titled, Layout& layout);
  static Layout LayOutFloors(const MapView& view, const PictureOptions& options);

  bool Shows(size_t floor) const;
  std::vector<Point> ToPixels(std::span<const Point> points, size_t floor) const;
  std::vector<Point> Circle(const Point& center, double radius) const;  // In pixels.
  void DrawGrid(const GridView& grid);
  void DrawSquares(const GridView& grid, int32_t floor);
  void DrawInterlocking(const GridView& grid);
  void DrawWalls(const GridView& grid, int32_t floor);
  void DrawFloor(const FloorView& view, size_t floor);
  void DrawTrace(const Point& point, size_t floor, bool sparse = false);

  Layout layout_;
  Canvas canvas_;
};

}  // namespace jerboa
