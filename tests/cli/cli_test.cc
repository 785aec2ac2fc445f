#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/convert/json.h"
#include "tests/maps/import/game_files.h"
#include "tests/service/real_server.h"

namespace jerboa {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

struct Ran {
  int code = 0;
  std::string out;
  std::string err;
};

Ran Jerboa(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), JerboaProgram());
  Process process(std::move(arguments));
  const int code = process.Wait();
  return {code, process.output(), process.errors()};
}

class Cli : public testing::Test {
 protected:
  std::string File(const std::string& name, const std::string& content) const {
    WriteWhole(folder_.path() / name, content);
    return folder_.path() / name;
  }

  // What `path` prints on the ring.
  std::string PathOnRing(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"path", ring_});
    const Ran ran = Jerboa(arguments);
    EXPECT_EQ(ran.code, 0) << ran.err;
    return ran.out;
  }

  TempFolder folder_;
  const std::string ring_ = File("ring.map", MapFile("S...G/.###./....."));
};

TEST_F(Cli, AGameIsImportedAndRoutedAndAFailureLeavesTheMapsAsTheyWere) {
  for (const auto& [path, bytes] : RagnarokFiles()) File("game/" + path, bytes);
  const std::string maps = folder_.path() / "maps";
  const std::vector<std::string> import = {"maps", "import", "ragnarok", folder_.path() / "game",
                                           "-o",   maps};
  const Ran first = Jerboa(import);
  EXPECT_THAT(first.out, AllOf(HasSubstr("2 of them new"), HasSubstr("left: 1 scripted warps")));
  EXPECT_THAT(first.err, HasSubstr("100%"));
  EXPECT_THAT(Jerboa(import).out, HasSubstr("0 of them new"));
  const std::string png = folder_.path() / "route.png";
  const std::vector<std::string> route = {"route", maps, "town:0,0", "1@cave:2,0", "--png", png};
  EXPECT_THAT(Jerboa(route).out,
              AllOf(StartsWith("found, 8.4 long, cost 8.4\ntown: "), HasSubstr("take warp gate")));
  EXPECT_THAT(ReadWhole(png), StartsWith("\x89PNG"));

  File("game/maps/re/1@cave.mcache", Mcache({"11", "11"}));
  File("game/maps/re/town.mcache", "\x01");
  const Ran failed = Jerboa(import);
  EXPECT_EQ(failed.code, 1);
  EXPECT_THAT(failed.err, HasSubstr("town.mcache: the file is damaged or cut short"));
  EXPECT_THAT(Jerboa(route).out, StartsWith("found"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(maps), {}), 4);
}

TEST_F(Cli, AnImportDoesNotShadowAMapOfAnotherFormat) {
  for (const auto& [path, bytes] : TibiaFiles()) File("game/" + path, bytes);
  File("maps/isle.map", MapFile(".."));
  const Ran ran =
      Jerboa({"maps", "import", "tibia", folder_.path() / "game", "-o", folder_.path() / "maps"});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.err, HasSubstr("isle.map has the name of a map that would be imported"));
}

TEST_F(Cli, RoutesAcrossTheDemoWorldAreFoundAndTimed) {
  std::vector<std::string> route = {"route", "demo", "world/town:3,12", "world/tower:7,2,2"};
  EXPECT_EQ(Jerboa(route).out, "unreachable\n");
  route.insert(route.end(), {"--has", "tower-key"});
  EXPECT_THAT(Jerboa(route).out, HasSubstr("world/tower, floor 2: "));
  route.insert(route.end(), {"--shut", "world/tower:stairs"});
  EXPECT_EQ(Jerboa(route).out, "unreachable\n");
  EXPECT_THAT(Jerboa({"route", "demo", "moon:1,1", "keep:1,1"}).err, HasSubstr("moon:1,1"));
  EXPECT_THAT(Jerboa({"route", "demo", "keep:1,1", "world/tower:1,1"}).err, HasSubstr("X,Y,Z"));
  EXPECT_THAT(Jerboa({"bench", "demo/world", "--routes", "--random", "50"}).out,
              HasSubstr("50/50      0"));
}

