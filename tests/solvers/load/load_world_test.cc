#include "solvers/load/load_world.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "maps/formats/formats.h"
#include "tests/files.h"

namespace jerboa {
namespace {

using testing::HasSubstr;

constexpr char kSmallMap[] = "type octile\nheight 1\nwidth 2\nmap\n..\n";

TEST(MapFiles, TheLongestExtensionNamesAMap) {
  EXPECT_EQ(MapStem("a/b.graph.json"), "a/b");
  EXPECT_EQ(MapStem("b.v2.TMX"), "b.v2");
  EXPECT_EQ(MapStem("mall/"), "mall");
  EXPECT_EQ(MapExtension("b.settings.json"), "");
  EXPECT_EQ(MapExtension("b.map.scen"), "");
}

TEST(MapFiles, AFolderOfAssetsIsNoVenue) {
  const TempFolder folder;
  WriteWhole(folder.path() / "manifest.json", "{}");
  WriteWhole(folder.path() / "geometry/rock.obj", "");
  EXPECT_FALSE(IsVenueFolder(folder.path()));
  WriteWhole(folder.path() / "floors.geojson", "{}");
  EXPECT_TRUE(IsVenueFolder(folder.path()));
}

TEST(LoadWorld, AnErrorInTheSettingsNamesTheirFile) {
  const TempFolder folder;
  WriteWhole(folder.path() / "a.map", kSmallMap);
  WriteWhole(folder.path() / "a.settings.json", R"({"cel": 1})");
  EXPECT_THAT(LoadWorld(folder.path() / "a.map").status().ToString(),
              testing::HasSubstr("/a.settings.json: unknown key \"cel\""));
}

TEST(LoadWorld, TheVersionFollowsContentAndSettingsButNotPlace) {
  const TempFolder folder;
  const auto version = [&](const std::string& name, const std::string& map, const char* settings) {
    WriteWhole(folder.path() / (name + ".map"), map);
    if (settings != nullptr) WriteWhole(folder.path() / (name + ".settings.json"), settings);
    return LoadWorld(folder.path() / (name + ".map")).value().version;
  };
  const std::string plain = version("a", kSmallMap, nullptr);
  EXPECT_EQ(version("far/b", kSmallMap, nullptr), plain);
  EXPECT_EQ(LoadWorld("nowhere.map", {.content = kSmallMap})->version, plain);
  EXPECT_NE(version("c", "type octile\nheight 1\nwidth 2\nmap\n.@\n", nullptr), plain);
  const std::string scaled = version("d", kSmallMap, R"({"cell_size":2})");
  EXPECT_NE(scaled, plain);
  EXPECT_EQ(LoadWorld(folder.path() / "a.map", {.settings = R"({"cell_size":2})"})->version,
            scaled);
}

TEST(LoadWorld, ErrorsNameTheFileAndTheCause) {
  const TempFolder folder;
  const auto error = [&](const char* file, const LoadOptions& options = {}) {
    return LoadWorld(folder.path() / file, options).status().ToString();
  };
  for (const char* file : {"a.map", "a.txt"}) WriteWhole(folder.path() / file, kSmallMap);
  EXPECT_THAT(error("b.map"), HasSubstr("b.map: No such file"));
  EXPECT_THAT(error("a.txt"), HasSubstr("must end in .map"));
  EXPECT_THAT(error("a.map", {.limits = {.max_file_bytes = 9}}), HasSubstr("the limit of 9"));
  std::filesystem::create_symlink("gone", folder.path() / "a.settings.json");
  EXPECT_THAT(error("a.map"), HasSubstr("a.settings.json"));
}

TEST(LoadGrid, TakesAGridAndNoOtherKind) {
  EXPECT_EQ(LoadGrid("demo/keep.map").value().version, LoadWorld("demo/keep.map").value().version);
  EXPECT_EQ(LoadGrid("demo/castle.obj").status(),
            absl::InvalidArgumentError("demo/castle.obj: not the kind of map that is wanted here"));
}

TEST(GridFromRows, MakesAWorldOrSaysWhyNot) {
  Workspace workspace;
  Path path;
  const auto world = GridFromRows({".9.", "###"}, R"({"terrain":{"9":{"cost":9}}})");
  ASSERT_TRUE(world.value()->FindPath({.goal = {2, 0}}, workspace, path).ok());
  EXPECT_EQ(path.cost, 10);
  EXPECT_THAT(GridFromRows({"..", "."}).status().ToString(), HasSubstr("row 1 has 1 symbols"));
  EXPECT_FALSE(GridFromRows({}).ok());
}

TEST(LoadWorld, TheDemoHasAMapOfEachKind) {
  std::set<MapKind> kinds;
  for (const auto& entry : std::filesystem::directory_iterator("demo")) {
    if (MapExtension(entry.path().native()).empty() && !IsVenueFolder(entry.path())) continue;
    const auto map = LoadWorld(entry.path());
    ASSERT_TRUE(map.ok()) << map.status();
    kinds.insert(map->world->info().kind);
  }
  EXPECT_EQ(kinds.size(), 4);
}

}  // namespace
}  // namespace jerboa
