#include "absl/strings/str_replace.h"
#include "tests/maps/formats/tiled_text.h"

// Where tiles, their shapes and objects land on the grid.

namespace jerboa {
namespace {

constexpr const char* kSquare = "tilewidth='10' tileheight='10'";
constexpr const char* kDiamond = "orientation='isometric' tilewidth='20' tileheight='10'";

// A map of 4x4 tiles on which shapes block. `set` is its tileset, from within the opening tag.
absl::StatusOr<GridData> Placed(const std::string& set, const std::string& layers,
                                const std::string& header = kSquare) {
  return ReadText(
      "a.tmx",
      absl::StrCat("<map width='4' height='4' ", header, "><tileset firstgid='1' name='s' ", set,
                   "</tileset>", layers, "</map>"),
      R"({"tiled": {"tile_shapes_block": true}})");
}

// A layer whose one tile is the first, at 1,2. `flips` are the top bits: 4 for x, 2 for y, 1 swaps.
std::string LoneTile(uint32_t flips = 0, const std::string& more = "") {
  return absl::StrCat("<layer ", more, "><data encoding='csv'>0,0,0,0,0,0,0,0,0,", flips << 29 | 1,
                      ",0,0,0,0,0,0</data></layer>");
}

std::string ShapedTile(const std::string& shapes, const std::string& image = "") {
  return "<tile id='0'>" + image + "<objectgroup>" + shapes + "</objectgroup></tile>";
}

std::string WallTile() { return "<tile id='0' type='collision'/>"; }

// Three cells wide and two high, with a shape on the top left one.
std::string WideTiles(const std::string& more = ">") {
  return "tilewidth='30' tileheight='20' " + more + ShapedTile("<object width='10' height='10'/>");
}

TEST(TiledGeometry, ShapesOfALargeTileBlockWhereTheyLieHoweverItIsFlipped) {
  for (const auto& [flips, drawn] :
       std::vector<std::pair<uint32_t, std::string>>{{0, "..../.#../..../...."},
                                                     {4, "..../...#/..../...."},
                                                     {2, "..../..../.#../...."},
                                                     {6, "..../..../...#/...."},
                                                     {1, ".#../..../..../...."},
                                                     {5, "..#./..../..../...."},
                                                     {3, "..../..../.#../...."},
                                                     {7, "..../..../..#./...."}}) {
    const auto grid = Placed(WideTiles(), LoneTile(flips));
    EXPECT_EQ(Drawn(grid), drawn) << flips;
    EXPECT_EQ(WarningsOf(grid), "");
  }
}

TEST(TiledGeometry, ShapesFollowTheirPicture) {
  const std::string corner = "<object width='10' height='10'/>";
  for (const auto& [set, drawn] : std::vector<std::pair<std::string, std::string>>{
           {WideTiles("><tileoffset x='-10' y='20'/>"), "..../..../..../#..."},
           {WideTiles("tilerendersize='grid'>"), "..../..../.#../...."},
           {"tilewidth='90' tileheight='90'>" +
                ShapedTile(corner, "<image width='10' height='30'/>"),
            ".#../..../..../...."},
           {"tilewidth='30' tileheight='30'>" +
                ShapedTile("<object x='30' width='20' height='10' rotation='90'/>"),
            "...#/...#/..../...."},
           {"tilewidth='30' tileheight='30'>" +
                ShapedTile("<object x='15' y='15'><point/></object><object width='9' height='9'>" +
                           Flagged("collides", "false") + "</object>"),
            "..../..#./..../...."},
       }) {
    EXPECT_EQ(Drawn(Placed(set, LoneTile())), drawn) << set;
  }
  EXPECT_EQ(Drawn(Placed(WideTiles(), LoneTile(0, "offsetx='5'"))), "..../.##./..../....");
}

TEST(TiledGeometry, AnyShapeOnATileOfOneCellBlocksJustThatCell) {
  for (const char* shape :
       {"<object x='-1' y='-1' width='12' height='12'/>", "<object width='10'/>",
        "<object><polyline points='0,0 10,0'/></object>"}) {
    const std::string set = "tilewidth='10' tileheight='10'>" + ShapedTile(shape);
    EXPECT_EQ(Drawn(Placed(set, LoneTile())), "..../..../.#../....") << shape;
    EXPECT_EQ(Drawn(Placed(set, InObjectLayer("<object gid='1' x='10' y='30'/>"))),
              "..../..../.#../....")
        << shape;
  }
}

TEST(TiledGeometry, ShapesOfATileObjectAreScaledFlippedAndTurned) {
  const auto read = [](const std::string& set, const std::string& object) {
    return Drawn(Placed(set, InObjectLayer("<object " + object + "/>")));
  };
  EXPECT_EQ(read(WideTiles(), "gid='1' y='20'"), "#.../..../..../....");
  EXPECT_EQ(read(WideTiles(), "gid='2147483649' y='20'"), "..#./..../..../....");
  EXPECT_EQ(read(WideTiles(), "gid='1' y='40' width='60' height='40'"), "##../##../..../....");
  EXPECT_EQ(read(WideTiles(), "gid='1' rotation='90'"), ".#../..../..../....");
  EXPECT_EQ(read(WideTiles("objectalignment='topright'>"), "gid='1' x='40' y='20'"),
            "..../..../.#../....");
  EXPECT_EQ(
      read(WideTiles("fillmode='preserve-aspect-fit'>"), "gid='1' y='40' width='30' height='40'"),
      "..../#.../..../....");
}

TEST(TiledGeometry, ATilesetsOffsetMovesItsTiles) {
  const std::string set =
      "tilewidth='10' tileheight='10'><tileoffset x='10' y='-10'/>" + WallTile();
  EXPECT_EQ(Drawn(Placed(set, LoneTile())), "..../..#./..../....");
  EXPECT_EQ(Drawn(Placed(set, InObjectLayer("<object gid='1' y='20'/>"))), ".#../..../..../....");
  EXPECT_EQ(Drawn(Placed(set, InObjectLayer("<object gid='1' y='40' width='20' height='20'/>"))),
            "..##/..##/..../....");
  EXPECT_THAT(WarningsOf(Placed(absl::StrReplaceAll(set, {{"x='10'", "x='3'"}}), LoneTile())),
              HasSubstr("rounded to whole tiles: tileset \"s\""));
}

TEST(TiledGeometry, ALargeTileWithoutShapesBlocksItsOwnCellWithAWarning) {
  const auto grid =
      Placed("tilewidth='30' tileheight='30'><tileoffset x='-10'/>" + WallTile(), LoneTile());
  EXPECT_EQ(Drawn(grid), "..../..../.#../....");
  EXPECT_THAT(WarningsOf(grid), HasSubstr("cell they stand on: tileset \"s\""));
}

TEST(TiledGeometry, AnIsometricTileObjectStandsWhereItsAlignmentPutsIt) {
  for (const auto& [anchor, drawn] : std::vector<std::pair<std::string, std::string>>{
           {"'unspecified'>", "..../.#../..../...."},
           {"'top'>", "..../..../..#./...."},
           {"'left'>", "..../..#./..../...."},
           {"'right'>", "..../..../.#../...."},
           {"'bottom'><tileoffset x='20' y='10'/>", "..../...#/..../...."}}) {
    EXPECT_EQ(Drawn(Placed("tilewidth='20' tileheight='10' objectalignment=" + anchor + WallTile(),
                           InObjectLayer("<object gid='1' x='20' y='20'/>"), kDiamond)),
              drawn)
        << anchor;
  }
}

TEST(TiledGeometry, ATallIsometricTileThatIsLinedUpByAnOffsetKeepsItsCell) {
  const std::string set = "tilewidth='20' tileheight='20'><tileoffset y='5'/>" + WallTile();
  for (const std::string& layer : {LoneTile(), InObjectLayer("<object gid='1' x='20' y='30'/>")}) {
    EXPECT_EQ(Drawn(Placed(set, layer, kDiamond)), "..../..../.#../....");
    EXPECT_EQ(WarningsOf(Placed(set, layer, kDiamond)), "");
  }
}

TEST(TiledGeometry, ShapesOnAnIsometricMapAreOnTheTilesetsGrid) {
  const std::string size = "tilewidth='20' tileheight='30'>";
  EXPECT_EQ(Drawn(Placed(size + "<grid orientation='isometric' width='20' height='10'/>" +
                             ShapedTile("<object y='-10' width='10' height='20'/>"),
                         LoneTile(), kDiamond)),
            "..../.#../.#../....");
  EXPECT_EQ(
      Drawn(Placed(size + ShapedTile("<object><polygon points='10,10 20,15 10,20 0,15'/></object>"),
                   LoneTile(), kDiamond)),
      "..../#.../..../....");
}

TEST(TiledGeometry, AnObliqueMapIsASkewedSquareGrid) {
  const std::string header = absl::StrCat(kSquare, " orientation='oblique' skewx='5'");
  const auto grid = Placed("tilewidth='15' tileheight='10'><tileoffset x='-5'/>" + WallTile(),
                           LoneTile() +
                               "<objectgroup name='collision' offsetx='10' offsety='20'>"
                               "<object x='30' width='10' height='20'/></objectgroup>",
                           header);
  EXPECT_EQ(Drawn(grid), "..../..../.#.#/...#");
  EXPECT_EQ(WarningsOf(grid), "");
  EXPECT_THAT(Drawn(Placed(">", "", header + " skewy='20'")), HasSubstr("flatten"));
}

TEST(TiledGeometry, ACapsuleHasRoundEnds) {
  const std::string map = R"(<map width='8' height='8' tilewidth='1' tileheight='1'>
      <objectgroup name='collision'><object width='16' height='8'><capsule/></object></objectgroup></map>)";
  EXPECT_EQ(Drawn(ReadText("a.tmx", map)),
            ".#######/########/########/########/########/########/########/.#######");
}

TEST(TiledGeometry, AnObjectsOwnShapeReplacesItsTemplates) {
  EXPECT_EQ(
      Drawn(ReadMap<GridData>(MemorySource(
          "a.tmx", {{"a.tmx", Tmx(InObjectLayer("<object template='a.tx'><ellipse/></object>"))},
                    {"a.tx",
                     "<template><object type='collision' width='20' height='10'>"
                     "<polygon points='0,0 40,0 0,30'/></object></template>"}}))),
      "##../..../....");
}

TEST(TiledGeometry, JsonSaysTheSame) {
  const auto grid =
      ReadText("a.tmj", R"({"type": "map", "width": 3, "height": 2,
      "tilewidth": 8, "tileheight": 8,
      "tilesets": [{"firstgid": 1, "tilewidth": 99, "tileheight": 99, "tileoffset": {"x": 8, "y": 0},
                    "grid": null, "tiles": [{"id": 0, "imagewidth": 16, "imageheight": 16,
                      "objectgroup": {"objects": [{"x": 8, "width": 8, "height": 8}]}}]}],
      "layers": [{"type": "tilelayer", "data": [0, 0, 0, 1, 0, 0]},
                 {"type": "objectgroup", "objects": [
                   {"y": 8, "width": 800, "height": 80, "capsule": true, "properties": [
                     {"name": "body", "type": "class", "value": {"hard": true}}]}]}]})",
               R"({"tiled": {"tile_shapes_block": true, "collision_property": "body.hard"}})");
  EXPECT_EQ(Drawn(grid), "..#/..#");
}

}  // namespace
}  // namespace jerboa