TEST_F(Cli, EachOfAMonstersQueriesCanBeAskedAndDrawn) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"reach", "0,0", "--max-cost", "1", "--body", "1,0"},
       "found, 2 places within 1\n0,0  0\n0,1  1\n"},
      {{"flee", "1,0", "0,0", "--distance", "3"}, "found, cost 2\n1,0\n3,0\n"},
      {{"surround", "0,0", "3,0", "0,2", "--range", "1,1", "--metric", "manhattan"},
       "2 of 2 in range\nfound, cost 2: 3,0 1,0\nfound, cost 1: 0,2 0,1\n"},
      {{"costs", "--from", "0,0", "--from", "4,2", "--to", "4,0", "--to", "2,1", "--avoid",
        "2,0:0:3"},
       "6 -1\n2 -1\n"},
      {{"paths", "0,0", "4,0", "2,1", "0,0", "--avoid", "1,0:3,0", "--clip-cost", "2"},
       "1 of 2 found\nfound, cost 2 of 8: 0,0 0,2\nstart-blocked\n"}};
  for (auto [arguments, printed] : cases) {
    const std::string png = folder_.path() / (arguments[0] + ".png");
    arguments.insert(arguments.begin() + 1, ring_);
    EXPECT_EQ(Jerboa({arguments[0], ring_}).code, 2);
    arguments.insert(arguments.end(), {"--png", png});
    const Ran ran = Jerboa(arguments);
    EXPECT_EQ(ran.out, printed) << ran.err;
    EXPECT_THAT(ReadWhole(png), StartsWith("\x89PNG"));
    arguments.emplace_back("--json");
    EXPECT_THAT(Jerboa(arguments).out, StartsWith(R"({"map_version":")"));
  }
  EXPECT_THAT(PathOnRing({"0,0", "4,0", "--crowd", R"({"x": [2], "y": [0]})"}),
              StartsWith("found, cost 8 "));
  EXPECT_THAT(Jerboa({"path", ring_, "0,0", "4,0", "--avoid", "2,0"}).err, HasSubstr("RADIUS"));
}

TEST_F(Cli, PathPrintsTheOutcomeAndThePoints) {
  EXPECT_THAT(PathOnRing({"0,0", "4,1", "--solver", "astar"}),
              AllOf(StartsWith("found, cost 5 (astar, "), testing::EndsWith("\n0,0\n4,0\n4,1\n")));
  EXPECT_THAT(PathOnRing({"0,0", "2,1"}), StartsWith("goal-blocked"));
  EXPECT_THAT(PathOnRing({"-1,0", "4,0"}), StartsWith("out-of-bounds"));
}

TEST_F(Cli, EachOptionOfPathTakesEffect) {
  const std::string door = R"([{"id":"door","min":{"x":2,"y":0}}])";
  const std::string slow = File("slow", R"({"profiles":{"slow":{"terrain":{".":{"cost":2}}}}})");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"4,0", "--shape", "cells"}, "0,0\n1,0\n2,0\n3,0\n4,0\n"},
      {{"4,0", "--patches", door}, "found, cost 8 "},
      {{"4,0", "--patches", "@" + File("door", "\xEF\xBB\xBF" + door), "--ignore-patch", "door"},
       "found, cost 4 "},
      {{"3,0", "--settings", slow, "--profile", "slow"}, "found, cost 6 "},
      {{"2,1", "--allow-partial"}, "partial, cost 2 "},
      {{"5,0", "--snap-radius", "1"}, "found, cost 4 "},
      {{"4,0", "--max-cost", "3"}, "limit-reached"},
      {{"4,2", "--solver", "dijkstra", "--max-expansions", "2"}, "limit-reached"},
      {{"4,0", "--other-goal", "0,2", "--other-goal", "4,2"}, "found, cost 2 "},
      {{"4,0", "--range", "1,3"}, "found, cost 1 "},
      {{"2,2", "--range", "3", "--needs-sight"}, "found, cost 2 "},
      {{"4,0", "--solver", "astar", "--heuristic", "zero"}, "(astar, "},
      {{"4,2", "--solver", "index"}, "found, cost 6 (index, "},
  };
  for (auto [arguments, expected] : cases) {
    arguments.insert(arguments.begin(), "0,0");
    EXPECT_THAT(PathOnRing(arguments), HasSubstr(expected)) << arguments[2];
  }
}

TEST_F(Cli, PathGivesTheServersReply) {
  const RealServer server({{"ring.map", ReadWhole(ring_)}}, {"--index", "off"});
  const std::string request = R"({"map":"ring","start":{"x":0,"y":1},"goal":{"x":4,"y":2}})";
  EXPECT_EQ(PathOnRing({"--request", request, "--json"}),
            ToJson(server.api().Get<v1::FindPathResponse>(request), true) + "\n");
}

TEST_F(Cli, PathDraws) {
  PathOnRing({"0,0", "4,0", "--png", folder_.path() / "a.png"});
  EXPECT_THAT(ReadWhole(folder_.path() / "a.png"), StartsWith("\x89PNG"));
}

