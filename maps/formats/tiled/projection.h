#pragma once

#include "base/vector.h"
#include "maps/geometry.h"

namespace jerboa {

// How pixels relate to tiles, on a map or in a tileset's collision editor. The screen's origin is
// the corner of tile (0,0).
struct TiledProjection {
  bool isometric = false;
  Point tile = {1, 1};  // Its width and height in pixels.
  Point skew;           // Of an oblique map: x for each row and y for each column, in pixels.

  Tiling tiling;
  double side = 0;  // Of a hexagon, along the axis on which it interlocks, in pixels.

  bool interlocks() const { return tiling.lattice != Lattice::kSquare; }
  // From one column, and one row, of interlocking tiles to the next, in pixels.
  Point Pitch() const {
    return tiling.by_columns ? Point{(tile.x + side) / 2, tile.y}
                             : Point{tile.x, (tile.y + side) / 2};
  }
  // The centre of such a tile, as ScreenToTiles counts.
  Point CentreOf(Cell number) const {
    const bool shifted =
        ((tiling.by_columns ? number.x : number.y) & 1) != int32_t{tiling.shifts_even};
    Point centre{number.x + tile.x / 2 / Pitch().x, number.y + tile.y / 2 / Pitch().y};
    (tiling.by_columns ? centre.y : centre.x) += shifted ? 0.5 : 0;
    return centre;
  }

  // A tile's area on the screen, as a share of its width times its height.
  double SkewedArea() const { return 1 - skew.x / tile.y * skew.y / tile.x; }

  // An offset on the screen, as one in tiles.
  Point ScreenToTiles(Point pixels) const {
    if (interlocks()) return {pixels.x / Pitch().x, pixels.y / Pitch().y};
    const Point scaled = {(pixels.x - skew.x * pixels.y / tile.y) / tile.x / SkewedArea(),
                          (pixels.y - skew.y * pixels.x / tile.x) / tile.y / SkewedArea()};
    return isometric ? Point{scaled.y + scaled.x, scaled.y - scaled.x} : scaled;
  }

  // An offset in the units of objects' positions, as one on the screen.
  Point ObjectToScreen(Point units) const {
    // Both axes of an isometric map count a tile as its height.
    if (isometric) return {(units.x - units.y) * tile.x / tile.y / 2, (units.x + units.y) / 2};
    return {units.x + skew.x * units.y / tile.y, units.y + skew.y * units.x / tile.x};
  }

  // Where on the screen a tile layer puts the bottom left of the picture of tile (0,0).
  Point PictureCorner() const {
    return isometric ? Point{-tile.x / 2, tile.y} : ObjectToScreen({0, tile.y});
  }
};

}  // namespace jerboa
