#include <atomic>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/eventually.h"
#include "tests/service/requests.h"

namespace jerboa {
namespace {

class Routes : public testing::Test {
 protected:
  static std::map<std::string, std::string> DemoWorld() {
    std::map<std::string, std::string> files;
    const std::vector<std::string> names = ListFiles("demo/world").value();
    for (const std::string& file : names) files[file] = ReadWhole("demo/world/" + file);
    return files;
  }
  static std::string ToTheTower(const std::string& more = "") {
    return R"({"map": "town", "start": {"x": 3, "y": 12}, "goal": {"map": "tower", "x": 8, "y": 2, "z": 1})" +
           more + "}";
  }
  v1::FindRouteResponse Find(const std::string& request) const {
    return api().Get<v1::FindRouteResponse>(request);
  }
  static std::string MapsOf(const v1::FindRouteResponse& route) {
    std::string text;
    for (const v1::RouteLeg& leg : route.legs())
      absl::StrAppend(&text, leg.map(), leg.floor(),
                      leg.has_exit() ? " " + leg.exit().id() + " " : "");
    return text;
  }
  const Connection& api() const { return server_.api(); }

  RealServer server_{DemoWorld()};
};

TEST_F(Routes, CrossMapsAndFloorsAndSayWhichVersions) {
  const v1::FindRouteResponse route = Find(ToTheTower());
  ASSERT_EQ(MapsOf(route),
            "town east-gate woods cave-mouth cave far-shaft woods tower-door tower0 stairs tower1");
  EXPECT_EQ(route.legs(0).z_size(), 0);
  EXPECT_THAT(route.legs(5).z(), testing::Each(1));
  EXPECT_EQ(route.legs(0).map_version(), route.map_version());
  EXPECT_EQ(route.legs(2).map_version(),
            api().Get<v1::GetMapResponse>(R"({"map": "cave"})").map_version());
  EXPECT_EQ(MapsOf(Find(ToTheTower(R"(, "has": ["scroll", "tower-key"])"))),
            "town wizard tower2 ladder tower1");
  EXPECT_EQ(Find(ToTheTower(R"(, "profile": "monster")")).outcome(), v1::OUTCOME_UNREACHABLE);
  EXPECT_THAT(api().Try("FindRoute", R"({"map": "town", "start": {}, "goal": {"map": "moon"}})"),
              Fails(Code::kNotFound, "moon"));
}

TEST_F(Routes, PassThroughEachNamedInstance) {
  const std::string raid =
      ToTheTower(R"(, "instances": [{"map": "cave", "instance": "raid", "min_revision": 3}])");
  EXPECT_THAT(api().Try("FindRoute", raid), Fails(Code::kNotFound, "raid"));
  ASSERT_EQ(api().Try("SetInstance", R"({"map": "cave", "instance": "raid", "revision": 3})"),
            absl::OkStatus());
  EXPECT_EQ(Find(raid).legs(2).revision(), 3);
  ASSERT_EQ(
      api().Try(
          "UpdateInstance",
          R"({"map": "cave", "instance": "raid", "revision": 4, "add": [{"id": "fall", "feature": "far-shaft"}]})"),
      absl::OkStatus());
  EXPECT_EQ(Find(raid).outcome(), v1::OUTCOME_UNREACHABLE);
  EXPECT_EQ(Find(ToTheTower()).outcome(), v1::OUTCOME_FOUND);
  EXPECT_THAT(
      api().Try(
          "FindRoute",
          ToTheTower(R"(, "instances": [{"map": "cave", "instance": "raid"}, {"map": "cave"}])")),
      Fails(Code::kInvalidArgument, "two instances"));
}

TEST_F(Routes, FollowAReloadOfAMapOnTheWayAndNeverFail) {
  const double before = Find(ToTheTower()).cost();
  v1::PutMapRequest open = Upload("cave", OpenMapFile(28, 10));
  open.set_keep_settings(true);
  std::atomic<bool> done = false;
  std::thread asker([&] {
    while (!done) EXPECT_LE(Find(ToTheTower()).cost(), before);
  });
  api().Get<v1::PutMapResponse>(open);
  EXPECT_LT(Find(ToTheTower()).cost(), before);
  ASSERT_EQ(api().Try("DeleteMap", R"({"map": "cave"})"), absl::OkStatus());
  done = true;
  asker.join();
  EXPECT_EQ(Find(ToTheTower()).outcome(), v1::OUTCOME_UNREACHABLE);
  const auto maps = api().Get<v1::ListMapsResponse>().maps();
  EXPECT_THAT(maps[2].warnings(), testing::ElementsAre(testing::HasSubstr(
                                      "\"cave\", which is not there; see the setting to_map")));
  EXPECT_TRUE(Eventually(
      [&] { return absl::StrContains(server_.process().errors(), "which is not there"); }));
}

TEST_F(Routes, FloorsShowInPathsWindowsAndFields) {
  const auto path = api().Get<v1::FindPathResponse>(
      R"({"map": "tower", "start": {"x": 5, "y": 5}, "goal": {"x": 4, "y": 3, "z": 1}})");
  EXPECT_THAT(path.z(), testing::ElementsAre(0, 0, 1, 1));
  const std::string window =
      R"("window": {"min": {"x": 5, "y": 4}, "max": {"x": 5, "y": 5, "z": 1}})";
  const auto map =
      api().Get<v1::GetMapResponse>(R"({"map": "tower", "exits": true, )" + window + "}");
  EXPECT_TRUE(map.has_floors());
  EXPECT_EQ(map.extent().max().z(), 2);
  EXPECT_EQ(map.exits().size(), 4);
  EXPECT_EQ(map.entrances_size(), 1);
  const auto field = api().Get<v1::GetFlowFieldResponse>(
      R"({"map": "tower", "goals": [{"x": 5, "y": 4, "z": 1}], )" + window + "}");
  EXPECT_THAT(field.costs(), testing::ElementsAre(3, 4, 0, 1));
  EXPECT_EQ(field.links(0).to().z(), 1);
}

TEST(Twins, MapsWithTheSameFilesAreHeldOnceAndStillHaveInstancesOfTheirOwn) {
  const std::string file = OpenMapFile(300, 300);
  RealServer server({{"a.map", file}, {"b.map", file}}, {"--index", "eager"});
  const auto maps = server.api().Get<v1::ListMapsResponse>().maps();
  EXPECT_EQ(server.Stats().map_bytes(), maps[0].bytes());
  ASSERT_EQ(server.api().Try(
                "SetInstance",
                R"({"map": "b", "instance": "i", "patches": [{"id": "a", "min": {"x": 1}}]})"),
            absl::OkStatus());
  ASSERT_EQ(server.api().Try("DeleteMap", R"({"map": "a"})"), absl::OkStatus());
  EXPECT_EQ(CostOf(server.api(), PathRequest("b", {0, 0}, {2, 0}, R"("instance": "i")")), 4);
  EXPECT_EQ(server.Stats().map_bytes(), maps[0].bytes());
}

}  // namespace
}  // namespace jerboa
