#include "maps/formats/tiled/painter.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/checkpoint.h"
#include "maps/formats/tiled/properties.h"
#include "maps/formats/tiled/tile_data.h"

namespace jerboa {
namespace {

// A wall that no terrain above it uncovers; it becomes kWallSymbol at the end.
constexpr uint8_t kCollisionMark = 0;
constexpr TiledTraits kTiledWall = {.collides = true};
constexpr int kWorkPerCorner = 16;       // In cells painted.
constexpr size_t kMostStamps = 1 << 16;  // Kept at once.
constexpr int32_t kFarthestShift = 1'000'000'000;

constexpr const char* kEdges =
    "edge walls (polylines, enter_from, exit_from) are not honoured on hexagonal or staggered maps";
constexpr const char* kOverhang = "tiles larger than a cell count only for the cell they stand on";

Cell NearestTile(Point tiles) {
  const auto round = [](double at) {
    return static_cast<int32_t>(
        std::clamp<double>(std::round(at), -kFarthestShift, kFarthestShift));
  };
  return {round(tiles.x), round(tiles.y)};
}

// Of some cells, those whose centres lie in `tiles`; on an axis where none do, all. A warp that was
// drawn a few pixels off does not take in the next row, as a wall does.
Box CentresIn(const BoundsOf<Point>& tiles, Box cells) {
  for (const auto& [axis, along] :
       {std::pair(&Cell::x, &Point::x), std::pair(&Cell::y, &Point::y)}) {
    const double first = std::max<double>(cells.min.*axis, std::ceil(tiles.min.*along - 0.5));
    const double last = std::min<double>(cells.max.*axis, std::floor(tiles.max.*along - 0.5));
    if (first > last) continue;
    cells.min.*axis = static_cast<int32_t>(first);
    cells.max.*axis = static_cast<int32_t>(last);
  }
  return cells;
}

Box Moved(const Box& box, Cell by) {
  return {{box.min.x + by.x, box.min.y + by.y}, {box.max.x + by.x, box.max.y + by.y}};
}

}  // namespace

TiledPainter::TiledPainter(const TiledProjection& projection, const Box& extent, TiledFiles& files,
                           TiledRules& rules, Tilesets& tilesets, TiledWarnings& warnings,
                           GridData& grid)
    : projection_(projection),
      extent_(extent),
      files_(files),
      rules_(rules),
      tilesets_(tilesets),
      warnings_(warnings),
      grid_(grid) {
  Checkpoint(static_cast<size_t>(grid.width) * grid.height);
  grid.symbols.assign(static_cast<size_t>(grid.width) * grid.height, kGroundSymbol);
}

void TiledPainter::Begin(const TiledLayer& layer) {
  layer_ = layer;
  shift_ = projection_.ScreenToTiles(layer.offset);
  stamps_.clear();
  tally_ = {};
}

void TiledPainter::Finish() {
  std::ranges::replace(grid_.symbols, kCollisionMark, kWallSymbol);
  if (sides_.empty()) return;
  extent_.ForEach([&](Cell tile) {
    const auto [no_entry, no_exit] = sides_[IndexOf(tile)];
    ForEachDirection(no_exit, [&](Direction way) { Bar(tile, way); });
    ForEachDirection(no_entry, [&](Direction way) { Bar(Step(tile, way), Turn(way, 4)); });
  });
}

void TiledPainter::Bar(Cell tile, Direction way) {
  if (!extent_.Contains(tile) || !extent_.Contains(Step(tile, way))) return;
  if (grid_.walls.empty()) ResizeInSteps(grid_.walls, grid_.symbols.size());
  grid_.walls[IndexOf(tile)] |= 1 << way;
}

void TiledPainter::PaintLine(const TiledObject& object, const TiledTraits& traits,
                             ToTiles to_tiles) {
  if (traits.collides != true)
    return warnings_.Add("polylines give no terrain; only one that collides is read, as a wall",
                         object.own);
  if (projection_.interlocks()) return warnings_.Add(kEdges, object.own);
  std::vector<Point> line = ArmsOf(object, projection_, files_);
  std::ranges::transform(line, line.begin(), to_tiles);
  if (!files_.Spend(layer_.node,
                    std::ssize(line) * (kWorkPerCorner + (grid_.width + grid_.height) / 8)))
    return;
  CutAlong(line, extent_, [&](Cell tile, Direction way) {
    Bar(tile, way);
    Bar(Step(tile, way), Turn(way, 4));
  });
  ++tally_.walls;
}

void TiledPainter::PaintTiles(pugi::xml_node block, const Box& box) {
  if (!files_.Spend(layer_.node, int64_t{box.width()} * box.height())) return;
  const std::vector<uint32_t> gids = DecodeTiles(layer_.node.child("data"), block, box, files_);
  for (size_t i = 0; i < gids.size() && files_.status().ok(); ++i) {
    if (i % 65536 == 65535) Checkpoint();
    if ((gids[i] & Tilesets::kGidMask) == 0) continue;
    if (stamps_.size() > kMostStamps) stamps_.clear();
    const auto [entry, fresh] = stamps_.try_emplace(gids[i]);
    if (fresh) entry->second = MakeStamp(gids[i]);
    const Stamp& stamp = entry->second;
    const Cell at = {box.min.x + static_cast<int32_t>(i % box.width()),
                     box.min.y + static_cast<int32_t>(i / box.width())};
    Paint(Moved({stamp.home, stamp.home}, at), stamp.traits);
    for (const Box& wall : stamp.walls) {
      if (files_.Spend(layer_.node, wall.width())) Paint(Moved(wall, at), kTiledWall);
    }
    tally_.walls += stamp.traits.IsSolid() || !stamp.walls.empty() ? 1 : 0;
    tally_.erased += stamp.erases ? 1 : 0;
  }
}

TiledPainter::Stamp TiledPainter::MakeStamp(uint32_t gid) {
  const TiledTile tile = tilesets_.Find(layer_.node, gid);
  const TiledTraits own = tile.Traits(rules_, /*with_class=*/true);
  Stamp stamp = {.traits = own.Over(layer_.traits)};
  if (layer_.collision && (!tile.first || rules_.first_tile_blocks())) stamp.traits.collides = true;
  const bool shaped = UseShapes(tile, own, layer_.collision);
  stamp.erases = layer_.collision && stamp.traits.collides != true && !own.collides && !shaped;
  if (stamp.erases) {
    const std::string set = TiledName(tile.tileset.attribute("name").value());
    tally_.marker_erasers &= SuspicionOf(set) == Suspicion::kSurely;
  }
  if (shaped || layer_.collision) stamp.traits.suspect = nullptr;
  Shows(stamp.traits);
  if (projection_.interlocks()) {
    // Offsets only move its picture, and shapes block the whole of it.
    if (shaped) stamp.traits.collides = true;
    if (stamp.traits.sides) warnings_.Add(kEdges, tile.tileset);
    return stamp;
  }
  stamp.home = NearestTile(shift_);
  if (!shaped && !stamp.traits.Matters()) return stamp;

  const TilePicture picture(tile, gid, nullptr, projection_, files_);
  const Point displacement = picture.Displacement();
  const Point moved = shift_ + displacement;
  stamp.home = NearestTile(moved);
  if ((stamp.traits.Matters() || picture.fits()) &&
      moved != Point{std::round(moved.x), std::round(moved.y)}) {
    warnings_.Add("offsets are rounded to whole tiles",
                  displacement == Point{} ? layer_.node : tile.tileset);
  }
  if (shaped) {
    const Box reach = {{-grid_.width, -grid_.height}, {grid_.width, grid_.height}};
    CoverShapes(
        tile, picture, [&](Point at) { return projection_.ScreenToTiles(at) + shift_; },
        {stamp.home, stamp.home}, reach,
        [&](const Box& cells) {
          Box* const last = stamp.walls.empty() ? nullptr : &stamp.walls.back();
          if (last != nullptr && !last->Intersect(cells).empty()) {
            *last = last->Join(cells);  // Both are parts of one row.
          } else if (files_.Spend(layer_.node, kWorkPerCorner)) {
            stamp.walls.push_back(cells);
          }
        });
  } else if (picture.overhangs()) {
    warnings_.Add(kOverhang, tile.tileset);
  }
  return stamp;
}

void TiledPainter::PaintObject(pugi::xml_node node, const TiledWarps& warps,
                               std::vector<LinkDraft>& links) {
  TiledObject object = {.own = node};
  if (node.attribute("template")) {
    const pugi::xml_node file = files_.Follow(node, "template", "template");
    tilesets_.Open(file);
    object.base = file.child("object");
  }
  const pugi::xml_node user = object.WithNonZero("gid");
  const auto gid = static_cast<uint32_t>(files_.Integer(user, "gid", 0, 0, UINT32_MAX));
  const TiledTile tile = gid != 0 ? tilesets_.Find(user, gid) : TiledTile{};

  // Properties add up, but an object has one class: its own, or else its template's or its tile's.
  TiledTraits traits = rules_.TraitsOf(node);
  traits = traits.Over(rules_.TraitsOf(object.base, !traits.has_class));
  traits = traits.Over(tile.Traits(rules_, !traits.has_class));
  const bool shaped = UseShapes(tile, traits, layer_.collision);
  traits = traits.Over(layer_.collision ? kTiledWall : layer_.traits);
  if (shaped) traits.suspect = nullptr;
  std::optional<Warp> warp = warps.Read(object, tile.node, warnings_);
  if (!Shows(traits) && !shaped && !warp) return;
  if (traits.sides && projection_.interlocks()) warnings_.Add(kEdges, node);

  std::optional<TilePicture> picture;
  if (gid != 0) picture.emplace(tile, gid, &object, projection_, files_);
  const TiledPose pose(object, projection_, files_);
  const auto to_tiles = [&](Point arm) { return projection_.ScreenToTiles(pose(arm)) + shift_; };
  if (object.Is("polyline") && !warp) return PaintLine(object, traits, to_tiles);
  Box home = {{0, 0}, {-1, -1}};
  const bool covered = Cover(picture ? picture->Footprint() : ArmsOf(object, projection_, files_),
                             to_tiles, extent_, [&](const Box& cells) {
                               home = home.empty() ? cells : home.Join(cells);
                               Paint(cells, traits);
                             });
  if (warp) {
    const std::vector<Point> arms =
        picture ? picture->Footprint() : ArmsOf(object, projection_, files_);
    BoundsOf<Point> bounds;
    for (const Point& arm : arms) bounds.Add(to_tiles(arm));
    links.push_back({.warp = *std::move(warp),
                     .from = projection_.interlocks() ? home : CentresIn(bounds, home),
                     .forced = true});
  }
  bool blocks = covered && traits.IsSolid();
  if (picture && shaped) {
    CoverShapes(tile, *picture, to_tiles, home, extent_, [&](const Box& cells) {
      blocks = true;
      Paint(cells, kTiledWall);
    });
  } else if (traits.Matters() && !covered) {
    warnings_.Add("objects that cover no cell are ignored", node);
  } else if (traits.Matters() && picture && projection_.isometric && picture->overhangs()) {
    warnings_.Add(kOverhang, tile.tileset);
  }
  tally_.walls += blocks ? 1 : 0;
}

bool TiledPainter::UseShapes(const TiledTile& tile, const TiledTraits& traits, bool blocks_anyway) {
  if (!tile.shapes.empty() && rules_.tile_shapes_block() && traits.collides != false) {
    tally_.matters = true;
    return true;
  }
  if (blocks_anyway || traits.collides) return false;
  if (!tile.shapes.empty()) {
    warnings_.Add(
        "tiles' collision shapes are ignored unless the setting tiled.tile_shapes_block is true",
        tile.tileset);
  }
  return false;
}

bool TiledPainter::Shows(const TiledTraits& traits) {
  tally_.matters |= traits.Matters();
  Suspect* const suspect = traits.Unanswered();
  if (suspect == nullptr) return traits.Matters();
  suspect->seen = true;
  return suspect->suspicion == Suspicion::kMaybe;
}

void TiledPainter::CoverShapes(const TiledTile& tile, const TilePicture& picture, ToTiles to_tiles,
                               const Box& home, const Box& within, Run run) {
  for (const pugi::xml_node shape : tile.shapes) {
    if (!files_.Spend(layer_.node, kWorkPerCorner)) return;
    const std::vector<Point> outline = picture.Outline(shape);
    if (!files_.Spend(layer_.node, std::ssize(outline) * kWorkPerCorner)) return;
    const bool snug =
        picture.fits() && std::ranges::all_of(outline, [&](Point at) { return picture.Holds(at); });
    const bool line = !shape.child("polyline").empty();
    if (!line && Cover(outline, to_tiles, snug ? home : within, run)) continue;
    if (snug && !home.empty()) {
      run(home);
    } else {
      warnings_.Add(
          line ? "polylines among tiles' collision shapes are ignored where they leave the tile"
               : "tiles' collision shapes that cover no cell are ignored",
          tile.tileset);
    }
  }
}

bool TiledPainter::Cover(std::vector<Point> outline, ToTiles to_tiles, const Box& within, Run run) {
  if (outline.empty() || within.empty()) return false;
  for (Point& corner : outline) corner = to_tiles(corner);
  const auto [top, bottom] = std::ranges::minmax(outline, {}, &Point::y);
  const auto rows = static_cast<int64_t>(std::min<double>(bottom.y - top.y, within.height()));
  if (!files_.Spend(layer_.node, std::ssize(outline) * (rows + kWorkPerCorner))) return false;
  bool covered = false;
  const auto take = [&](const Box& cells) {
    if (cells.empty()) return true;
    covered = true;
    run(cells);
    return files_.Spend(layer_.node, cells.width());
  };
  if (!projection_.interlocks()) {
    CoverPolygon(std::move(outline), within, take);
    return covered;
  }
  const auto [left, right] = std::ranges::minmax(outline, {}, &Point::x);
  const auto columns = static_cast<int64_t>(std::min<double>(right.x - left.x, within.width()));
  if (files_.Spend(layer_.node, std::ssize(outline) * (rows + 4) * (columns + 4)))
    CoverInterlocking(outline, projection_, within, take);
  return covered;
}

void TiledPainter::Paint(const Box& tiles, const TiledTraits& traits) {
  Suspect* const suspect = traits.Unanswered();
  if (suspect == nullptr && !traits.Matters()) return;
  tiles.Intersect(extent_).ForEach([&](Cell tile) {
    const size_t cell = IndexOf(tile);
    if (traits.sides && !traits.IsSolid() && !projection_.interlocks()) {
      if (sides_.empty()) ResizeInSteps(sides_, grid_.symbols.size());
      sides_[cell] = *traits.sides;
    }
    if (suspect != nullptr) {
      rules_.suspects().Mark(*suspect, cell);
    } else if (traits.IsSolid()) {
      grid_.symbols[cell] = kCollisionMark;
    } else if (traits.symbol != 0 && grid_.symbols[cell] != kCollisionMark) {
      grid_.symbols[cell] = traits.symbol;
    }
  });
}

}  // namespace jerboa
