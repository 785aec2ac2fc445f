#include "maps/formats/import/import.h"

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "solvers/load/load_world.h"
#include "solvers/world/route/atlas.h"
#include "tests/files.h"
#include "tests/maps/import/game_files.h"

namespace jerboa {
namespace {

using testing::AllOf;
using testing::HasSubstr;

absl::StatusOr<Import> ImportFrom(std::string_view game, const GameFiles& files) {
  GameFiles in_folder;
  for (const auto& [path, bytes] : files) in_folder["game/" + path] = bytes;
  return std::ranges::find(Games(), game, &Game::name)->import(MemorySource("game", in_folder));
}

class Imported {
 public:
  Imported(std::string_view game, const GameFiles& files)
      : import_(ImportFrom(game, files).value()) {
    for (const ImportedMap& map : import_.maps) {
      const std::string file = map.name + map.extension;
      maps_.push_back(
          {map.name, ReadWorld(MemorySource(file, {{file, map.cells}}, map.settings)).value()});
      EXPECT_THAT(maps_.back().world->info().report.warnings, testing::IsEmpty());
    }
  }

  std::string Said() const {
    return absl::StrJoin(import_.read, "\n") + "\n" + absl::StrJoin(import_.left, "\n");
  }
  const World& world(size_t map = 0) const { return *maps_[map].world; }
  void Patch(const jerboa::Patch& patch) { maps_[0].world = world().Change({}, {patch}).value(); }

  // -1 if there is no route. The maps are the first by default.
  double Cost(Point from, Point to, RouteQuery query = {}, const std::string& from_map = "",
              const std::string& to_map = "") {
    query.start = {"", "", from.x, from.y, from.z, from_map.empty() ? maps_[0].name : from_map};
    query.goal = {"", "", to.x, to.y, to.z, to_map.empty() ? query.start.map : to_map};
    const Route route = Atlas(maps_).FindRoute(query, {}, workspace).value();
    return route.outcome == Outcome::kFound ? route.cost : -1;
  }

  Workspace workspace;

