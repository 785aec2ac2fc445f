#include <zlib.h>
#include <zstd.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tests/maps/formats/tiled_text.h"

namespace jerboa {
namespace {

TEST(Tiled, ACollisionLayerBlocksButForFirstTiles) {
  EXPECT_EQ(Drawn(ReadTmx(TopRow("COLLISIONS 2", "1,2,20,21", "visible='0'"))), ".#.#/..../....");
  // The same tiles, flipped.
  EXPECT_EQ(Drawn(ReadTmx("<group><group>" +
                          TopRow("collision", "2147483649,4026531842,268435476,2147483648") +
                          "</group></group>")),
            ".#../..../....");
  const std::string firsts = TopRow("Collision", "1,0,20,0");
  EXPECT_THAT(WarningsOf(ReadTmx(firsts)), HasSubstr("first_tile_blocks"));
  EXPECT_EQ(Drawn(ReadTmx(firsts, R"({"first_tile_blocks": true})")), "#.#./..../....");
}

TEST(Tiled, ATileThatCollidesBlocksUnderOthers) {
  EXPECT_EQ(Drawn(ReadTmx(TopRow("a", "3,2,0,1073741827") + TopRow("b", "2,2,2,2"))),
            "#..#/..../....");
  EXPECT_EQ(
      Drawn(ReadTmx("<group offsety='10'>" + TopRow("a", "3,0,0,3", "offsetx='10'") + "</group>")),
      "..../.#../....");
}

TEST(Tiled, ObjectsBlockTheCellsThatTheyCover) {
  for (const auto& [object, drawn] : std::vector<std::pair<std::string, std::string>>{
           {"type='collision' x='10' y='10' width='20' height='10'>", "..../.##./...."},
           {"class='Collision-box' x='9.9' y='10' width='20.2' height='10.1'>", "..../.##./...."},
           {"type='collision' x='12' y='-50' width='1' height='65'>", ".#../.#../...."},
           {"type='collision' x='20' y='0' width='30' height='10' rotation='90'>",
            ".#../.#../.#.."},
           {"type='collision' gid='2' x='10' y='20'>", "..../.#../...."},
           {"gid='2147483651' x='0' y='30' width='20' height='20'>", "..../##../##.."},
           {"type='collision'><polygon points='0,0 30,0 0,30'/>", "###./##../#..."},
           {"type='collision'><polygon points='0,0 30,0 30,30 20,30 20,10 10,10 10,30 0,30'/>",
            "###./#.#./#.#."},
           {"type='collision' x='6' y='6' width='18' height='18'><ellipse/>", "###./###./###."},
           {"type='collision' x='8' y='8' width='14' height='14'><ellipse/>", ".#../###./.#.."},
           {"type='collision' x='30' y='20'><point/>", "..../..../...#"},
           {"type='spawn' width='40' height='30'>", "..../..../...."},
       }) {
    EXPECT_EQ(Drawn(ReadTmx(InObjectLayer("<object " + object + "</object>"))), drawn) << object;
  }
}

TEST(Tiled, IsometricObjectsAreMeasuredInTileHeights) {
  const std::string map =
      Tmx("<objectgroup name='Collisions'><object x='10' y='20' width='20' "
          "height='10'/><object gid='2' x='40' y='10'/></objectgroup>",
          "orientation='isometric'");
  EXPECT_EQ(Drawn(ReadText("a.tmx", absl::StrReplaceAll(map, {{"width='10'", "width='20'"}}))),
            "...#/..../.##.");
}

TEST(Tiled, FollowsTilesetsAndTemplatesInEitherFormat) {
  std::map<std::string, std::string> files = {
      {"maps/a.tmj", R"({"type": "map", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8,
          "tilesets": [{"firstgid": 1, "source": "..\\sets\\my set.tsx"},
                       {"firstgid": 9, "source": "../sets/old.json"}],
          "layers": [{"type": "tilelayer", "compression": "", "data": [2147483650, 1, 10, 0, 0, 0]},
                     {"type": "group", "layers": [{"type": "objectgroup", "objects": [
                        {"template": "../sets/rock.tj", "x": 8, "y": 16},
                        {"template": "../sets/rock.tj", "x": 16, "y": 16,
                         "properties": [{"name": "collides", "value": false}]}]}]}]})"},
      {"sets/my set.tsx",
       "<tileset><tile id='1'><properties><property name='Collides' type='bool' value='true'/>"
       "</properties></tile></tileset>"},
      {"sets/old.json", R"({"tileproperties": {"1": {"collides": true}}})"},
      {"sets/rock.tj", R"({"type": "template", "tileset": {"firstgid": 5, "source": "my set.tsx"},
                           "object": {"gid": 6, "width": 8, "height": 8}})"}};
  EXPECT_EQ(Drawn(ReadMap<GridData>(MemorySource("maps/a.tmj", files))), "#.#/.#.");
  files["sets/my set.tsx"] = "<tileset>\n<tile";
  EXPECT_THAT(Drawn(ReadMap<GridData>(MemorySource("maps/a.tmj", files))),
              HasSubstr("sets/my set.tsx: line 2: broken XML"));
  files.erase("sets/my set.tsx");
  EXPECT_THAT(Drawn(ReadMap<GridData>(MemorySource("maps/a.tmj", files))),
              HasSubstr("INVALID_ARGUMENT: maps/a.tmj: tileset: cannot read the tileset"));
}

TEST(Tiled, AnObjectHasOneClassButAllItsProperties) {
  const auto read = [](const std::string& own, const std::string& inherited) {
    const std::string set = "<tileset firstgid='1' source='set.tsx'/>";
    return Drawn(ReadMap<GridData>(MemorySource(
        "a.tmx",
        {{"a.tmx", "<map width='1' height='1' tilewidth='8' tileheight='8'>" + set +
                       InObjectLayer("<object template='a.tx' " + own + "/>") + "</map>"},
         {"a.tx", "<template>" + set + "<object width='8' height='8' " + inherited +
                      "</object></template>"},
         {"set.tsx",
          "<tileset objectalignment='topleft'><tile id='0' type='collision'/><tile id='1'>" +
              Flagged("collides") + "</tile></tileset>"}},
        R"({"tiled": {"classes": {"mud": 3}}})")));
  };
  EXPECT_EQ(read("", "type='collision'>"), "#");
  EXPECT_EQ(read("type='decor'", "type='collision'>"), ".");
  EXPECT_EQ(read("class='mud'", "type='collision'>"), "3");
  EXPECT_EQ(read("type='decor'", "type='mud'>"), ".");
  EXPECT_EQ(read("class='' type='collision'", "type='mud'>"), "#");
  EXPECT_EQ(read("type=''", "gid='1'>"), "#");
  EXPECT_EQ(read("type='decor'", "gid='1'>"), ".");
  EXPECT_EQ(read("", "gid='1' type='decor'>"), ".");
  EXPECT_EQ(read("type='decor'", "gid='2'>"), "#");
  EXPECT_EQ(read("type='decor'", ">" + Flagged("collides")), "#");
  EXPECT_EQ(read("width='0' height='0' gid='0'", "gid='2'>"), "#");
}

TEST(Tiled, ReadsPropertiesInEveryForm) {
  const auto read = [](const std::string& property, const std::string& tiled = "{}") {
    return Drawn(
        ReadTmx(InObjectLayer("<object type='collision' width='9' height='9'><properties>" +
                              property + "</properties></object>"),
                tiled));
  };
  EXPECT_EQ(read("<property name='collides' type='bool'/>"), "..../..../....");
  EXPECT_EQ(read("<property name='collides'>false\n</property>"), "..../..../....");
  EXPECT_EQ(read("<property name='body' type='class'>" + Flagged("hard") + "</property>",
                 R"({"collision_class": "", "collision_property": "Body.hard"})"),
            "#.../..../....");
}

TEST(Tiled, BadDataIsRefusedWithItsLine) {
  for (const auto& [rows, message] : std::vector<std::pair<std::string, std::string>>{
           {"0,0,\r\n0,x,\r\n0,0", "a.tmx: line 5: layer \"a\": \"x\" is not"},
           {"0,\n0,0,\n0,0", "line 4: layer \"a\": its data holds 5 tiles"},
           {"0,0,\n\n0,0,0,\n0,0", "line 6: layer \"a\": its data holds more than"},
           {"0,0,\n0,0", "line 5: layer \"a\": its data holds 4 tiles"},
       }) {
    const std::string map =
        "\xEF\xBB\xBF<map width='2' height='3' tilewidth='1' tileheight='1'>\r\n"
        "<layer name='a'>\r\n<data encoding='csv'>\r\n" +
        rows + "\n</data></layer></map>";
    EXPECT_THAT(Drawn(ReadText("a.tmx", map)), HasSubstr(message));
  }
  EXPECT_THAT(Drawn(ReadText("a.tmx", R"(<map infinite='1' tilewidth='1' tileheight='1'><layer>
      <data encoding='csv'><chunk width='1' height='1'>0</chunk>
      <chunk x='1' width='1' height='2'>0,
      1.5</chunk></data></layer></map>)")),
              HasSubstr("line 4: layer: \"1.5\""));
}

TEST(Tiled, AnInfiniteMapKeepsTiledsCoordinates) {
  const std::string map = Tmx(R"(<layer name='collision'><data encoding='csv'>
      <chunk x='-2' y='-1' width='2' height='1'>2,0</chunk>
      <chunk x='0' y='0' width='1' height='1'>2</chunk></data></layer>)" +
                                  InObjectLayer("<object gid='3' x='-10' y='10'/>"),
                              "infinite='1'");
  const auto grid = ReadText("a.tmx", map, R"({"cell_size": 10, "origin": {"x": 100}})");
  ASSERT_EQ(Drawn(grid), "#../.##");
  EXPECT_EQ(grid->frame->origin, (Point{80, -10}));
  EXPECT_THAT(Drawn(ReadText("a.tmx", absl::StrReplaceAll(map, {{"x='-2'", "x='-9000000'"}}))),
              HasSubstr("past the limit"));
}

TEST(Tiled, SettingsNameOtherWallsAndGiveCosts) {
  const std::string layers = TopRow("Ground", "4,5,6,4") + TopRow("Bridge", "0,0,0,1");
  EXPECT_EQ(Drawn(ReadTmx(layers, R"({"collision_layers": ["bridge"]})")), "...#/..../....");
  EXPECT_EQ(Drawn(ReadTmx(layers, R"({"collision_class": "mud"})")), "#..#/..../....");
  EXPECT_EQ(Drawn(ReadTmx(layers, R"({"collision_property": "toll"})")),
            "INVALID_ARGUMENT: a.tmx: tile 4: toll must be true or false, not \"5\"");
  EXPECT_EQ(Drawn(ReadTmx(layers, R"({"cost_property": "toll", "tile_shapes_block": true,
                                      "classes": {"mud": 3}, "layers": {"Bridge": 2}})")),
            "35#2/..../....");
  const auto grid = ReadText("a.tmx", Tmx(layers), R"({
      "terrain": {"~": {"blocked": true}}, "profiles": {"frog": {"terrain": {"~": {"cost": 2}}}},
      "tiled": {"classes": {"mud": "~"}, "layers": {"Bridge": "."}, "cost_property": "toll"}})");
  ASSERT_EQ(Drawn(grid), "#5../..../....");
  EXPECT_EQ(grid->profiles[1].terrain[grid->symbols[0]].cost, 2);
  EXPECT_EQ(grid->profiles[1].terrain[grid->symbols[1]].cost, 5);
}

