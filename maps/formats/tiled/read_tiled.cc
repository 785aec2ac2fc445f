#include "maps/formats/tiled/read_tiled.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/grid/read_grid.h"
#include "maps/formats/tiled/files.h"
#include "maps/formats/tiled/rules.h"
#include "maps/formats/tiled/shapes.h"
#include "maps/formats/tiled/tile_data.h"
#include "maps/formats/tiled/tilesets.h"

namespace jerboa {
namespace {

constexpr int kMaxGroupDepth = 64;
constexpr int32_t kFarthestTile = 100'000'000;
// A wall that no terrain above it uncovers; it becomes kWallSymbol at the end.
constexpr uint8_t kCollisionMark = 0;

// A tile or object layer, with what it inherits from its groups.
struct TiledLayer {
  pugi::xml_node node;
  TiledTraits traits;
  bool collision = false;  // By its name.
  Point offset;            // In pixels on the screen.
};

class TiledReader {
 public:
  TiledReader(const MapSource& source, const Json& settings, GridData& grid)
      : source_(source), grid_(grid), files_(source), rules_(settings, files_, grid) {}

  absl::Status Read() {
    const pugi::xml_node map = files_.OpenMap();
    ReadProjection(map);
    ListLayers(map, {}, 0);
    ReadExtent(map);
    tilesets_.Open(map);
    JERBOA_RETURN_IF_ERROR(files_.status());
    grid_.symbols.assign(static_cast<size_t>(grid_.width) * grid_.height, kGroundSymbol);
    for (const TiledLayer& layer : layers_) {
      PaintLayer(layer);
      JERBOA_RETURN_IF_ERROR(files_.status());
      if (!source_.progress(0)) return absl::CancelledError("the load was abandoned");
    }
    std::ranges::replace(grid_.symbols, kCollisionMark, kWallSymbol);
    rules_.CheckAllWereMet();
    Report();
    return absl::OkStatus();
  }

 private:
  void ReadProjection(pugi::xml_node map) {
    const std::string orientation = map.attribute("orientation").as_string("orthogonal");
    if (orientation != "orthogonal" && orientation != "isometric") {
      files_.Fail(map, "the orientation is " + Excerpt(orientation) +
                           "; only orthogonal and isometric maps have a square grid's neighbours");
    }
    projection_ = {orientation == "isometric", files_.Number(map, "tilewidth", 0, 1),
                   files_.Number(map, "tileheight", 0, 1)};
    infinite_ = map.attribute("infinite").as_bool();
    grid_.report.notes.push_back(
        absl::StrCat("Tiled map: ", infinite_ ? "infinite, " : "", orientation));
  }

  void ListLayers(pugi::xml_node parent, const TiledLayer& group, int depth) {
    if (depth > kMaxGroupDepth) return files_.Fail(parent, "groups are nested too deeply");
    for (const pugi::xml_node node : parent.children()) {
      const absl::string_view kind = node.name();
      if (kind != "layer" && kind != "objectgroup" && kind != "group") continue;
      const TiledLayer layer = {
          node,
          rules_.TraitsOf(node).Over(group.traits),
          rules_.IsCollisionLayer(node.attribute("name").value()) || group.collision,
          {group.offset.x + files_.Number(node, "offsetx", 0, -1e6, 1e6),
           group.offset.y + files_.Number(node, "offsety", 0, -1e6, 1e6)}};
      if (kind == "group") {
        ListLayers(node, layer, depth + 1);
      } else {
        layers_.push_back(layer);
      }
    }
  }

  // The tiles that a <map>, a <layer> or a <chunk> spans.
  Box BoxOf(pugi::xml_node node, int32_t default_width, int32_t default_height) {
    const auto read = [&](const char* name, int32_t absent, int32_t min) {
      return static_cast<int32_t>(files_.Integer(node, name, absent, min, kFarthestTile));
    };
    const Cell min = {read("x", 0, -kFarthestTile), read("y", 0, -kFarthestTile)};
    return {min,
            {min.x + read("width", default_width, 1) - 1,
             min.y + read("height", default_height, 1) - 1}};
  }

  // The size in an infinite map's header means nothing: it spans its chunks.
  void ReadExtent(pugi::xml_node map) {
    std::optional<Box> extent;
    if (!infinite_) extent = BoxOf(map, 0, 0);
    for (const TiledLayer& layer : layers_) {
      for (const pugi::xml_node chunk : layer.node.child("data").children("chunk")) {
        if (!infinite_) return files_.Fail(chunk, "it has chunks, but the map is not infinite");
        const Box box = BoxOf(chunk, 0, 0);
        const Box all = extent.value_or(box);
        extent = {{std::min(all.min.x, box.min.x), std::min(all.min.y, box.min.y)},
                  {std::max(all.max.x, box.max.x), std::max(all.max.y, box.max.y)}};
      }
    }
    if (!extent) return files_.Fail(map, "it is infinite and has no tiles");
    extent_ = *extent;
    const absl::Status size = SetGridSize(extent_.width(), extent_.height(), source_.limits, grid_);
    if (!size.ok()) files_.Fail(map, size.message());
  }