TEST_F(Cli, AMistakeIsNamedAndSetsTheExitCode) {
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases = {
      {{}, 2, "path"},
      {{"pth"}, 2, "pth"},
      {{"maps"}, 2, "check"},
      {{"path", ring_, "0,0"}, 2, "goal"},
      {{"path", ring_, "0,0", "1,0", "--solver", "fast"}, 2, "jps-bit"},
      {{"path", ring_, "0,0", "1,0", "--max-expansions", "-1"}, 2, "negative"},
      {{"path", ring_, "0;0", "1,0"}, 1, "X,Y"},
      {{"path", ring_, "nan,0", "1,0"}, 1, "not finite"},
      {{"path", ring_, "0,0", "1,0", "--profile", "ogre"}, 1, "ogre"},
      {{"path", ring_, "0,0", "1,0", "--png", ring_ + "/a.png"}, 1, "a.png"},
      {{"path", ring_, "--request", R"({"begin":1})"}, 1, "begin"},
      {{"path", "absent.map", "0,0", "1,0"}, 1, "absent.map"},
      {{"serve", "--config", File("list.conf", "assets = []\nindex-seconds = []\n")},
       2,
       "index-seconds needs a value"},
      {{"serve", "--config", File("bad.conf", "wrokers = 2\n")}, 2, "wrokers"},
  };
  for (const auto& [arguments, code, cause] : cases) {
    const Ran ran = Jerboa(arguments);
    EXPECT_EQ(ran.code, code) << cause;
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_EQ(ran.out, "");
  }
}

TEST_F(Cli, BenchDrawsQueriesOnEveryKindOfMap) {
  const std::string chart = File("times.svg", "");
  const Ran ran = Jerboa({"bench", "demo", "--random", "20", "--seed", "5", "--threads", "2",
                          "--repeat", "2", "--chart", chart, "--target", "solved>20"});
  EXPECT_EQ(ran.code, 0) << ran.err;
  for (const std::string map : {"castle", "guildhall", "keep", "roads", "vale"}) {
    EXPECT_THAT(ran.out, testing::ContainsRegex(map + " +solved[^\n]*\nauto[^\n]* 20/20 +0 "));
    EXPECT_THAT(ReadWhole(chart), HasSubstr(">" + map + "<"));
  }
  EXPECT_THAT(ran.out, HasSubstr("\ndetour "));
}

TEST_F(Cli, BenchTakesSettingsAndAProfile) {
  const std::string slow = File("slow", R"({"profiles":{"slow":{"terrain":{".":{"cost":3}}}}})");
  const Ran ran = Jerboa({"bench", ring_, "--random", "9", "--max-length", "5", "--settings", slow,
                          "--profile", "slow", "--solver", "all", "--json"});
  EXPECT_EQ(ran.code, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr(R"("mean_length": 3.0,)"));
}

TEST_F(Cli, BenchFailsOnAWrongAnswerAMissedTargetOrNothingToMeasure) {
  const std::string lie = File("lie.scen", "0 ring 5 3 0 0 4 0 3.00");
  for (const auto& [arguments, code, cause] :
       std::vector<std::tuple<std::vector<std::string>, int, std::string>>{
           {{"bench", ring_, lie}, 1, "length 4; expected 3"},
           {{"bench", ring_, "--random", "3", "--target", "queries>4"},
            1,
            "missed queries>4 with 3"},
           {{"bench", ring_, "--random", "3", "--min-length", "7"},
            1,
            "no query with a length from 7"},
           {{"bench", ring_, "--random", "3", "--profile", "ogre"}, 1, "no profile is named ogre"},
           {{"bench", ring_, lie, "--workload", "walk-rays"}, 1, "needs --random"},
           {{"bench", ring_, lie, "--random", "3"}, 2, "--random"},
           {{"bench", "demo/castle.obj"}, 1, "Use --random"},
           {{"bench", "demo/castle.obj", "--random", "3", "--solver", "jps"}, 1, "jps on castle"},
       }) {
    const Ran ran = Jerboa(arguments);
    EXPECT_EQ(ran.code, code) << cause;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
}

TEST_F(Cli, AFlagOutranksTheEnvironmentWhichOutranksTheFile) {
  const std::string file =
      File("serve.conf", "\xEF\xBB\xBF# Ours.\r\nworkers = 3\r\nmap_memory = 1GB\r\n");
  EXPECT_EQ(RealServer({}, {}, {"JERBOA_CONFIG=" + file}).Stats().workers(), 3);
  EXPECT_EQ(RealServer({}, {"--config", file}, {"JERBOA_WORKERS=4"}).Stats().workers(), 4);
  EXPECT_EQ(RealServer({}, {"--workers", "5"}, {"JERBOA_WORKERS=4"}).Stats().workers(), 5);
}

TEST_F(Cli, CheckReportsEveryMapOfAFolder) {
  EXPECT_EQ(Jerboa({"maps", "check", folder_.path()}).code, 0);
  File("zone/short.map", "type octile\nheight 2\nwidth 2\nmap\n..\n.\n");
  const Ran ran = Jerboa({"maps", "check", folder_.path()});
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.out, HasSubstr("ring: ok, grid"));
  EXPECT_THAT(ran.err, AllOf(HasSubstr("zone/short: error"), HasSubstr("short.map: line 6")));
}

