#include "service/picture/map_picture.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/vector.h"
#include "service/picture/palette.h"

namespace jerboa {

using namespace palette;  // NOLINT(google-build-using-namespace)

namespace {

// A polygon of a navmesh, whose name is its terrain.
bool IsMeshGround(const Figure& figure) {
  return figure.kind == "floor" && figure.region > 0 && !figure.points.empty();
}

struct FigureStyle {
  std::string_view kind;
  Color fill;
  Color line;
  double thickness;
};

FigureStyle StyleOf(const Figure& figure) {
  static constexpr std::array<FigureStyle, 14> kStyles = {{
      {"floor", kGround, {120, 130, 135, 130}, 1},
      {"room", {226, 232, 240}, {150, 158, 170}, 1},
      {"corridor", {250, 248, 242}, {190, 190, 190}, 1},
      {"obstacle", {176, 181, 190}, {140, 146, 156}, 1},
      {"wall", kInk, kInk, 1.6},
      {"door", {240, 170, 60, 150}, {232, 150, 30}, 2.5},
      {"stairs", {190, 222, 190}, {80, 150, 90}, 1},
      {"escalator", {190, 222, 190}, {80, 150, 90}, 1},
      {"ramp", {190, 222, 190}, {80, 150, 90}, 1},
      {"lift", {184, 212, 240}, {60, 120, 190}, 1},
      {"place", {130, 136, 150}, {130, 136, 150}, 1},
      {"node", kInk, kInk, 1},
      {"edge", kGround, {150, 158, 170}, 1.2},
      {"link", {150, 110, 200, 120}, {150, 110, 200}, 1.5},
  }};
  const auto found = std::ranges::find(kStyles, figure.kind, &FigureStyle::kind);
  FigureStyle style = found == kStyles.end() ? kStyles[0] : *found;
  if (IsMeshGround(figure)) {
    const bool plain = figure.name.empty() || figure.name == "ground";
    style.fill = Mix(RegionColor(figure.region), kDearGround, plain ? 0 : 0.4);
  }
  if (figure.region > 0 && figure.kind == "edge") {
    style.line = Mix(RegionColor(figure.region), kInk, 0.35);
  }
  if (figure.shut) style = {style.kind, {kShut.r, kShut.g, kShut.b, 150}, kShut, 2.5};
  return style;
}

}  // namespace

MapPicture::Layout MapPicture::LayOutFloors(const MapView& view, const PictureOptions& options) {
  Layout layout{.y_up = view.y_up};
  constexpr double kFar = std::numeric_limits<double>::infinity();
  Point min{kFar, kFar};
  Point max{-kFar, -kFar};

  bool titled = false;
  for (size_t i = 0; i < view.floors.size(); ++i) {
    const bool show = options.floors.empty() || std::ranges::count(options.floors, i) > 0;
    layout.panels.push_back({view.floors[i].id, show});
    if (!show) continue;

    titled |= !view.floors[i].name.empty();
    for (const Figure& figure : view.floors[i].figures) {
      for (const Point& point : figure.points) {
        const double y = view.y_up ? point.z : point.y;
        min = {std::min(min.x, point.x), std::min(min.y, y)};
        max = {std::max(max.x, point.x), std::max(max.y, y)};
      }
    }
  }
  if (min.x > max.x) min = max = {};
  const double squeeze = view.geographic ? std::cos(min.y * std::numbers::pi / 180) : 1;
  const Point extent{(max.x - min.x) * squeeze, max.y - min.y};
  const double longest = std::max(extent.x, extent.y);
  const double scale = longest > 0 ? options.size / longest : 1;
  // Seen from above, z runs down the page where y is up, and y runs up it where z is.
  layout.origin = {min.x, view.y_up ? min.y : max.y};
  layout.scale = {scale * squeeze, view.y_up ? scale : -scale};

  Arrange(extent * scale, titled, layout);
  return layout;
}

void MapPicture::Arrange(Point size, bool titled, Layout& layout) {
  const auto shown = static_cast<int>(std::ranges::count(layout.panels, true, &Panel::shown));
  const int title = titled ? kTextRow : 0;
  const double across = std::ceil(size.x) + kMargin;
  const double down = std::ceil(size.y) + kMargin + title;
  const int columns = std::clamp(
      static_cast<int>(std::round(std::sqrt(1.5 * shown * down / across))), 1, std::max(shown, 1));
  int placed = 0;
  for (Panel& panel : layout.panels) {
    if (!panel.shown) continue;
    const int row = placed / columns;
    panel.corner = {kMargin + (placed % columns) * across, kMargin + title + row * down};
    ++placed;
  }
  const int rows = (shown + columns - 1) / columns;
  layout.width = std::max(static_cast<int>(columns * across) + kMargin, kMinWidth);
  layout.height = static_cast<int>(rows * down) + kTextRow;
}

MapPicture::MapPicture(const MapView& view, const PictureOptions& options)
    : layout_(view.grid ? LayOutGrid(*view.grid, options.size) : LayOutFloors(view, options)),
      canvas_(layout_.width, layout_.height, kPaper) {
  if (view.grid) DrawGrid(*view.grid);
  for (size_t i = 0; i < view.floors.size(); ++i) {
    if (Shows(i)) DrawFloor(view.floors[i], i);
  }
}

bool MapPicture::Shows(size_t floor) const {
  return floor < layout_.panels.size() && layout_.panels[floor].shown;
}

Point MapPicture::ToPixels(const Point& point, size_t floor) const {
  Point flat{point.x, layout_.y_up ? point.z : point.y};
  if (layout_.grid && layout_.grid->has_floors) {
    const Floors& floors = layout_.grid->floors;
    if (point.z < floors.min || point.z >= floors.max + 1) return {-1e6, -1e6};
    floor = static_cast<size_t>(point.z - floors.min);
  } else if (layout_.grid && layout_.grid->tiling.lattice != Lattice::kSquare) {
    const Tiling& tiling = layout_.grid->tiling;
    const bool odd = std::fmod(std::floor(tiling.by_columns ? flat.x : flat.y), 2) != 0;
    (tiling.by_columns ? flat.y : flat.x) += odd != tiling.shifts_even ? 0.5 : 0;
  }
  const Point corner = Shows(floor) ? layout_.panels[floor].corner : Point{};
  return {corner.x + (flat.x - layout_.origin.x) * layout_.scale.x,
          corner.y + (flat.y - layout_.origin.y) * layout_.scale.y};
}

std::vector<Point> MapPicture::ToPixels(std::span<const Point> points, size_t floor) const {
  std::vector<Point> pixels;
  pixels.reserve(points.size() + 1);
  for (const Point& point : points) pixels.push_back(ToPixels(point, floor));
  return pixels;
}

void MapPicture::DrawFloor(const FloorView& view, size_t floor) {
  const Point corner = layout_.panels[floor].corner;
  canvas_.Text({corner.x, corner.y - kTextRow}, view.name, kInk, kTextScale);
  // Higher ground is darker, so that a balcony stands out from the yard beneath it.
  const auto height_of = [this](const Figure& figure) {
    double sum = 0;
    for (const Point& point : figure.points) sum += layout_.y_up ? point.y : point.z;
    return sum / figure.points.size();
  };
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  for (const Figure& figure : view.figures) {
    if (!IsMeshGround(figure)) continue;
    lowest = std::min(lowest, height_of(figure));
    highest = std::max(highest, height_of(figure));
  }
  const double relief = std::max(highest - lowest, 1.0);
  for (const Figure& figure : view.figures) {
    FigureStyle style = StyleOf(figure);
    if (IsMeshGround(figure)) {
      style.fill = Mix(style.fill, kInk, 0.3 * (height_of(figure) - lowest) / relief);
    }
    std::vector<std::vector<Point>> rings = {ToPixels(figure.points, floor)};
    if (figure.points.size() == 1) {
      canvas_.Disc(rings[0][0], figure.kind == "place" || figure.kind == "node" ? 2 : 4,
                   style.line);
      continue;
    }
    for (const auto& hole : figure.holes) rings.push_back(ToPixels(hole, floor));
    if (figure.filled) canvas_.FillPolygon(rings[0], style.fill, std::span(rings).subspan(1));
    for (std::vector<Point>& ring : rings) {
      if (figure.filled && !ring.empty()) ring.push_back(ring.front());
      canvas_.Stroke(ring, style.thickness, style.line);
    }
  }
}

void MapPicture::DrawLine(std::span<const Point> points, Color color, double thickness,
                          size_t floor) {
  if (Shows(floor)) canvas_.Stroke(ToPixels(points, floor), thickness, color);
}

void MapPicture::DrawDot(const Point& point, Color color, double radius, size_t floor) {
  if (Shows(floor)) canvas_.Disc(ToPixels(point, floor), radius, color);
}

void MapPicture::DrawMarker(const Point& point, Color color, size_t floor) {
  DrawDot(point, kPaper, 8, floor);
  DrawDot(point, color, 6, floor);
}

std::vector<Point> MapPicture::Circle(const Point& center, double radius) const {
  constexpr int kSides = 96;
  const Point middle = ToPixels(center);
  const double pixels = std::max(radius * layout_.scale.x, 2.0);
  std::vector<Point> outline;
  for (int side = 0; side <= kSides; ++side) {
    const double angle = 2 * std::numbers::pi * side / kSides;
    outline.push_back({middle.x + pixels * std::cos(angle), middle.y + pixels * std::sin(angle)});
  }
  return outline;
}

void MapPicture::DrawArea(const AvoidedArea& area) {
  const Color color{kShut.r, kShut.g, kShut.b, static_cast<uint8_t>(area.cost == 0 ? 130 : 55)};
  if (area.center) return canvas_.FillPolygon(Circle(*area.center, area.radius), color);
  const double rim = layout_.cell_pixels / 2;  // Its corners are the centres of cells.
  const Point a = ToPixels(area.min.value_or(Point{})) - Point{rim, rim};
  const Point b = ToPixels(area.max.value_or(area.min.value_or(Point{}))) + Point{rim, rim};
  canvas_.FillPolygon(std::array{a, Point{b.x, a.y}, b, Point{a.x, b.y}}, color);
}

void MapPicture::DrawRing(const Point& center, double radius) {
  canvas_.Stroke(Circle(center, radius), 1.2, kShut);
}

void MapPicture::DrawPlaces(std::span<const Point> points, Color color) {
  const double radius = layout_.cell_pixels > 0 ? std::max(layout_.cell_pixels * 0.4, 1.0) : 4;
  for (const Point& point : points) DrawDot(point, color, radius);
}

void MapPicture::DrawLabel(const Point& point, std::string_view text) {
  canvas_.Text(ToPixels(point) + Point{10, -Canvas::kTextHeight}, text, kGoalColor, kTextScale);
}

void MapPicture::DrawCaption(std::string_view text) {
  const bool fits = Canvas::TextWidth(text, kTextScale) <= canvas_.width() - 2 * kMargin;
  canvas_.Text({kMargin, canvas_.height() - kTextRow + 7.0}, text, kInk, fits ? kTextScale : 1);
}

void MapPicture::DrawTrace(const Point& point, size_t floor, bool sparse) {
  const double least = sparse ? 5 : 1;
  const double radius = layout_.cell_pixels > 0 ? std::max(layout_.cell_pixels * 0.33, least) : 3;
  DrawDot(point, kTraceColor, radius, floor);
}

void MapPicture::DrawPath(const Path& path) {
  constexpr double kThickness = 3;
  constexpr double kDashPitch = 9;
  // A few jump points must show from under the path; a flood must not blot out the walls.
  const bool sparse = path.trace.size() < 500;
  for (const Point& point : path.trace) DrawTrace(point, 0, sparse);
  if (path.points.empty()) return;
  const std::vector<Point> pixels = ToPixels(path.points, 0);
  size_t start = 0;
  for (size_t i = 0; i < pixels.size(); ++i) {
    const bool link = std::ranges::count(path.links, i, &LinkUse::segment) > 0;
    if (!link && i + 1 < pixels.size()) continue;
    canvas_.Stroke(std::span(pixels).subspan(start, i + 1 - start), kThickness, kPathColor);
    start = i + 1;
    if (start == pixels.size()) break;
    const Point step{pixels[start].x - pixels[i].x, pixels[start].y - pixels[i].y};
    const int dots = static_cast<int>(std::hypot(step.x, step.y) / kDashPitch);
    for (int dot = 1; dot < dots; ++dot) {
      canvas_.Disc({pixels[i].x + step.x * dot / dots, pixels[i].y + step.y * dot / dots},
                   kThickness * 0.6, kPathColor);
    }
  }
  DrawMarker(path.points.front(), kStartColor);
  DrawMarker(path.points.back(), kGoalColor);
}

void MapPicture::DrawRoute(const Route& route) {
  for (const Point& point : route.trace)
    DrawTrace(point, layout_.grid ? 0 : static_cast<size_t>(point.z));
  for (const RouteLeg& leg : route.legs) {
    if (leg.points.empty()) continue;
    const size_t floor = layout_.grid || layout_.panels.size() == 1
                             ? 0
                             : std::ranges::find(layout_.panels, leg.floor, &Panel::floor_id) -
                                   layout_.panels.begin();
    DrawLine(leg.points, kPathColor, 3, floor);
    DrawMarker(leg.points.front(), leg.entry ? kPathColor : kStartColor, floor);
    DrawMarker(leg.points.back(), leg.exit ? kPathColor : kGoalColor, floor);
  }
}

}  // namespace jerboa