  void PaintLayer(const TiledLayer& layer) {
    walls_ = 0;
    const pugi::xml_node data = layer.node.child("data");
    const bool objects = absl::string_view(layer.node.name()) == "objectgroup";
    if (objects) {
      for (const pugi::xml_node object : layer.node.children("object")) PaintObject(layer, object);
    } else if (infinite_) {
      for (const pugi::xml_node chunk : data.children("chunk")) {
        PaintTiles(layer, chunk, BoxOf(chunk, 0, 0));
      }
    } else {
      const Box box = BoxOf(layer.node, grid_.width, grid_.height);
      if (box.width() > grid_.width || box.height() > grid_.height) {
        return files_.Fail(layer.node, "it is larger than the map");
      }
      PaintTiles(layer, data, box);
    }
    if (walls_ > 0 || layer.collision) {
      grid_.report.notes.push_back(absl::StrCat(DescribeTiledNode(layer.node), ": ", walls_,
                                                objects ? " objects" : " tiles", " block"));
    }
    any_walls_ |= walls_ > 0;
  }

  void PaintTiles(const TiledLayer& layer, pugi::xml_node block, const Box& box) {
    const int64_t count = int64_t{box.width()} * box.height();
    if (!files_.Spend(layer.node, count)) return;
    const auto gids = DecodeTiles(layer.node.child("data"), block, count);
    if (!gids.ok()) return files_.Fail(layer.node, gids.status().message());

    const Point offset = projection_.ScreenToTiles(layer.offset);
    const Cell corner = {box.min.x + static_cast<int32_t>(std::lround(offset.x)),
                         box.min.y + static_cast<int32_t>(std::lround(offset.y))};
    std::map<uint32_t, TiledTraits> known;
    bool matters = false;
    for (int64_t i = 0; i < count; ++i) {
      const uint32_t gid = (*gids)[i] & Tilesets::kGidMask;
      if (gid == 0) continue;
      const auto [entry, fresh] = known.try_emplace(gid);
      TiledTraits& traits = entry->second;
      if (fresh) {
        const TiledTile tile = UseTile(layer.node, gid, layer.collision);
        traits = tile.traits.Over(layer.traits);
        if (layer.collision && (!tile.first || rules_.first_tile_blocks())) traits.collides = true;
        erased_ |= layer.collision && traits.collides != true;
        matters |= traits.collides == true || traits.symbol != 0;
      }
      const Cell cell = {corner.x + static_cast<int32_t>(i % box.width()),
                         corner.y + static_cast<int32_t>(i / box.width())};
      if (extent_.Contains(cell)) Paint(cell, traits);
      walls_ += traits.collides == true ? 1 : 0;
    }
    if (matters && (offset.x != std::round(offset.x) || offset.y != std::round(offset.y))) {
      Warn("offsets are rounded to whole tiles", layer.node);
    }
  }

  TiledTile UseTile(pugi::xml_node user, uint32_t gid, bool blocks_anyway) {
    const TiledTile tile = tilesets_.Find(user, gid);
    if (blocks_anyway || tile.traits.collides) return tile;
    if (tile.has_shapes) {
      Warn("tiles' collision shapes are ignored unless the setting tiled.tile_shapes_block is true",
           tile.tileset);
    }
    if (tile.has_edges) Warn("edge walls (enter_from, exit_from) are not honoured", tile.tileset);
    return tile;
  }

  void PaintObject(const TiledLayer& layer, pugi::xml_node node) {
    TiledObject object = {.own = node};
    TiledTraits traits = rules_.TraitsOf(node);
    if (node.attribute("template")) {
      const pugi::xml_node file = files_.Follow(node, "template", "template");
      tilesets_.Open(file);
      object.base = file.child("object");
      const auto [entry, fresh] = template_traits_.try_emplace(object.base);
      if (fresh) entry->second = rules_.TraitsOf(object.base);
      traits = traits.Over(entry->second);
    }
    if (const auto gid = files_.Integer(object.With("gid"), "gid", 0, 0, UINT32_MAX); gid != 0) {
      const TiledTile tile = UseTile(object.With("gid"), static_cast<uint32_t>(gid),
                                     layer.collision || traits.collides == true);
      object.tileset = tile.tileset;
      traits = traits.Over(tile.traits);
    }
    traits = traits.Over(layer.collision ? TiledTraits{true} : layer.traits);
    if (traits.collides != true && traits.symbol == 0) return;
    if (object.Child("polyline")) return Warn("edge walls (polylines) are not honoured", node);

    const auto outline =
        OutlineOf(object, projection_, projection_.ScreenToTiles(layer.offset), files_);
    if (outline.empty()) return Warn("objects that cover no cell are ignored", node);
    const auto [top, bottom] = std::ranges::minmax(outline, {}, &Point::y);
    const auto rows = static_cast<int64_t>(std::min<double>(bottom.y - top.y, grid_.height));
    if (!files_.Spend(node, std::ssize(outline) * (rows + 16))) return;
    bool covered = false;
    CoverPolygon(outline, extent_, [&](const Box& cells) {
      if (cells.empty()) return true;
      covered = true;
      for (Cell cell = cells.min; cell.x <= cells.max.x; ++cell.x) Paint(cell, traits);
      return files_.Spend(node, cells.width());
    });
    if (!covered) Warn("objects that cover no cell are ignored", node);
    walls_ += covered && traits.collides == true ? 1 : 0;
  }

