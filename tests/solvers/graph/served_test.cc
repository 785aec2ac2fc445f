#include <gmock/gmock.h>

#include <thread>

#include "absl/strings/str_replace.h"
#include "jerboa/v1/instance_service.pb.h"
#include "jerboa/v1/path_service.pb.h"
#include "tests/service/real_server.h"

namespace jerboa {
namespace {

constexpr const char* kToTheArmoury =
    R"({"map":"hall","start":{"floor":"Ground","x":23.5,"y":9},"goal":{"place":"armoury"}})";

std::string FirstDoor(const v1::FindRouteResponse& route) {
  return route.legs().empty() ? "none" : route.legs(0).doors(0).id();
}

TEST(ServedVenue, AnswersAloneAndInBatchesBesideAGraph) {
  const RealServer server({{"hall.geojson", ReadWhole("demo/guildhall.geojson")},
                           {"roads.graph.json", ReadWhole("demo/roads.graph.json")}});
  const auto batch = server.api().Get<v1::BatchResponse>(R"({"queries":[
      {"find_route":{"map":"hall","start":{"place":"Forge"},"goal":{"place":"Library"},"accessible":true}},
      {"find_route":{"map":"hall","start":{"place":"Forge"},"goal":{"place":"Libary"}}},
      {"find_path":{"map":"roads","start":{"x":140,"y":50,"z":10},"goal":{}}}]})");
  ASSERT_EQ(batch.answers_size(), 3);
  const v1::FindRouteResponse& route = batch.answers(0).find_route();
  ASSERT_EQ(route.legs_size(), 2);
  EXPECT_EQ(route.legs(0).exit().kind(), "lift");
  EXPECT_EQ(route.legs(1).floor_name(), "Upper");
  EXPECT_NEAR(route.cost() - route.length(), 8, 1e-6);
  EXPECT_THAT(batch.answers(1).error().message(), ::testing::HasSubstr("names are \"Library\""));
  EXPECT_EQ(batch.answers(2).find_path().cost(), 5);
}

TEST(ServedVenue, ACachedRouteOutlivesNeitherAShutDoorNorAReload) {
  const std::string plan = ReadWhole("demo/guildhall.geojson");
  const RealServer server({{"hall.geojson", plan}});
  const auto ask = [&](const char* instance) {
    auto request = MessageFrom<v1::FindRouteRequest>(kToTheArmoury);
    request.set_instance(instance);
    return FirstDoor(server.api().Get<v1::FindRouteResponse>(request));
  };
  for (int i = 0; i < 3; ++i) EXPECT_EQ(ask(""), "armoury-door");
  ASSERT_EQ(server.api().Try("SetInstance", R"({"map":"hall","instance":"siege","revision":1,
                "patches":[{"id":"barred","feature":"armoury-door"}]})"),
            absl::OkStatus());
  EXPECT_EQ(ask("siege"), "forge-door");
  EXPECT_EQ(ask(""), "armoury-door");

  WriteWhole(server.folder() / "hall.geojson",
             absl::StrReplaceAll(plan, {{"forge-door", "new-door"}}));
  for (int i = 0; i < 600 && ask("siege") != "new-door"; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  EXPECT_EQ(ask("siege"), "new-door");
}

}  // namespace
}  // namespace jerboa
