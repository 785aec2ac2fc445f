#include "tests/maps/formats/tiled_text.h"

// What is left out is named, even on a map that has other walls.

namespace jerboa {
namespace {

std::string BesideAWall(const std::string& layers, const std::string& tiled = "{}") {
  return WarningsOf(ReadTmx(TopRow("collision", "2,0,0,0") + layers, tiled));
}

TEST(TiledWarning, NamesALayerThatLooksMeantToBlock) {
  const std::string box = "<object x='10' width='20' height='10'/>";
  for (const auto& [layers, name] : std::vector<std::pair<std::string, std::string>>{
           {TopRow("cave-collisions", "0,2,0,0"), "layer \"cave-collisions\""},
           {TopRow("StoneWalls 2", "2,2,2,0"), "layer \"StoneWalls 2\""},
           {"<group name='Colliders'>" + TopRow("a", "0,2,0,0") + "</group>",
            "group \"Colliders\""},
           {"<objectgroup name='Obstacles'>" + box + "</objectgroup>", "layer \"Obstacles\""}}) {
    EXPECT_THAT(BesideAWall(layers), AllOf(HasSubstr("not used"), HasSubstr(name)));
    EXPECT_EQ(BesideAWall(layers, R"({"collision_layers": ["collision"]})"), "");
  }
}

TEST(TiledWarning, SparesALayerThatIsAccountedFor) {
  for (const std::string& layer :
       {TopRow("Walls", "2,0,0,0"), TopRow("cave-collisions", "0,0,0,0"),
        TopRow("cave-collisions", "0,3,0,0"), TopRow("Wallpaper", "2,2,2,2"),
        TopRow("no collision", "2,2,2,2")}) {
    EXPECT_EQ(BesideAWall(layer), "") << layer;
  }
  EXPECT_EQ(BesideAWall(TopRow("Walls", "2,2,2,2"), R"({"layers": {"Walls": 2}})"), "");
}

TEST(TiledWarning, NamesAClassOrAPropertyThatLooksMeantToBlock) {
  for (const auto& [object, name] : std::vector<std::pair<std::string, std::string>>{
           {"type='tree_collision'>", "class \"tree_collision\""},
           {"type='Wall'>", "class \"wall\""},
           {">" + Flagged("collidable"), "property \"collidable\""},
           {">" + Flagged("walkable", "false"), "property \"walkable\""},
           {"><properties><property name='body'>" + Flagged("collides") +
                "</property></properties>",
            "property \"body.collides\""}}) {
    EXPECT_THAT(
        BesideAWall(InObjectLayer("<object x='10' width='9' height='9' " + object + "</object>")),
        HasSubstr(name));
  }
  EXPECT_EQ(BesideAWall(InObjectLayer("<object>" + Flagged("collidable", "false") + "</object>")),
            "");
}

TEST(TiledWarning, CountsTheFirstTilesThatWereSkipped) {
  const std::string layer = TopRow("Collision 2", "0,1,20,2");
  EXPECT_THAT(BesideAWall(layer), HasSubstr("layer \"Collision 2\": 2 first tiles were skipped"));
  EXPECT_EQ(BesideAWall(layer, R"({"first_tile_blocks": false})"), "");
}

TEST(TiledWarning, SparesAStrayEraserOfACollisionTileset) {
  const auto read = [](const std::string& set, int erasers) {
    std::string gids;
    for (int i = 0; i < 150; ++i) gids += i < erasers ? "1," : "2,";
    return WarningsOf(ReadText(
        "a.tmx",
        absl::StrCat(
            "<map width='150' height='1' tilewidth='1' tileheight='1'><tileset firstgid='1' name='",
            set, "'/><layer name='collision'><data encoding='csv'>", gids,
            "</data></layer></map>")));
  };
  EXPECT_EQ(read("collision", 1), "");
  EXPECT_THAT(read("collision", 9), HasSubstr("9 first tiles"));
  EXPECT_THAT(read("ground", 1), HasSubstr("1 first tile was"));
}

TEST(TiledWarning, NamesMarksThatTilesDoNotInherit) {
  const std::string mark = R"("properties": [{"name": "collides", "value": true}])";
  for (const auto& [set, warning] : std::vector<std::pair<std::string, std::string>>{
           {mark, "or terrain: tileset \"s\""},
           {R"("wangsets": [{"colors": [{)" + mark + "}]}]", "or terrain: tileset \"s\""},
           {R"("tiles": [{"id": 0, "animation": [{"tileid": 1}]}, {"id": 1, )" + mark + "}]",
            "an animation of tileset \"s\""}}) {
    const std::string map = R"({"type": "map", "width": 1, "height": 1, "tilewidth": 8,
        "tileheight": 8, "layers": [{"type": "tilelayer", "data": [1]}],
        "tilesets": [{"firstgid": 1, "name": "s", )" +
                            set + "}]}";
    EXPECT_THAT(WarningsOf(ReadText("a.tmj", map)), HasSubstr(warning));
  }
}

TEST(TiledWarning, NamesImagesAndParallaxOnlyWhereTheyWouldBlock) {
  EXPECT_EQ(BesideAWall("<imagelayer name='collision mask'/>"),
            "image layers are not read: layer \"collision mask\"");
  EXPECT_EQ(BesideAWall("<group parallaxx='0.5'>" + TopRow("far", "3,0,0,0") + "</group>"),
            "parallax is ignored: layer \"far\"");
  EXPECT_EQ(BesideAWall("<imagelayer name='sky'/>" + TopRow("far", "2,2,2,2", "parallaxx='0.5'")),
            "");
}

}  // namespace
}  // namespace jerboa