  void Paint(Cell tile, const TiledTraits& traits) {
    uint8_t& symbol = grid_.symbols[static_cast<size_t>(tile.y - extent_.min.y) * grid_.width +
                                    (tile.x - extent_.min.x)];
    if (traits.collides == true) {
      symbol = kCollisionMark;
    } else if (traits.symbol != 0 && symbol != kCollisionMark) {
      symbol = traits.symbol;
    }
  }

  void Warn(const char* problem, pugi::xml_node culprit) {
    if (warned_.emplace(problem, culprit).second) {
      culprits_[problem].push_back(DescribeTiledNode(culprit));
    }
  }

  void Report() {
    MapReport& report = grid_.report;
    for (auto& [problem, names] : culprits_) {
      constexpr size_t kNamed = 5;
      if (const size_t count = names.size(); count > kNamed + 1) {
        names.resize(kNamed);
        names.push_back(absl::StrCat("and ", count - kNamed, " more"));
      }
      report.warnings.push_back(absl::StrCat(problem, ": ", absl::StrJoin(names, ", ")));
    }
    const auto blocked = [&](uint8_t symbol) { return grid_.profiles[0].terrain[symbol].blocked; };
    if (!any_walls_ && std::ranges::none_of(grid_.symbols, blocked)) {
      report.warnings.emplace_back(
          erased_ ? "every cell is free: the collision layer holds only tilesets' first tiles, "
                    "which block only if the setting tiled.first_tile_blocks is true"
                  : "no collision data, so every cell is free: no layer named collision*, tile "
                    "with collides=true or object of class collision* blocks anything");
    }
    if (extent_.min == Cell{}) return;
    // Positions stay Tiled's own however the map grows.
    GridFrame& frame = grid_.frame ? *grid_.frame : grid_.frame.emplace();
    frame.origin.x += extent_.min.x * frame.cell_size;
    frame.origin.y += extent_.min.y * frame.cell_size;
    report.notes.push_back(absl::StrCat("cell 0,0 is Tiled's tile ", extent_.min.x, ",",
                                        extent_.min.y, "; the origin is ", frame.origin.x, ",",
                                        frame.origin.y));
  }

  const MapSource& source_;
  GridData& grid_;
  TiledFiles files_;
  TiledRules rules_;
  Tilesets tilesets_{files_, rules_};
  TiledProjection projection_;
  bool infinite_ = false;
  Box extent_;                      // In Tiled's tiles.
  std::vector<TiledLayer> layers_;  // Bottom first.
  std::map<pugi::xml_node, TiledTraits> template_traits_;

  int64_t walls_ = 0;  // Tiles or objects of the present layer that block.
  bool any_walls_ = false;
  bool erased_ = false;  // A first tile lies in a collision layer, and is free.
  std::set<std::pair<std::string, pugi::xml_node>> warned_;
  std::map<std::string, std::vector<std::string>> culprits_;
};

}  // namespace

absl::StatusOr<GridData> ReadTiled(const MapSource& source) {
  return ReadGridWith(source.settings, [&](const Json& settings, GridData& grid) {
    const Json tiled = settings["tiled"];
    TiledReader reader(source, tiled, grid);
    JERBOA_RETURN_IF_ERROR(settings.status());
    JERBOA_RETURN_IF_ERROR(reader.Read());
    return settings.status();
  });
}

bool IsTiledJson(std::string_view text) {
  const bool has_layers = text.find("\"layers\"") != std::string_view::npos;
  if (!has_layers && text.find("\"map\"") == std::string_view::npos) return false;
  const Json root = Json::Parse(text, "");
  // Tiled writes `type` near the end, so a file that was cut short has lost it.
  if (!root.status().ok()) return has_layers;
  return root.is_object() && root["type"].is_string() && root["type"].String() == "map";
}

}  // namespace jerboa
