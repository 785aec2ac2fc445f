#include "loadtest/swarm/swarm.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/json_reader.h"
#include "loadtest/swarm/audit.h"
#include "loadtest/swarm/generated_map.h"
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
  EXPECT_GT(first.outcomes.at("unreachable"), 0);
  EXPECT_GT(first.long_paths, 0);
  EXPECT_GT(first.outcomes.at("found"), 2 * first.long_paths);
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
  options_.map = "zone";
  options_.ticks = 100'000;
  options_.on_tick = [&, ticks_since = 0](const Report& report) mutable {
    if (report.ticks == 10) WriteWhole(folder_.path() / "zone.map", GenerateMap(120, 2));
    return report.map_reloads == 0 || ++ticks_since < 50;
  };
  const Report report = RunSwarm(options_).value();
  ExpectClean(report);
  EXPECT_EQ(report.map_reloads, 1);

  options_.map = "nowhere";
  EXPECT_THAT(RunSwarm(options_).status().ToString(), HasSubstr("nowhere"));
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