TEST_F(Cli, PutListAndDeleteManageAServersMaps) {
  const std::string token = File("token", "a-token-for-this-test\n");
  const RealServer server({}, {"--admin-token-file", token});
  const auto maps = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "maps");
    arguments.insert(arguments.end(), {"--server", server.address(), "--token-file", token});
    return Jerboa(arguments);
  };
  File("ring.settings.json", R"({"profiles":{"ogre":{"size":2}}})");
  EXPECT_EQ(maps({"put", ring_, "--name", "raids/ring"}).code, 0);
  EXPECT_THAT(maps({"list"}).out, HasSubstr("raids/ring  grid"));
  EXPECT_THAT(maps({"list", "--json"}).out, HasSubstr(R"("profiles":["ogre"])"));
  EXPECT_THAT(Jerboa({"maps", "list", "--server", server.address()}).err,
              HasSubstr("UNAUTHENTICATED"));
  EXPECT_EQ(maps({"delete", "raids/ring"}).code, 0);
  EXPECT_THAT(maps({"delete", "raids/ring"}).err, HasSubstr("NOT_FOUND"));
}

TEST_F(Cli, PathNeedsPointsWhichMayBeginWithAPoint) {
  EXPECT_EQ(Jerboa({"path", ring_}).code, 2);
  EXPECT_THAT(PathOnRing({"-.5,0", "4,0"}), StartsWith("out-of-bounds"));
}

constexpr const char* kTiledYard =
    R"(<map width="3" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../sets/t.tsx"/>)"
    R"(<layer name="collision"><data encoding="csv">2,0,0</data></layer></map>)";

TEST_F(Cli, CheckAndServeAgreeOnReferencesOutOfTheFolder) {
  File("sets/t.tsx", "<tileset/>");
  const std::string yard = File("maps/yard.tmx", kTiledYard);
  const std::string maps = folder_.path() / "maps";
  const std::string sets = folder_.path() / "sets";
  EXPECT_EQ(Jerboa({"maps", "check", "--strict", yard}).code, 0);
  EXPECT_THAT(Jerboa({"maps", "check", maps}).err, HasSubstr("--assets"));
  EXPECT_EQ(Jerboa({"maps", "check", "--strict", "--assets", sets, maps}).code, 0);

  const auto health = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--maps", maps, "--strict", "--http", "127.0.0.1:0"});
    const RealServer server({}, flags);
    Process curl({"curl", "--silent", "--noproxy", "*", "--write-out", "%{http_code}",
                  server.http_address() + "/healthz"});
    curl.Wait();
    return curl.output();
  };
  EXPECT_THAT(health({}), testing::EndsWith("503"));
  EXPECT_EQ(health({"--assets", sets}), "ok\n200");
}

TEST_F(Cli, PutSendsTilesetsAndSaysWhatBecomesOfTheSettings) {
  const RealServer server;
  File("sets/t.tsx", "<tileset/>");
  const std::string yard = File("maps/yard.tmx", kTiledYard);
  const auto put = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(),
                 {"maps", "put", yard, "--name", "maps/yard", "--server", server.address()});
    const Ran ran = Jerboa(flags);
    EXPECT_EQ(ran.code, 0) << ran.err;
    return ran.err;
  };
  EXPECT_EQ(put({"--settings", File("four", R"({"moves":4})")}), "");
  EXPECT_EQ(put({"--keep-settings"}), "");
  EXPECT_THAT(put({}), HasSubstr("--keep-settings"));
  File("sets/t.tsx", R"(<tileset name="new"/>)");
  EXPECT_THAT(put({}), HasSubstr("--replace-tilesets"));
  EXPECT_EQ(put({"--replace-tilesets"}), "");
  EXPECT_THAT(ReadWhole(server.folder() / "sets/t.tsx"), HasSubstr("new"));
}

}  // namespace
}  // namespace jerboa
