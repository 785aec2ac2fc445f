#include <algorithm>

#include "tests/maps/formats/grid_text.h"

// Maps that real games and other readers publish.

namespace jerboa {
namespace {

absl::StatusOr<GridData> TiledSample(const std::string& file, const std::string& settings = "") {
  return ReadMap<GridData>(DiskSource(TestData() / "tiled" / file, settings));
}

std::string NotesOf(const absl::StatusOr<GridData>& grid) {
  return grid.ok() ? absl::StrJoin(grid->report.notes, "\n") : grid.status().ToString();
}

TEST(TiledSamples, GamesNeedNoSettings) {
  SKIP_WITHOUT_TEST_DATA();
  const auto desert = TiledSample("themanaworld/maps/001-1.tmx");
  EXPECT_THAT(NotesOf(desert), HasSubstr("140x140 cells, 14864 blocked"));
  EXPECT_EQ(std::ranges::count(Drawn(desert), '#'), 14864);
  EXPECT_THAT(WarningsOf(desert), testing::StartsWith("objects that look like warps are not read"));
  EXPECT_THAT(NotesOf(TiledSample("themanaworld/maps/029-4.tmx")), HasSubstr(", 8869 blocked"));
  EXPECT_EQ(WarningsOf(TiledSample("workadventure/office.tmj")), "");
  EXPECT_THAT(NotesOf(TiledSample("workadventure/office.tmj")),
              HasSubstr("31x21 cells, 285 blocked"));
  EXPECT_THAT(NotesOf(TiledSample("tuxemon/maps/route1.tmx")),
              AllOf(HasSubstr("59x42 cells, 1212 blocked"), HasSubstr("34 objects block")));
}

TEST(TiledSamples, EveryEncodingGivesTheSameLayer) {
  SKIP_WITHOUT_TEST_DATA();
  const std::string settings = R"({"tiled": {"collision_layers": ["Tile Layer 1"]}})";
  const std::string csv = Drawn(TiledSample("rs-tiled/tiled_csv.tmx", settings));
  EXPECT_EQ(std::ranges::count(csv, '#'), 161);
  for (const std::string name :
       {"base64", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"}) {
    EXPECT_EQ(Drawn(TiledSample("rs-tiled/tiled_" + name + ".tmx", settings)), csv) << name;
  }
  EXPECT_THAT(NotesOf(TiledSample("rs-tiled/tiled_xml.tmx", settings)), HasSubstr(", 70 blocked"));
}

TEST(TiledSamples, InfiniteMapsSpanTheirChunks) {
  SKIP_WITHOUT_TEST_DATA();
  EXPECT_THAT(NotesOf(TiledSample("rs-tiled/tiled_base64_zlib_infinite.tmx")),
              AllOf(HasSubstr("64x64 cells"), HasSubstr("tile -32,0")));
  const std::string settings = R"({"tiled": {"collision_layers": ["Tile Layer 1"]}})";
  const auto json = TiledSample("tileson/infinite.json", settings);
  EXPECT_THAT(NotesOf(json),
              AllOf(HasSubstr("32x32 cells, 148 blocked"), HasSubstr("tile -16,-16")));
  EXPECT_THAT(NotesOf(TiledSample("tileson/infinite.tmx", settings)), HasSubstr(", 147 blocked"));
}

TEST(TiledSamples, WhatCannotBeHonouredIsNamed) {
  SKIP_WITHOUT_TEST_DATA();
  const std::string examples = "mapeditor-tiled/examples/";
  for (const std::string& file : std::vector<std::string>{
           examples + "desert.tmx", examples + "hexagonal-mini.tmx",
           examples + "isometric_staggered_grass_and_water.tmx",
           examples + "isometric_grass_and_water.tmx", examples + "orthogonal-outside.tmx",
           "mapeditor-tiled/tests/data/mapobject.tmx", "rs-tiled/tiled_flipped.tmx",
           "rs-tiled/tiled_group_layers.tmx", "rs-tiled/tiled_object_template.tmx",
           "tileson/ultimate_test_base64.json", "tileson/project-v1.10/maps/map1.json"}) {
    EXPECT_THAT(WarningsOf(TiledSample(file)), HasSubstr("no collision data")) << file;
  }
}

}  // namespace
}  // namespace jerboa
