#pragma once

#include <cstdint>
#include <vector>

#include "maps/formats/tiled/files.h"
#include "maps/formats/tiled/projection.h"
#include "maps/formats/tiled/shapes.h"
#include "maps/formats/tiled/tilesets.h"

namespace jerboa {

// A tile as Tiled draws it: sized, aligned, offset and flipped. Points are on the screen, from the
// corner of tile (0,0) for a tile in a layer, and for an object from its position, before it turns.
class TilePicture {
 public:
  // In a tile layer, unless `object` is given. `gid` gives the flips. `map` must outlive this.
  TilePicture(const TiledTile& tile, uint32_t gid, const TiledObject* object,
              const TiledProjection& map, TiledFiles& files);

  // Whether it is no larger than a cell.
  bool fits() const { return size_.x <= map_.tile.x && size_.y <= map_.tile.y; }
  // Whether it lies over more ground than a cell's. On an isometric map, height is not ground.
  bool overhangs() const;

  // How far, in tiles, the tileset's offset moves it from its cell. That of a larger picture is
  // there to line it up with its cell, and moves nothing, unless by whole tiles under a tall one.
  Point Displacement() const;

  // The ground that it takes up as an object.
  std::vector<Point> Footprint() const;

  // The outline of an object of the tile's collision editor.
  std::vector<Point> Outline(pugi::xml_node shape) const;

  // Whether the picture holds `point`, give or take the slip of a hand.
  bool Holds(Point point) const;

 private:
  const TiledProjection& map_;
  TiledFiles& files_;
  pugi::xml_node grid_;  // Of the tileset.
  uint32_t gid_;
  Point image_;   // The size of the tile's image.
  Point scale_;   // Of the image, on its own axes.
  Point size_;    // As drawn.
  Point centre_;  // Without the offset.
  Point offset_;  // The tileset's, scaled.
};

}  // namespace jerboa