 private:
  Import import_;
  std::vector<Atlas::Named> maps_;
};

void ExpectRagnarok(const GameFiles& files) {
  Imported game("ragnarok", files);
  EXPECT_DOUBLE_EQ(game.Cost({0, 0}, {2, 0}, {}, "town", "1@cave"), 8.4);
  EXPECT_DOUBLE_EQ(game.Cost({0, 0}, {1, 1}, {}, "1@cave", "town"), 4.4);
  EXPECT_EQ(game.Cost({0, 0}, {2, 0}, {.profile = "monster"}, "town", "1@cave"), -1);
  EXPECT_EQ(game.Cost({0, 0}, {0, 3}, {}, "town"), -1) << "the last row is wall";
  EXPECT_TRUE(game.world(1).Raycast({{2, 0}, {4, 0}, RayMode::kSight}, game.workspace)->clear);
  EXPECT_FALSE(game.world(1).Raycast({{2, 0}, {4, 0}, RayMode::kWalk}, game.workspace)->clear);
  EXPECT_FALSE(game.world(1).CheckPath({{{1, 2}, {0, 2}, {0, 1}}}, game.workspace)->valid)
      << "nobody walks over the pit";
  EXPECT_THAT(
      game.Said(),
      AllOf(HasSubstr("2 maps, with 47 cells of which 27 are free"), HasSubstr("4 plain warps"),
            HasSubstr("1 scripted warps, which paths walk over: \"airship\" on town"),
            HasSubstr("not there: \"lost\""), HasSubstr("no route takes: \"pit\""),
            HasSubstr("30 monsters on 1 maps")));
}

TEST(Ragnarok, HerculesHasItsMapsAndWarps) { ExpectRagnarok(RagnarokFiles()); }

TEST(Ragnarok, ScriptsMayBeSavedOnWindows) {
  GameFiles files = RagnarokFiles();
  for (auto& [path, bytes] : files) {
    if (path.starts_with("npc/"))
      bytes = "\xEF\xBB\xBF" + absl::StrReplaceAll(bytes, {{"\n", "\r\n"}});
  }
  ExpectRagnarok(files);
}

TEST(Ragnarok, RAthenaTakesEachMapFromTheFirstCacheThatHasIt) {
  ExpectRagnarok({{"db/import/map_cache.dat", MapCacheDat({})},
                  {"db/re/map_cache.dat",
                   MapCacheDat({{"town", {"...5....", "...3....", "........", "........"}}})},
                  {"db/map_cache.dat",
                   MapCacheDat({{"town", {"1"}}, {"1@cave", {".....", ".1...", "....."}}})},
                  {"npc/re/scripts_main.conf", "import: npc/more.conf\n//npc: npc/off.txt\n"},
                  {"npc/more.conf", "npc: npc/warps.txt\n"},
                  {"npc/warps.txt", absl::StrReplaceAll(RagnarokFiles()["npc/warps.txt"],
                                                        {{"warp\tback", "warp2\tback"}})}});
}

TEST(Ragnarok, AMapsNameCannotLeaveTheFolder) {
  const GameFiles files = {{"db/map_cache.dat", MapCacheDat({{"../up", {".."}}})},
                           {"npc/scripts_main.conf", ""}};
  EXPECT_THAT(ImportFrom("ragnarok", files).status().ToString(),
              HasSubstr("cannot be the name of a map"));
}

TEST(RuneScape, WallsStandBetweenCellsAndDoorsAreLinks) {
  Imported game("runescape", RuneScapeFiles());
  EXPECT_EQ(game.Cost({3200, 3200}, {3202, 3202}), 2);
  EXPECT_EQ(game.Cost({3202, 3202}, {3203, 3202}), 5);
  EXPECT_EQ(game.Cost({3202, 3202}, {3203, 3202}, {.profile = "monster"}), -1);
  EXPECT_EQ(game.Cost({3205, 3202}, {3200, 3202}), 5) << "a ring leads to each stop of its table";
  EXPECT_EQ(game.Cost({3205, 3202}, {3201, 3200, 1}), -1);
  EXPECT_EQ(game.Cost({3205, 3202}, {3201, 3200, 1}, {.has = {"Quests:Fairytale"}}), 7);
  EXPECT_THAT(game.Said(), AllOf(HasSubstr("20 open cells and 3 walls"),
                                 HasSubstr("6 rows of transports, 2 with conditions"),
                                 HasSubstr("1 teleports from anywhere: spells:2")));
}

TEST(RuneScape, ABlockedOriginIsEnteredByAStraightStep) {
  Imported game("runescape", RuneScapeFiles());
  EXPECT_EQ(game.Cost({3200, 3201}, {3200, 3200, 1},
                      {.has = {"Skills:5 Agility", "Items:ROPE=1", "Items:COINS=3"}}),
            6);
  EXPECT_EQ(game.Cost({3200, 3201}, {3200, 3200, 1}, {.has = {"Skills:5 Agility", "Items:ROPE=1"}}),
            -1);
}

TEST(RuneScape, ColumnsAreKnownInAnyCaseAndOrderAndOthersAreNamed) {
  GameFiles files = RuneScapeFiles();
  files["src/main/resources/transports/rings.tsv"] =
      "QUESTS\tduration\t# origin\tdestination\tSkils\n"
      "Fairytale\t7\t3205 3202 0\t3201 3200 1\t5 Magic\n";
  Imported game("runescape", files);
  EXPECT_EQ(game.Cost({3205, 3202}, {3201, 3200, 1}), -1);
  EXPECT_EQ(game.Cost({3205, 3202}, {3201, 3200, 1}, {.has = {"Quests:Fairytale"}}), 7);
  EXPECT_THAT(game.Said(), HasSubstr("the columns \"Skils\""));
}

TEST(RuneScape, ABadRowIsNamed) {
  GameFiles files = RuneScapeFiles();
  files["src/main/resources/transports/rings.tsv"] += "3200 32";
  EXPECT_THAT(ImportFrom("runescape", files).status().ToString(),
              HasSubstr("rings.tsv: line 5: \"3200 32\" is no Origin"));
}

TEST(Tibia, CornersAreCutAndADoorOpensInAnInstance) {
  Imported game("tibia", TibiaFiles());
  const Point start{32'000, 32'000, 7};
  EXPECT_EQ(game.Cost(start, {32'002, 32'001, 7}), 3.5);
  EXPECT_EQ(game.Cost(start, {32'000, 32'002, 7}), 2);
  EXPECT_EQ(game.Cost(start, {32'000, 32'002, 7}, {.profile = "monster"}), -1);
  EXPECT_EQ(game.Cost({32'002, 32'001, 7}, {32'004, 32'001, 7}), 4.5);
  game.Patch({.id = "door", .min = Point{32'003, 32'001, 7}, .terrain = "."});
  EXPECT_EQ(game.Cost({32'002, 32'001, 7}, {32'004, 32'001, 7}), 2);
  EXPECT_THAT(game.Said(), HasSubstr("isle: 21 tiles of which 17 are walkable, with 2 floor "
                                     "changes, 1 teleports and 1 doors"));
}

TEST(Tibia, StairsAndTeleportsAreForced) {
  Imported game("tibia", TibiaFiles());
  const Point foot{32'004, 32'001, 7};
  const Point top{32'006, 32'001, 6};
  EXPECT_EQ(game.Cost(foot, top), 1);
  EXPECT_EQ(game.Cost(top, foot), 1);
  EXPECT_EQ(game.Cost(foot, {32'000, 32'000, 7}), 2);
  EXPECT_EQ(game.Cost({32'005, 32'000, 7}, {32'005, 32'002, 7}, {.profile = "monster"}), 4);
}

TEST(Import, LandSandBoatsZonesAreInTheGamesAxes) {
  Imported game("landsandboat", LandSandBoatFiles());
  EXPECT_NEAR(game.Cost({0.5, 0, -0.5}, {2.5, 0, -0.5}, {}, "Ring"), 1 + std::sqrt(2), 1e-6);
  EXPECT_EQ(game.Cost({0.5, 0, 1.5}, {2.5, 0, 1.5}), -1);
  EXPECT_THAT(game.Said(), HasSubstr("1 zones, with 5 polygons"));
}

TEST(Import, EveryCoresMmapsGiveTheSameMap) {
  for (const Core core : {Core::kOldTrinity, Core::kTrinity, Core::kNewTrinity, Core::kAzeroth}) {
    GameFiles files = TrinityFiles(core);
    files["mmaps/5303232.mmtile"] = "";
    Imported game("trinity", files);
    EXPECT_NEAR(game.Cost({0.5, 0.5, 0}, {0.5, 3.5, 0}, {}, "1"), 3, 1e-6);
    std::string terrains;
    const MapView view = game.world().View({}).value();
    for (const Figure& figure : view.floors[0].figures) terrains += figure.name + " ";
    EXPECT_EQ(terrains, "ground water magma ground ");
    EXPECT_THAT(game.Said(),
                AllOf(HasSubstr("2 tiles and 4 polygons"), HasSubstr("1 tiles of no map")));
  }
}

TEST(Import, AWrongFolderIsNamed) {
  for (const Game& game : Games()) {
    const absl::Status status =
        ImportFrom(game.name, FilesOfGame(game.name == "tibia" ? "ragnarok" : "tibia")).status();
    EXPECT_THAT(status.ToString(), HasSubstr("NOT_FOUND: game: not a folder of")) << game.name;
  }
}

TEST(Import, AFileThatIsCutAnywhereIsNamed) {
  for (const Game& game : Games()) {
    const GameFiles whole = FilesOfGame(std::string(game.name));
    for (const auto& [path, bytes] : whole) {
      // A list of lines marks no end.
      if (path.starts_with("npc/") || path.ends_with(".tsv")) continue;
      for (size_t size = 0; size < bytes.size(); ++size) {
        GameFiles files = whole;
        files[path].resize(size);
        ASSERT_THAT(ImportFrom(game.name, files).status().ToString(), HasSubstr(path)) << size;
      }
    }
  }
}

}  // namespace
}  // namespace jerboa
