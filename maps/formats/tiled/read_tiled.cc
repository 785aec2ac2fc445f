#include "maps/formats/tiled/read_tiled.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/status_macros.h"
#include "base/text_lines.h"
#include "maps/formats/grid/read_grid.h"
#include "maps/formats/tiled/files.h"
#include "maps/formats/tiled/painter.h"
#include "maps/formats/tiled/properties.h"

namespace jerboa {
namespace {

constexpr int kMaxGroupDepth = 64;
constexpr int32_t kFarthestTile = 100'000'000;
// In a tileset made for marking collisions, first tiles this rare among the walls are erasers.
constexpr int64_t kWallsPerEraser = 100;

class TiledReader {
 public:
  TiledReader(const MapSource& source, const Json& settings, GridData& grid,
              std::vector<LinkDraft>& links)
      : source_(source),
        settings_(settings),
        grid_(grid),
        links_(links),
        files_(source),
        rules_(settings, files_, grid) {}

  absl::Status Read() {
    const pugi::xml_node map = files_.OpenMap();
    ReadProjection(map);
    ListLayers(map, {}, 0);
    ReadExtent(map);
    tilesets_.Open(map);
    JERBOA_RETURN_IF_ERROR(files_.status());
    TiledPainter painter(projection_, extent_, files_, rules_, tilesets_, warnings_, grid_);
    for (const TiledLayer& layer : layers_) {
      PaintLayer(layer, painter);
      JERBOA_RETURN_IF_ERROR(files_.status());
      if (!source_.progress(0)) return absl::CancelledError("the load was abandoned");
    }
    painter.Finish();
    rules_.CheckAllWereMet();
    Report();
    if (projection_.interlocks())
      return Interlock(projection_.tiling, extent_, source_.limits, grid_);
    KeepTiledPositions();
    return absl::OkStatus();
  }

 private:
  void ReadProjection(pugi::xml_node map) {
    const std::string orientation = map.attribute("orientation").as_string("orthogonal");
    const bool interlocks = orientation == "hexagonal" || orientation == "staggered";
    if (orientation != "orthogonal" && orientation != "isometric" && orientation != "oblique" &&
        !interlocks) {
      files_.Fail(map, "the orientation is " + Excerpt(orientation) +
                           ", and not orthogonal, isometric, oblique, staggered or hexagonal");
    }
    projection_ = {orientation == "isometric",
                   {files_.Number(map, "tilewidth", 0, 1), files_.Number(map, "tileheight", 0, 1)}};
    if (interlocks) {
      const bool hexagonal = orientation == "hexagonal";
      projection_.tiling = {hexagonal ? Lattice::kHexagonal : Lattice::kStaggered,
                            TiledName(map.attribute("staggeraxis").value()) == "x",
                            TiledName(map.attribute("staggerindex").value()) == "even"};
      projection_.side = hexagonal ? files_.Number(map, "hexsidelength", 0, 0) : 0;
    }
    if (orientation == "oblique") {
      projection_.skew = {files_.Number(map, "skewx", 0), files_.Number(map, "skewy", 0)};
      if (std::abs(projection_.SkewedArea()) < 1e-6) {
        files_.Fail(map, "skewx and skewy flatten its tiles to lines");
      }
    }
    infinite_ = map.attribute("infinite").as_bool();
    grid_.report.notes.push_back(
        absl::StrCat("Tiled map: ", infinite_ ? "infinite, " : "", orientation));
  }

  void ListLayers(pugi::xml_node parent, const TiledLayer& group, int depth) {
    if (depth > kMaxGroupDepth) return files_.Fail(parent, "groups are nested too deeply");
    for (const pugi::xml_node node : parent.children()) {
      const absl::string_view kind = node.name();
      const std::string name = TiledName(node.attribute("name").value());
      if (kind == "imagelayer" &&
          (group.collision || group.traits.Matters() || rules_.IsMarked(node) ||
           SuspicionOf(name) == Suspicion::kSurely)) {
        warnings_.Add("image layers are not read", node);
      }
      if (kind != "layer" && kind != "objectgroup" && kind != "group") continue;
      const TiledLayer layer = {node,
                                rules_.TraitsOf(node).Over(group.traits),
                                rules_.IsCollisionLayer(name) || group.collision,
                                group.offset + Point{files_.Number(node, "offsetx", 0, -1e6, 1e6),
                                                     files_.Number(node, "offsety", 0, -1e6, 1e6)},
                                {group.parallax.x * node.attribute("parallaxx").as_double(1),
                                 group.parallax.y * node.attribute("parallaxy").as_double(1)}};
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
        extent = box.Join(extent.value_or(box));
      }
    }
    if (!extent) return files_.Fail(map, "it is infinite and has no tiles");
    extent_ = *extent;
    const absl::Status size = SetGridSize(extent_.width(), extent_.height(), source_.limits, grid_);
    if (!size.ok()) files_.Fail(map, size.message());
  }

