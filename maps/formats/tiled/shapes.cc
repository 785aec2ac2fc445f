#include "maps/formats/tiled/shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/text_lines.h"

namespace jerboa {
namespace {

constexpr double kShapeMargin = 0.05;
constexpr int kEllipseCorners = 64;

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

std::vector<Point> RectangleAt(Point corner, double width, double height) {
  const auto [x, y, z] = corner;
  return {{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}};
}

// The corners, from the object's position and before it is rotated.
std::vector<Point> LocalOutline(const TiledObject& object, const TiledProjection& projection,
                                TiledFiles& files) {
  if (const pugi::xml_node polygon = object.Child("polygon"))
    return ReadTiledPoints(polygon, files);
  if (object.Child("point")) return {{}};
  const double width =
      files.Number(object.With("width"), "width", files.Number(object.tileset, "tilewidth", 0));
  const double height =
      files.Number(object.With("height"), "height", files.Number(object.tileset, "tileheight", 0));
  if (object.tileset && projection.isometric) {
    // Its picture stands upright on the tile whose bottom corner is its position.
    const double side = projection.tile_height;
    return RectangleAt({-side, -side}, side, side);
  }
  if (object.tileset) {
    absl::string_view anchor = object.tileset.attribute("objectalignment").as_string("unspecified");
    if (anchor == "unspecified") anchor = "bottomleft";
    const auto part = [&](const char* none, const char* all) {
      return absl::StrContains(anchor, none) ? 0 : absl::StrContains(anchor, all) ? 1 : 0.5;
    };
    return RectangleAt({-width * part("left", "right"), -height * part("top", "bottom")}, width,
                       height);
  }
  if (!object.Child("ellipse")) return RectangleAt({}, width, height);
  std::vector<Point> corners;
  for (int i = 0; i < kEllipseCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kEllipseCorners;
    corners.push_back({width * (1 + std::cos(angle)) / 2, height * (1 + std::sin(angle)) / 2});
  }
  return corners;
}

// The cells of [min, max] whose insides meet the interval from `low` to `high`.
std::pair<int32_t, int32_t> CellsMet(double low, double high, int32_t min, int32_t max) {
  const auto clip = [](double cell, double from, double to) {
    return static_cast<int32_t>(std::clamp(std::floor(cell), from, to));
  };
  return {clip(low + kShapeMargin, min, max + 1), clip(high - kShapeMargin, min - 1, max)};
}

}  // namespace

Point TiledProjection::ScreenToTiles(Point pixels) const {
  const Point scaled = {pixels.x / tile_width, pixels.y / tile_height};
  return isometric ? Point{scaled.y + scaled.x, scaled.y - scaled.x} : scaled;
}

Point TiledProjection::ObjectToScreen(Point units) const {
  if (!isometric) return units;
  // Both axes of an isometric map count a tile as its height.
  return {(units.x - units.y) * tile_width / tile_height / 2, (units.x + units.y) / 2};
}

std::vector<Point> OutlineOf(const TiledObject& object, const TiledProjection& projection,
                             Point shift, TiledFiles& files) {
  const Point at = projection.ObjectToScreen(
      {files.Number(object.own, "x", 0), files.Number(object.own, "y", 0)});
  const double angle =
      files.Number(object.With("rotation"), "rotation", 0) * std::numbers::pi / 180;
  const double cos = std::cos(angle);
  const double sin = std::sin(angle);
  std::vector<Point> corners = LocalOutline(object, projection, files);
  for (Point& corner : corners) {
    const Point arm = projection.ObjectToScreen(corner);
    const Point tiles = projection.ScreenToTiles(
        {at.x + arm.x * cos - arm.y * sin, at.y + arm.x * sin + arm.y * cos});
    corner = {tiles.x + shift.x, tiles.y + shift.y};
  }
  // A point stands for its whole cell, even from the cell's edge.
  if (corners.size() == 1)
    corners[0] = {std::floor(corners[0].x) + .5, std::floor(corners[0].y) + .5};
  return corners;
}

void CoverPolygon(const std::vector<Point>& polygon, const Box& within,
                  const std::function<bool(const Box& cells)>& run) {
  if (polygon.empty()) return;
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

}  // namespace jerboa
