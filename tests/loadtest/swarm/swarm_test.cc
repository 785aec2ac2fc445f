#include "loadtest/swarm/swarm.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/json_reader.h"
#include "loadtest/swarm/audit.h"
#include "loadtest/swarm/crossings.h"
#include "loadtest/swarm/generated_map.h"
#include "loadtest/swarm/population.h"
#include "service/server.h"
#include "tests/files.h"

namespace jerboa::swarm {
namespace {

using testing::HasSubstr;

class Swarm : public testing::Test {
 protected:
  Swarm() { WriteWhole(options_.map, GenerateMap(120, 1)); }

  static void ExpectClean(const Report& report) {
    EXPECT_EQ(report.errors, 0) << report.first_error;
    EXPECT_EQ(report.wall_violations, 0);
    EXPECT_EQ(report.bad_paths, 0);
    EXPECT_GT(report.paths_checked, 0);
    EXPECT_TRUE(report.doors_intact);
  }

  TempFolder folder_;
  SwarmOptions options_{.client = {.deadline = std::chrono::seconds(60)},
                        .map = folder_.path() / "zone.map",
                        .npcs = 300,
                        .ticks = 200,
                        .lockstep = true};
};

TEST_F(Swarm, TheSameSeedGivesTheSameTrails) {
  const Report first = RunSwarm(options_).value();
  options_.png = folder_.path() / "trails.png";
  EXPECT_EQ(RunSwarm(options_).value().trail_hash, first.trail_hash);
  EXPECT_EQ(ReadWhole(options_.png).substr(1, 3), "PNG");
  options_.png = folder_.path() / "no folder" / "trails.png";
  options_.seed = 2;
  const Report other = RunSwarm(options_).value();
  EXPECT_NE(other.trail_hash, first.trail_hash);
  EXPECT_FALSE(other.picture.ok());

  ExpectClean(first);
  EXPECT_LE(first.stuck, 1);
  EXPECT_EQ(first.on_time, first.client.queries - first.client.superseded_queries);
  EXPECT_GT(first.outcomes[v1::OUTCOME_UNREACHABLE], 0);
  EXPECT_GT(first.long_paths, 0);
  EXPECT_GT(first.outcomes[v1::OUTCOME_FOUND], 2 * first.long_paths);
  EXPECT_GT(first.door_moves, first.doors);
  EXPECT_EQ(first.flow_fields, 10);

  const Json json = Json::Parse(ToJson(first), "report");
  EXPECT_EQ(json["npcs"].Number(), 300);
  EXPECT_EQ(json["ticks"].Number(), 200);
  EXPECT_EQ(json["queries"].Number(), first.client.queries);
  EXPECT_EQ(json["errors"].Number() + json["wall_violations"].Number(), 0);
  EXPECT_GT(json["tick_p99_ms"].Number(), 0);
  EXPECT_TRUE(json.status().ok()) << json.status();
}

TEST_F(Swarm, SurvivesAReloadAndARestartOnAMapWithUnitsAndALink) {
  WriteWhole(folder_.path() / "zone.settings.json", R"({
      "cell_size": 0.3, "origin": {"x": -7.7, "y": 100.1},
      "links": [{"id": "portal", "from": {"x": 40, "y": 40}, "to": {"x": 80, "y": 80},
                 "cost": 0, "two_way": true}]})");
  const std::string original = ReadWhole(options_.map);
  options_.ticks = 100'000;
  options_.reload_at = 20;
  options_.restart_at = 60;
  options_.on_tick = [](const Report& report) {
    return report.map_reloads == 0 || report.client.instance_resends == 0;
  };
  const Report report = RunSwarm(options_).value();
  ExpectClean(report);
  EXPECT_EQ(report.map_reloads, 1);
  EXPECT_GE(report.client.instance_resends, 1);
  EXPECT_EQ(ReadWhole(options_.map), original);
}

TEST_F(Swarm, MovesIntoAMapWhoseWallsChangeOnAnothersServer) {
  ServerOptions serving{.listen = "127.0.0.1:0"};
  serving.service.catalog.folder = folder_.path();
  const auto server = Server::Start(serving).value();
  options_.client.address = server->address();
  options_.maps = {"zone"};
  options_.ticks = 100'000;
  options_.on_tick = [&, ticks_since = 0](const Report& report) mutable {
    if (report.ticks == 10) WriteWhole(folder_.path() / "zone.map", GenerateMap(120, 2));
    return report.map_reloads == 0 || ++ticks_since < 50;
  };
  const Report report = RunSwarm(options_).value();
  ExpectClean(report);
  EXPECT_EQ(report.map_reloads, 1);

  options_.maps = {"nowhere"};
  EXPECT_THAT(RunSwarm(options_).status().ToString(), HasSubstr("nowhere"));
}

TEST_F(Swarm, PlaysAWorldAlikeOnAnyNumberOfThreads) {
  options_.map = folder_.path() / "world";
  for (const auto& [file, content] : GenerateWorld(80, 1))
    WriteWhole(folder_.path() / "world" / file, content);
  options_.npcs = 500;
  options_.ticks = 400;
  const Report alone = RunSwarm(options_).value();
  options_.threads = 3;
  const Report shared = RunSwarm(options_).value();
  ExpectClean(shared);
  EXPECT_EQ(shared.trail_hash, alone.trail_hash);
  EXPECT_EQ(shared.threads, 3);
  EXPECT_EQ(shared.maps, 4);
  EXPECT_EQ(shared.npcs, 500);
  EXPECT_GT(shared.warps, 3);
  EXPECT_GT(shared.flights, 10);
  EXPECT_GT(shared.surrounds, 10);
  EXPECT_LE(alone.client.batches, alone.ticks + alone.flow_fields);
}

TEST_F(Swarm, TakesItsMonstersFromSpawnLines) {
  const auto checkout = folder_.path() / "server";
  WriteWhole(checkout / "npc/re/scripts_main.conf", "npc: npc/mobs.txt\n");
  WriteWhole(checkout / "npc/mobs.txt",
             "zone,0,0,0,0\tmonster\tBlob\t1002,40,5000,0,0\n"
             "//zone,0,0,0,0\tmonster\tGone\t1003,9\n"
             "zone,40,30,2,3\tboss_monster\tKing\t1004,2\n");
  const Herds herds = ReadSpawns(checkout, {}).value().at("zone");
  ASSERT_EQ(herds.size(), 3);
  EXPECT_EQ(herds[0].area, std::nullopt);
  EXPECT_EQ(herds[1].area, (Box{{38, 27}, {42, 33}}));
  EXPECT_EQ(Headcount(ReadSpawns(checkout, 1001).value().at("zone")), 1001);

  options_.spawns = checkout;
  options_.npcs.reset();
  options_.ticks = 30;
  const Report report = RunSwarm(options_).value();
  ExpectClean(report);
  EXPECT_EQ(report.monsters, 42);
  WriteWhole(checkout / "npc/mobs.txt", "moon,0,0\tmonster\tBlob\t1002,40\n");
  EXPECT_THAT(RunSwarm(options_).status().ToString(), HasSubstr("moon"));
}

TEST(Crossings, NobodyOverlapsOrIsLeftStuck) {
  using enum CrossingOptions::Scene;
  for (const CrossingOptions& options : {CrossingOptions{kCircle, 1000},
                                         {kCircle, 2},
                                         {kCircle, 60, 2},
                                         {kDoorway, 200},
                                         {kDoorway, 200, 2, 2},
                                         {kDoorway, 40, 3, 1}}) {
    const CrossingReport report = RunCrossing(options);
    EXPECT_EQ(report.stuck + report.wall_violations, 0) << options.movers;
    EXPECT_LT(report.worst_overlap, 0.01) << options.movers;
  }
}

TEST_F(Swarm, RunsInASingleCellAndRefusesNone) {
  options_.ticks = 20;
  WriteWhole(options_.map, "type octile\nheight 1\nwidth 2\nmap\n.@\n");
  EXPECT_EQ(RunSwarm(options_).value().wall_violations, 0);
  WriteWhole(options_.map, "type octile\nheight 1\nwidth 2\nmap\n@@\n");
  EXPECT_THAT(RunSwarm(options_).status().ToString(), HasSubstr("no free cell"));
  options_.restart_at = 20;
  EXPECT_THAT(RunSwarm(options_).status().ToString(), HasSubstr("ends before"));
}

TEST(WallAudit, CatchesAWallAndADoorAtTheRevisionThatItWasShut) {
  v1::GetMapResponse map;  // One row: "....#".
  map.set_width(5);
  map.set_height(1);
  map.set_walkable("\x0F");
  std::vector<Door> doors{{{{2, 0}, {2, 0}}}};
  WallAudit audit;
  audit.SetMap(map, doors);
  audit.NoteDoors(1, doors);
  EXPECT_FALSE(audit.IsInWall({2.5F, 0.5F}));
  doors[0].shut = true;
  audit.NoteDoors(2, doors);
  for (const float x : {2.5F, 4.0F, -0.1F, NAN}) EXPECT_TRUE(audit.IsInWall({x, 0.5F})) << x;

  npc::Path path{{{0.5F, 0.5F}, {3.5F, 0.5F}}};
  EXPECT_TRUE(audit.IsWalkable(path, 1));
  EXPECT_FALSE(audit.IsWalkable(path, 2));
  EXPECT_FALSE(audit.IsWalkable(path, 0));
  path.links = {{0, "leap"}};
  EXPECT_TRUE(audit.IsWalkable(path, 2));
}

TEST(StuckAudit, CountsThoseWhoTryAndGetNowhereEvenIfTheyPauseOrJiggle) {
  StuckAudit audit;
  for (int tick = 0; tick < 200; ++tick) {
    audit.Watch(0, {5, 5}, false);
    audit.Watch(1, {0.1F * tick, 0}, true);
    audit.Watch(2, {7, 1.0F * (tick % 2)}, tick % 20 < 10);
  }
  ASSERT_EQ(audit.places().size(), 1);
  EXPECT_EQ(audit.places()[0].x, 7);
}

TEST(Timings, QuantilesAreNeverUnderstated) {
  Timings timings;
  EXPECT_EQ(timings.Quantile(0.99), 0);
  for (int i = 1; i <= 100; ++i) timings.Add(std::chrono::microseconds(i * 1000 + 1));
  EXPECT_EQ(timings.Quantile(0.5), 50.1);
  EXPECT_EQ(timings.Quantile(0.99), 99.1);
  EXPECT_EQ(timings.Quantile(1), 101);
}

}  // namespace
}  // namespace jerboa::swarm