  void PaintLayer(const TiledLayer& layer, TiledPainter& painter) {
    painter.Begin(layer);
    const pugi::xml_node data = layer.node.child("data");
    const bool objects = absl::string_view(layer.node.name()) == "objectgroup";
    if (objects) {
      for (const pugi::xml_node object : layer.node.children("object"))
        painter.PaintObject(object, warps_, links_);
    } else if (infinite_) {
      for (const pugi::xml_node chunk : data.children("chunk")) {
        painter.PaintTiles(chunk, BoxOf(chunk, 0, 0));
      }
    } else {
      const Box box = BoxOf(layer.node, grid_.width, grid_.height);
      if (box.width() > grid_.width || box.height() > grid_.height) {
        return files_.Fail(layer.node, "it is larger than the map");
      }
      painter.PaintTiles(data, box);
    }
    ReportLayer(layer, objects ? " objects" : " tiles", painter.tally());
  }

  void ReportLayer(const TiledLayer& layer, const char* things, const TiledPainter::Tally& tally) {
    const std::string name = DescribeTiledNode(layer.node);
    if (tally.walls > 0 || layer.collision) {
      grid_.report.notes.push_back(absl::StrCat(name, ": ", tally.walls, things, " block"));
    }
    if (tally.erased > 0) {
      const std::string skipped = absl::StrCat(
          name, ": ", tally.erased, tally.erased == 1 ? " first tile was" : " first tiles were",
          " skipped, as a tileset's first tile is taken for an eraser");
      if (settings_["first_tile_blocks"].present() ||
          (tally.marker_erasers && tally.erased * kWallsPerEraser <= tally.walls)) {
        grid_.report.notes.push_back(skipped);
      } else {
        grid_.report.warnings.push_back(
            skipped + "; the setting tiled.first_tile_blocks says whether it blocks");
      }
    }
    if (tally.matters && layer.parallax != Point{1, 1}) {
      warnings_.Add("parallax is ignored", layer.node);
    }
    any_walls_ |= tally.walls > 0;
    erased_ |= tally.erased > 0;
  }

  void Report() {
    MapReport& report = grid_.report;
    rules_.suspects().Report(warnings_);
    warnings_.AppendTo(report);
    const auto blocked = [&](uint8_t symbol) { return grid_.profiles[0].terrain[symbol].blocked; };
    if (!any_walls_ && grid_.walls.empty() && std::ranges::none_of(grid_.symbols, blocked)) {
      report.warnings.emplace_back(
          erased_ ? "every cell is free: the collision layer holds only tilesets' first tiles, "
                    "which block only if the setting tiled.first_tile_blocks is true"
                  : "no collision data, so every cell is free: no layer named collision*, tile "
                    "with collides=true or object of class collision* blocks anything");
    }
  }

  // Positions stay Tiled's own however the map grows.
  void KeepTiledPositions() {
    if (extent_.min == Cell{}) return;
    grid_.exits.first_tile = extent_.min;
    for (LinkDraft& link : links_) {
      for (Cell* corner : {&link.from.min, &link.from.max})
        *corner = {corner->x - extent_.min.x, corner->y - extent_.min.y};
    }
    GridFrame& frame = grid_.frame ? *grid_.frame : grid_.frame.emplace();
    frame.origin.x += extent_.min.x * frame.cell_size;
    frame.origin.y += extent_.min.y * frame.cell_size;
    grid_.report.notes.push_back(absl::StrCat("cell 0,0 is Tiled's tile ", extent_.min.x, ",",
                                              extent_.min.y, "; the origin is ", frame.origin.x,
                                              ",", frame.origin.y));
  }

  const MapSource& source_;
  const Json settings_;
  GridData& grid_;
  std::vector<LinkDraft>& links_;
  TiledFiles files_;
  TiledRules rules_;
  Tilesets tilesets_{files_, rules_};
  const TiledWarps warps_{settings_["warps"]};
  TiledProjection projection_;
  bool infinite_ = false;
  Box extent_;                      // In Tiled's tiles.
  std::vector<TiledLayer> layers_;  // Bottom first.
  TiledWarnings warnings_;
  bool any_walls_ = false;
  bool erased_ = false;  // A first tile lies in a collision layer, and is free.
};

}  // namespace

absl::StatusOr<GridData> ReadTiled(const MapSource& source) {
  return ReadGridWith(source,
                      [&](const Json& settings, GridData& grid, std::vector<LinkDraft>& links) {
                        const Json tiled = settings["tiled"];
                        TiledReader reader(source, tiled, grid, links);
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
