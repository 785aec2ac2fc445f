#include "maps/formats/tiled/picture.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"

namespace jerboa {
namespace {

constexpr uint32_t kFlipsX = 1U << 31;
constexpr uint32_t kFlipsY = 1U << 30;
constexpr uint32_t kSwapsAxes = 1U << 29;
constexpr double kSlip = 0.25;  // Of a cell.

bool Says(pugi::xml_node node, const char* attribute, absl::string_view value) {
  return node.attribute(attribute).value() == value;
}

// The size that `node` gives under these names. Sizes are optional, and 0 stands for none.
Point SizeOr(pugi::xml_node node, const char* width, const char* height, Point absent) {
  const auto read = [&](const char* name, double otherwise) {
    const double pixels = node.attribute(name).as_double();
    return pixels >= 1 && pixels <= 1e9 ? pixels : otherwise;
  };
  return {read(width, absent.x), read(height, absent.y)};
}

// A tile of a collection has an image of its own, or a part of one.
Point ImageSize(const TiledTile& tile, Point cell) {
  Point size = SizeOr(tile.tileset, "tilewidth", "tileheight", cell);
  size = SizeOr(tile.node.child("image"), "width", "height", size);
  size = SizeOr(tile.node, "imagewidth", "imageheight", size);
  return SizeOr(tile.node, "width", "height", size);
}

// Where in its box a tile object's position lies, from 0,0 at the top left to 1,1.
Point Alignment(pugi::xml_node tileset, bool isometric) {
  absl::string_view anchor = tileset.attribute("objectalignment").as_string("unspecified");
  if (anchor == "unspecified") anchor = isometric ? "bottom" : "bottomleft";
  const auto part = [&](const char* none, const char* all) {
    return absl::StrContains(anchor, none) ? 0 : absl::StrContains(anchor, all) ? 1 : 0.5;
  };
  return {part("left", "right"), part("top", "bottom")};
}

}  // namespace

TilePicture::TilePicture(const TiledTile& tile, uint32_t gid, const TiledObject* object,
                         const TiledProjection& map, TiledFiles& files)
    : map_(map), files_(files), grid_(tile.grid), gid_(gid), image_(ImageSize(tile, map.tile)) {
  Point box = Says(tile.tileset, "tilerendersize", "grid") ? map.tile : image_;
  if (object != nullptr) {
    box = object->Size(image_, files);
    const Point anchor = Alignment(tile.tileset, map.isometric);
    centre_ = {box.x * (0.5 - anchor.x), box.y * (0.5 - anchor.y)};
  } else {
    centre_ = map.PictureCorner() + Point{box.x / 2, -box.y / 2};
  }
  size_ = box;
  if (Says(tile.tileset, "fillmode", "preserve-aspect-fit")) {
    size_ = {std::min(box.x, box.y * image_.x / image_.y),
             std::min(box.y, box.x * image_.y / image_.x)};
  }
  scale_ = {size_.x / image_.x, size_.y / image_.y};
  offset_ = {files.Number(tile.offset, "x", 0) * scale_.x,
             files.Number(tile.offset, "y", 0) * scale_.y};
  if ((gid & kSwapsAxes) != 0) {  // The bottom left of the box stays where it is.
    std::swap(size_.x, size_.y);
    centre_ = centre_ + Point{1, 1} * ((box.y - box.x) / 2);
  }
}

bool TilePicture::overhangs() const {
  return size_.x > map_.tile.x + std::abs(map_.skew.x) ||
         (!map_.isometric && size_.y > map_.tile.y + std::abs(map_.skew.y));
}

Point TilePicture::Displacement() const {
  const Point tiles = map_.ScreenToTiles(offset_);
  if (fits()) return tiles;
  return map_.isometric && !overhangs() ? Point{std::trunc(tiles.x), std::trunc(tiles.y)} : Point{};
}

std::vector<Point> TilePicture::Footprint() const {
  if (map_.isometric) {
    // It stands upright on the tile whose bottom corner is the middle of its lower edge.
    const double side = map_.tile.y;
    const Point moved = overhangs() ? map_.ScreenToTiles(offset_) : Displacement();
    std::vector<Point> corners = RectangleAt((moved - Point{1, 1}) * side, {side, side});
    for (Point& corner : corners) {
      corner = map_.ObjectToScreen(corner) + centre_ + Point{0, size_.y / 2};
    }
    return corners;
  }
  std::vector<Point> corners = RectangleAt(centre_ + offset_ - size_ * 0.5, size_);
  for (Point& corner : corners) corner = map_.ObjectToScreen(corner);
  return corners;
}

std::vector<Point> TilePicture::Outline(pugi::xml_node shape) const {
  // An isometric tileset's shapes are drawn on one isometric tile, at the image's bottom left.
  const TiledProjection editor = {Says(grid_, "orientation", "isometric"),
                                  SizeOr(grid_, "width", "height", image_)};
  const Point origin =
      editor.isometric ? Point{editor.tile.x / 2, image_.y - editor.tile.y} : Point{};
  std::vector<Point> corners = OutlineOf({.own = shape}, editor, files_);
  for (Point& corner : corners) {
    Point arm = origin + corner - image_ * 0.5;
    arm = {arm.x * scale_.x, arm.y * scale_.y};
    if ((gid_ & kSwapsAxes) != 0) std::swap(arm.x, arm.y);
    if ((gid_ & kFlipsX) != 0) arm.x = -arm.x;
    if ((gid_ & kFlipsY) != 0) arm.y = -arm.y;
    corner = centre_ + offset_ + arm;
  }
  return corners;
}

bool TilePicture::Holds(Point point) const {
  const Point arm = point - centre_ - offset_;
  const Point reach = size_ * 0.5 + map_.tile * kSlip;
  return std::abs(arm.x) <= reach.x && std::abs(arm.y) <= reach.y;
}

}  // namespace jerboa
