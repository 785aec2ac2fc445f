// The demo's mesh through the real program.

#include <gmock/gmock.h>

#include "tests/service/real_server.h"

namespace jerboa {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::map<std::string, std::string> CastleFiles() {
  return {{"castle.obj", ReadWhole("demo/castle.obj")},
          {"castle.settings.json", ReadWhole("demo/castle.settings.json")}};
}

constexpr char kShutGate[] = R"({"map": "castle", "instance": "raid", "revision": 1,
    "patches": [{"id": "g", "feature": "gate"}]})";
constexpr char kRoundTheGate[] =
    R"({"map": "castle", "instance": "raid", "start": {"x": 18, "z": 15}, "goal": {"x": 24, "z": 15}})";

TEST(ServedMesh, AnswersEveryCallInABatch) {
  const RealServer server(CastleFiles());
  ASSERT_EQ(server.api().Try("SetInstance", kShutGate), absl::OkStatus());
  const auto batch = server.api().Get<v1::BatchResponse>(R"({"queries": [
      {"find_path": {"map": "castle", "start": {"x": 14, "y": 5, "z": 3.5}, "goal": {"x": 4, "z": 14}}},
      {"raycast": {"map": "castle", "instance": "raid", "start": {"x": 18, "z": 15}, "goal": {"x": 24, "z": 15}}},
      {"nearest_walkable": {"map": "castle", "point": {"x": 14, "y": 6, "z": 3}}},
      {"random_point": {"map": "castle", "center": {"x": 5, "z": 15}, "radius": 1}},
      {"slide": {"map": "castle", "start": {"x": 18, "z": 22}, "goal": {"x": 24, "z": 24}}},
      {"check_path": {"map": "castle", "x": [18, 24], "y": [0, 0], "z": [15, 15]}},
      {"find_path": {"map": "castle", "start": {}, "goal": {}, "solver": "SOLVER_JPS"}}]})");
  ASSERT_EQ(batch.answers_size(), 7);
  const v1::FindPathResponse& leap = batch.answers(0).find_path();
  EXPECT_THAT(leap.z(), ElementsAre(3.5, 3.5, 8, 14));
  ASSERT_EQ(leap.links_size(), 1);
  EXPECT_EQ(leap.links(0).id(), "leap");
  EXPECT_NEAR(batch.answers(1).raycast().last().x(), 19.4, 0.3);
  EXPECT_NEAR(batch.answers(2).nearest_walkable().point().y(), 5, 0.01);
  EXPECT_NEAR(batch.answers(3).random_point().point().z(), 15, 1);
  EXPECT_NEAR(batch.answers(4).slide().end().z(), 24, 0.5);
  EXPECT_TRUE(batch.answers(5).check_path().valid());
  EXPECT_THAT(batch.answers(6).error().message(), HasSubstr("jps"));
  EXPECT_GT(server.Stats().workspace_bytes(), 0);
}

TEST(ServedMesh, ABakedFileTakesOverWithTheDoorsStillShut) {
  const RealServer server(CastleFiles());
  ASSERT_EQ(server.api().Try("SetInstance", kShutGate), absl::OkStatus());
  const auto before = server.api().Get<v1::FindPathResponse>(kRoundTheGate);
  EXPECT_GT(before.cost(), 25);

  Process bake({JerboaProgram(), "maps", "bake", server.folder() / "castle.obj"});
  ASSERT_EQ(bake.Wait(), 0) << bake.errors();
  EXPECT_THAT(bake.errors(), HasSubstr("100%"));
  EXPECT_TRUE(Eventually([&] {
    const auto now = server.api().Get<v1::FindPathResponse>(kRoundTheGate);
    EXPECT_EQ(now.cost(), before.cost());
    return now.map_version() != before.map_version();
  }));
}

TEST(ServedMesh, AFailedBakeLeavesTheOldFile) {
  const TempFolder folder;
  WriteWhole(folder.path() / "a.obj", "v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3\n");
  WriteWhole(folder.path() / "a.navmesh", "old");
  Process bake({JerboaProgram(), "maps", "bake", folder.path() / "a.obj"});
  EXPECT_EQ(bake.Wait(), 1);
  EXPECT_THAT(bake.errors(), HasSubstr("winding may be reversed"));
  EXPECT_EQ(ReadWhole(folder.path() / "a.navmesh"), "old");
}

}  // namespace
}  // namespace jerboa
