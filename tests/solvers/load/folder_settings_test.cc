#include <gmock/gmock.h>

#include "solvers/load/load_world.h"
#include "solvers/world/make_world.h"
#include "tests/files.h"

namespace jerboa {
namespace {

class FolderDefaults : public testing::Test {
 protected:
  FolderDefaults() { Write("a/b/field.map", kField); }

  void Write(const std::string& name, const std::string& text) {
    WriteWhole(root_.path() / name, text);
  }

  absl::StatusOr<LoadedWorld> Load(const std::string& name = "a/b/field.map") const {
    return LoadWorld(root_.path() / name, {.confine_to = root_.path()});
  }

  // Of one diagonal step onto mud.
  double Cost(const std::string& profile = "", const std::string& name = "a/b/field.map") const {
    return Ask(*Load(name).value().world, {.goal = {1, 1}, .profile = profile});
  }

  static double Ask(const World& world, const PathQuery& query) {
    Workspace workspace;
    Path path;
    EXPECT_EQ(world.FindPath(query, workspace, path), absl::OkStatus());
    return path.cost;
  }

  static constexpr char kField[] = "type octile\nheight 2\nwidth 2\nmap\n..\n.S\n";
  TempFolder root_;
};

TEST_F(FolderDefaults, NearerFilesWinKeyByKeyAndAMapsOwnOverAll) {
  Write("_folder.settings.json", R"({"grid": {"diagonal_cost": 1, "terrain": {"S": {"cost": 2}},
      "profiles": {"imp": {"diagonal_cost": 1.25}}, "tiled": {"collision_layers": ["Walls"]}},
      "navmesh": {"radius": 1}})");
  EXPECT_EQ(Cost(), 2);
  Write(
      "a/_folder.settings.json",
      "\xEF\xBB\xBF// Mud.\r\n"
      R"({"grid": {"profiles": {"imp": {"terrain": {"S": {"cost": 0.5}}}}, "diagonal_cost": 1.25}})");
  EXPECT_EQ(Cost(), 2.5);
  EXPECT_EQ(Cost("imp"), 0.625);
  Write("a/b/field.settings.json", R"({"diagonal_cost": 1.125, "terrain": null})");
  EXPECT_EQ(Cost(), 2.25);
  EXPECT_EQ(Cost("imp"), 0.625);
}

TEST_F(FolderDefaults, ArePartOfTheVersionWhereTheyBearOnTheMap) {
  const std::string bare = Load().value().version;
  for (const char* text : {"", "{}", R"({"venue": {"lift_cost": 3}})"}) {
    Write("a/_folder.settings.json", text);
    EXPECT_EQ(Load().value().version, bare);
  }
  Write("a/_folder.settings.json", R"({"grid": {"moves": 4}})");
  const std::string version = Load().value().version;
  EXPECT_NE(version, bare);
  EXPECT_EQ(LoadWorld(root_.path() / "a/b/../b/field.map").value().version, version);
  EXPECT_EQ(LoadWorld(root_.path() / "a/b/field.map", {.confine_to = root_.path() / "a/b/"})
                .value()
                .version,
            bare);
}

TEST_F(FolderDefaults, AnErrorNamesTheFileThatHasIt) {
  const auto error = [&](const std::string& folder, const std::string& own) {
    Write("a/_folder.settings.json", folder);
    Write("a/b/field.settings.json", own);
    return Load().status().ToString();
  };
  using testing::HasSubstr;
  const std::string sound = R"({"terrain": {".": {"opaque": true}}})";
  EXPECT_THAT(error(R"({"moves": 4})", sound),
              HasSubstr("a/_folder.settings.json: unknown key \"moves\""));
  EXPECT_THAT(error(R"({"grid": 4})", sound), HasSubstr("a/_folder.settings.json: grid: must be"));
  EXPECT_THAT(error(R"({"grid": {)", sound), HasSubstr("a/_folder.settings.json: parse error"));
  EXPECT_THAT(error(R"({"grid": {"mves": 4}})", sound),
              HasSubstr("_folder.settings.json: grid: unknown key"));
  EXPECT_THAT(error(R"({"grid": {"terrain": {".": {"cost": -1}}}})", sound),
              HasSubstr("a/_folder.settings.json: grid.terrain...cost: -1"));
  for (const char* own : {R"({"moves": 5})", R"({"mves": 4})", "[]", "{"})
    EXPECT_THAT(error(R"({"grid": {"moves": 4}})", own), HasSubstr("field.settings.json: "));
}

TEST_F(FolderDefaults, AMapCalledFolderKeepsItsOwnSettings) {
  Write("a/_folder.map", kField);
  Write("a/_folder.settings.json", R"({"diagonal_cost": 1})");
  EXPECT_EQ(Cost("", "a/_folder.map"), 1);
  EXPECT_GT(Cost(), 1.4);
}

TEST_F(FolderDefaults, YieldToTheSettingsThatAMeshWasBakedWith) {
  MapSource source{.file = "floor.obj",
                   .settings = R"({"radius": 1, "terrain": {"ground": {"cost": 2}}})"};
  source.read = [](const std::string&) {
    return "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n";
  };
  MapReport report;
  Write("floor.navmesh", navmesh::BakeMeshFile(source, report).value());
  Write("_folder.settings.json", R"({"navmesh": {"terrain": {"ground": {"cost": 5}},
                                                  "profiles": {"imp": {"terrain": {"ground": {"cost": 3}}}}}})");
  const auto world = Load("floor.navmesh").value().world;
  EXPECT_NEAR(Ask(*world, {.start = {5, 0, 5}, .goal = {15, 0, 5}}), 20, 0.01);
  EXPECT_NEAR(Ask(*world, {.start = {5, 0, 5}, .goal = {15, 0, 5}, .profile = "imp"}), 30, 0.01);
}

}  // namespace
}  // namespace jerboa
