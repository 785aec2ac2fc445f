#pragma once

#include <cstdint>
#include <map>
#include <pugixml.hpp>
#include <vector>

#include "absl/functional/function_ref.h"
#include "maps/formats/grid/grid_links.h"
#include "maps/formats/tiled/picture.h"
#include "maps/formats/tiled/rules.h"
#include "maps/formats/tiled/tilesets.h"
#include "maps/formats/tiled/warnings.h"
#include "maps/formats/tiled/warps.h"

namespace jerboa {

// A tile or object layer, with what it inherits from its groups.
struct TiledLayer {
  pugi::xml_node node;
  TiledTraits traits;
  bool collision = false;  // By its name.
  Point offset;            // In pixels on the screen.
  Point parallax = {1, 1};
};

// Puts a map's tiles and objects on a grid, layer by layer from the bottom.
class TiledPainter {
 public:
  // What one layer came to.
  struct Tally {
    int64_t walls = 0;           // Tiles or objects that block.
    int64_t erased = 0;          // First tiles that a collision layer leaves free.
    bool marker_erasers = true;  // All of those are from tilesets named for collisions.
    bool matters = false;        // It gives walls or terrain.
  };

  // `grid` must have the size of `extent`, which is in Tiled's tiles.
  TiledPainter(const TiledProjection& projection, const Box& extent, TiledFiles& files,
               TiledRules& rules, Tilesets& tilesets, TiledWarnings& warnings, GridData& grid);

  void Begin(const TiledLayer& layer);
  // `block` is the layer's <data> or a <chunk> of it, and holds the tiles of `box`.
  void PaintTiles(pugi::xml_node block, const Box& box);
  // If it is a warp, that is added to `links`, in the tiles of the map.
  void PaintObject(pugi::xml_node node, const TiledWarps& warps, std::vector<LinkDraft>& links);
  const Tally& tally() const { return tally_; }

  // Makes the grid's symbols and walls final.
  void Finish();

 private:
  // What a gid does wherever it stands in the present layer. Cells count from that place.
  struct Stamp {
    TiledTraits traits;  // Of `home`.
    Cell home;
    std::vector<Box> walls;  // From its shapes.
    bool erases = false;
  };
  using Run = absl::FunctionRef<void(const Box& cells)>;
  using ToTiles = absl::FunctionRef<Point(Point)>;

  Stamp MakeStamp(uint32_t gid);
  // Whether the tile's collision shapes block. Warns of what it has that does not.
  bool UseShapes(const TiledTile& tile, const TiledTraits& traits, bool blocks_anyway);
  // Whether there is anything to paint for these traits. Notes a suspect as seen.
  bool Shows(const TiledTraits& traits);
  // Calls `run` with the cells of `within` that the tile's shapes cover. Those of a picture that
  // fits a cell keep to `home`, its cells, and cover it however thin they are.
  void CoverShapes(const TiledTile& tile, const TilePicture& picture, ToTiles to_tiles,
                   const Box& home, const Box& within, Run run);
  // As CoverPolygon, within the limit on work. False if the outline covers no cell.
  bool Cover(std::vector<Point> outline, ToTiles to_tiles, const Box& within, Run run);
  void Paint(const Box& tiles, const TiledTraits& traits);
  void PaintLine(const TiledObject& object, const TiledTraits& traits, ToTiles to_tiles);
  size_t IndexOf(Cell tile) const {
    return static_cast<size_t>(tile.y - extent_.min.y) * grid_.width + (tile.x - extent_.min.x);
  }
  void Bar(Cell tile, Direction way);

  const TiledProjection& projection_;
  const Box extent_;
  TiledFiles& files_;
  TiledRules& rules_;
  Tilesets& tilesets_;
  TiledWarnings& warnings_;
  GridData& grid_;

  TiledLayer layer_;
  Point shift_;  // The layer's offset, in tiles.
  std::map<uint32_t, Stamp> stamps_;
  Tally tally_;
  std::vector<TiledSides> sides_;  // For each cell, once any has them.
};

}  // namespace jerboa
