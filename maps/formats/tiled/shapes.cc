#include "maps/formats/tiled/shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "absl/strings/numbers.h"
#include "base/text_lines.h"

namespace jerboa {
namespace {

constexpr double kShapeMargin = 0.05;
constexpr int kStepsPerQuarter = 16;  // Of a round outline.

std::vector<Point> ReadTiledPoints(pugi::xml_node polygon, TiledFiles& files) {
  std::vector<Point> points;
  for (const absl::string_view pair :
       absl::StrSplit(polygon.attribute("points").value(), ' ', absl::SkipWhitespace())) {
    const std::pair<absl::string_view, absl::string_view> xy =
        absl::StrSplit(pair, absl::MaxSplits(',', 1));
    Point& point = points.emplace_back();
    if (!absl::SimpleAtod(xy.first, &point.x) || !absl::SimpleAtod(xy.second, &point.y) ||
        !(std::hypot(point.x, point.y) < 1e9)) {
      files.Fail(polygon.parent(), Excerpt(pair) + " is not a point");
      return {};
    }
  }
  return points;
}

// A rectangle whose corners are quarters of an ellipse with these radii.
std::vector<Point> RoundedRectangle(Point size, Point radii) {
  std::vector<Point> corners;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const Point centre = {quarter == 0 || quarter == 3 ? size.x - radii.x : radii.x,
                          quarter < 2 ? size.y - radii.y : radii.y};
    for (int step = 0; step <= kStepsPerQuarter; ++step) {
      const double angle = (quarter + 1.0 * step / kStepsPerQuarter) * std::numbers::pi / 2;
      corners.push_back(centre + Point{radii.x * std::cos(angle), radii.y * std::sin(angle)});
    }
  }
  return corners;
}

// The corners in the units of objects' positions, from the object's own.
std::vector<Point> LocalOutline(const TiledObject& object, TiledFiles& files) {
  if (object.Is("polygon") || object.Is("polyline")) return ReadTiledPoints(object.Shape(), files);
  if (object.Is("point")) return {{}};
  const Point size = object.Size({}, files);
  if (object.Is("ellipse")) return RoundedRectangle(size, size * 0.5);
  if (!object.Is("capsule")) return RectangleAt({}, size);
  const double radius = std::min(std::abs(size.x), std::abs(size.y)) / 2;
  return RoundedRectangle(size, {std::copysign(radius, size.x), std::copysign(radius, size.y)});
}

// The cells of [min, max] whose insides meet the interval from `low` to `high`.
std::pair<int32_t, int32_t> CellsMet(double low, double high, int32_t min, int32_t max) {
  const auto clip = [](double cell, double from, double to) {
    return static_cast<int32_t>(std::clamp(std::floor(cell), from, to));
  };
  return {clip(low + kShapeMargin, min, max + 1), clip(high - kShapeMargin, min - 1, max)};
}

}  // namespace

pugi::xml_node TiledObject::Shape() const {
  for (const pugi::xml_node node : {own, base}) {
    for (const char* name : {"polyline", "polygon", "point", "ellipse", "capsule"}) {
      if (const pugi::xml_node shape = node.child(name)) return shape;
    }
  }
  return {};
}

Point TiledObject::Size(Point absent, TiledFiles& files) const {
  const auto read = [&](const char* side, double otherwise) {
    const double length = files.Number(WithNonZero(side), side, 0);
    return length != 0 ? length : otherwise;
  };
  return {read("width", absent.x), read("height", absent.y)};
}

TiledPose::TiledPose(const TiledObject& object, const TiledProjection& projection,
                     TiledFiles& files)
    : at_(projection.ObjectToScreen(
          {files.Number(object.own, "x", 0), files.Number(object.own, "y", 0)})) {
  const pugi::xml_node turned = object.own.attribute("rotation") ? object.own : object.base;
  const double angle = files.Number(turned, "rotation", 0) * std::numbers::pi / 180;
  cos_ = std::cos(angle);
  sin_ = std::sin(angle);
}

std::vector<Point> ArmsOf(const TiledObject& object, const TiledProjection& projection,
                          TiledFiles& files) {
  std::vector<Point> corners = LocalOutline(object, files);
  // Text is upright on the screen, whatever the map's orientation.
  if (object.own.child("text") || object.base.child("text")) return corners;
  for (Point& corner : corners) corner = projection.ObjectToScreen(corner);
  return corners;
}

std::vector<Point> OutlineOf(const TiledObject& object, const TiledProjection& projection,
                             TiledFiles& files) {
  std::vector<Point> corners = ArmsOf(object, projection, files);
  std::ranges::transform(corners, corners.begin(), TiledPose(object, projection, files));
  return corners;
}

std::vector<Point> RectangleAt(Point corner, Point size) {
  return {corner, corner + Point{size.x, 0}, corner + size, corner + Point{0, size.y}};
}