TEST(Tiled, WarnsOfWhatItCannotHonour) {
  const auto grid = ReadTmx(TopRow("a", "3,6,7,0", "offsetx='3'") + InObjectLayer(R"(
      <object id='8' name='ledge' type='collision-line'><polyline points='0,0 20,0'/></object>
      <object id='9' type='collision' x='10' y='10' width='20'/>)"),
                            R"({"classes": {"lava": 9}})");
  EXPECT_EQ(Drawn(grid), "#.../..../....");
  for (const char* warning : {"cover no cell are ignored: object 9", "collision shapes are ignored",

                              "rounded to whole tiles: layer \"a\"", "the class \"lava\""}) {
    EXPECT_THAT(WarningsOf(grid), HasSubstr(warning));
  }
}

TEST(Tiled, CompressedDataMustHaveTheLayersSize) {
  for (const std::string compression : {"", "zlib", "zstd"}) {
    const auto read = [&](size_t tiles, size_t cut = 0) {
      std::string bytes(tiles * 4, '\0');
      bytes[4] = 2;
      std::string packed(bytes.size() + 100, '\0');
      uLongf size = packed.size();
      if (compression == "zstd") {
        size = ZSTD_compress(packed.data(), size, bytes.data(), bytes.size(), 1);
      } else {
        compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                 reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
      }
      packed = compression.empty() ? bytes : packed.substr(0, size);
      packed.resize(packed.size() - cut);
      return Drawn(ReadTmx(
          absl::StrCat("<layer name='collision'><data encoding='base64' compression='", compression,
                       "'>\r\n  ", absl::Base64Escape(packed), "\r\n </data></layer>")));
    };
    EXPECT_EQ(read(12), ".#../..../....");
    EXPECT_THAT(read(11), HasSubstr("holds 11 tiles and its size needs 12"));
    EXPECT_THAT(read(13), HasSubstr("more than the 12 tiles"));
    EXPECT_THAT(read(100'000), HasSubstr("more than the 12 tiles"));
    EXPECT_THAT(read(12, 3), HasSubstr("INVALID_ARGUMENT: a.tmx: layer \"collision\": its "));
  }
}

TEST(Tiled, RefusalsNameTheCause) {
  std::string groups;
  for (int i = 0; i < 100; ++i) groups = absl::StrCat("<group>", groups, "</group>");
  for (const auto& [grid, message] : std::vector<std::pair<absl::StatusOr<GridData>, std::string>>{
           {ReadTmx(TopRow("a", "1,2,-3,4")), "layer \"a\": \"-3\" is not the number of a tile"},
           {ReadTmx(TopRow("a", "1,2,3")), "holds 11 tiles"},
           {ReadTmx(TopRow("a", "1,2,3,4", "width='9000'")), "larger than the map"},
           {ReadTmx("<layer><data encoding='base64' compression='lz4'/></layer>"), "\"lz4\""},
           {ReadTmx(groups), "nested too deeply"},
           {ReadTmx(InObjectLayer("<object id='3' gid='3' x='nan'/>")), "object 3: x must be"},
           {ReadTmx("", R"({"collision_layers": ["Wals"]})"), "the map has no layer \"Wals\""},
           {ReadTmx("", R"({"classes": {"mud": "m"}})"), "tiled.classes.mud: this symbol is not"},
           {ReadTmx("", R"({"layer": "a"})"), "tiled: unknown key \"layer\""},
           {ReadText("a.tmx", Tmx("", "orientation='radial'")), "\"radial\""},
           {ReadText("a.tmx", "<map width='9000' height='9000' tilewidth='1' tileheight='1'/>"),
            "past the limit"},
           {ReadText("a.tmx", "<tileset/>"), "a.tmx: tileset: this is not a Tiled map"},
           {ReadText("a.tmx", ""), "a.tmx: line 1: broken XML"},
           {ReadText("a.json", R"({"type": "tileset"})"), "a.json: this is not a Tiled map"},
       }) {
    EXPECT_THAT(Drawn(grid), AllOf(HasSubstr("INVALID_ARGUMENT"), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace jerboa