void CoverPolygon(std::vector<Point> polygon, const Box& within,
                  const std::function<bool(const Box& cells)>& run) {
  if (polygon.empty()) return;
  if (polygon.size() == 1) {
    // A point stands for its whole cell, even from the cell's edge, where rounding may leave it.
    polygon[0] = {std::floor(polygon[0].x + 1e-9) + .5, std::floor(polygon[0].y + 1e-9) + .5};
  }
  const auto [top, bottom] = std::ranges::minmax(polygon, {}, &Point::y);
  const auto [first_row, last_row] = CellsMet(top.y, bottom.y, within.min.y, within.max.y);
  std::vector<double> crossings;
  for (int32_t y = first_row; y <= last_row; ++y) {
    const auto cover = [&](double from, double to) {
      const auto [left, right] =
          CellsMet(std::min(from, to), std::max(from, to), within.min.x, within.max.x);
      return run({{left, y}, {right, y}});
    };
    // A cell is covered if an edge passes through it, or if its middle line is inside.
    const double low = y + kShapeMargin;
    const double high = y + 1 - kShapeMargin;
    crossings.clear();
    for (size_t i = 0; i < polygon.size(); ++i) {
      Point a = polygon[i];
      Point b = polygon[(i + 1) % polygon.size()];
      if (a.y > b.y) std::swap(a, b);
      if (b.y < low || a.y > high) continue;
      const auto x_at = [&](double level) {
        return std::lerp(a.x, b.x, (level - a.y) / (b.y - a.y));
      };
      if (!cover(a.y < low ? x_at(low) : a.x, b.y > high ? x_at(high) : b.x)) return;
      if (a.y <= y + 0.5 && y + 0.5 < b.y) crossings.push_back(x_at(y + 0.5));
    }
    std::ranges::sort(crossings);
    for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
      if (!cover(crossings[i], crossings[i + 1])) return;
    }
  }
}

void CoverInterlocking(const std::vector<Point>& polygon, const TiledProjection& projection,
                       const Box& within, const std::function<bool(const Box& cells)>& run) {
  BoundsOf<Point> bounds;
  for (const Point& corner : polygon) bounds.Add(corner);
  const auto [left, right] =
      CellsMet(bounds.min.x - 2, bounds.max.x + 1, within.min.x, within.max.x);
  const auto [top, foot] = CellsMet(bounds.min.y - 2, bounds.max.y + 1, within.min.y, within.max.y);
  const Point middle = (bounds.min + bounds.max) * 0.5;
  const Point pitch = projection.Pitch();
  std::optional<Cell> nearest;
  double least = 1;  // In tiles on the screen, along both axes.
  bool covered = false;
  for (Cell number{left, top}; number.y <= foot; number = {left, number.y + 1}) {
    for (; number.x <= right; ++number.x) {
      const Point centre = projection.CentreOf(number);
      bool inside = false;
      for (size_t i = 0; i < polygon.size(); ++i) {
        const Point& a = polygon[i];
        const Point& b = polygon[(i + 1) % polygon.size()];
        inside ^= (a.y <= centre.y) != (b.y <= centre.y) &&
                  std::lerp(a.x, b.x, (centre.y - a.y) / (b.y - a.y)) > centre.x;
      }
      covered |= inside;
      if (inside && !run({number, number})) return;
      const double across = std::abs(centre.x - middle.x) * pitch.x / projection.tile.x;
      const double down = std::abs(centre.y - middle.y) * pitch.y / projection.tile.y;
      const double away = projection.side == 0 ? across + down : std::hypot(across, down);
      if (away < least) std::tie(least, nearest) = std::pair(away, number);
    }
  }
  if (!covered && nearest) run({*nearest, *nearest});
}

void CutAlong(const std::vector<Point>& line, const Box& within,
              const std::function<void(Cell, Direction)>& cut) {
  for (const Direction way : {kEast, kSouth}) {
    const auto turned = [&](auto at) { return way == kEast ? at : decltype(at){at.y, at.x}; };
    const Box box{turned(within.min), turned(within.max)};
    for (size_t i = 1; i < line.size(); ++i) {
      Point a = turned(line[i - 1]);
      Point b = turned(line[i]);
      if (a.y > b.y) std::swap(a, b);
      const auto row_at = [&](double y) {
        return static_cast<int32_t>(
            std::clamp<double>(std::ceil(y - 0.5), box.min.y, box.max.y + 1));
      };
      for (int32_t y = row_at(a.y); y < row_at(b.y); ++y) {
        const double x = std::floor(std::lerp(a.x, b.x, (y + 0.5 - a.y) / (b.y - a.y)) - 0.5);
        if (x >= box.min.x && x < box.max.x) cut(turned(Cell{static_cast<int32_t>(x), y}), way);
      }
    }
  }
}

}  // namespace jerboa
