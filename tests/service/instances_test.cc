#include <csignal>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

class Instances : public testing::Test {
 protected:
  const Connection& api() const { return server_.api(); }
  double Cost(const std::string& instance) const { return CostOf(api(), AcrossKeep(instance)); }

  RealServer server_{{{"keep.map", MapFile(kKeep)}}};
};

const std::string kShutGate = absl::StrCat(R"("add": [)", kGate, "]");
const std::string kOpenGate = R"("remove": ["gate"])";

TEST_F(Instances, KeepTheirDoorsToThemselves) {
  ASSERT_EQ(SetKeep(api(), "shut", 1, kGate), absl::OkStatus());
  ASSERT_EQ(SetKeep(api(), "open", 7, ""), absl::OkStatus());
  v1::BatchRequest batch;
  for (const char* instance : {"shut", "open", ""}) {
    *batch.add_queries()->mutable_find_path() = AcrossKeep(instance);
  }
  const auto answers = api().Get<v1::BatchResponse>(batch).answers();
  ASSERT_EQ(answers.size(), 3);
  EXPECT_EQ(answers[0].find_path().cost(), 8);
  EXPECT_EQ(answers[1].find_path().cost(), 4);
  EXPECT_EQ(answers[1].find_path().revision(), 7);
  EXPECT_EQ(answers[2].find_path().cost(), 4);
}

TEST_F(Instances, NeverGiveAStaleFlowField) {
  const auto field = [&] {
    return api().Get<v1::GetFlowFieldResponse>(
        R"({"map": "keep", "instance": "raid", "goals": [{"x": 4}],
            "window": {"min": {"x": 1}, "max": {"x": 1}}})");
  };
  ASSERT_EQ(SetKeep(api(), "raid", 1, ""), absl::OkStatus());
  EXPECT_EQ(field().directions(), "\x01");
  EXPECT_THAT(field().costs(), testing::ElementsAre(3));
  ASSERT_EQ(UpdateKeep(api(), "raid", 2, kShutGate), absl::OkStatus());
  EXPECT_EQ(field().directions(), "\x05");
  EXPECT_THAT(field().costs(), testing::ElementsAre(9));
}

TEST_F(Instances, UncoverWhatLiesBeneathARemovedPatch) {
  ASSERT_TRUE(
      SetKeep(api(), "raid", 1, absl::StrCat(kGate, R"(, {"id":"rock", "min":{"x":2}})")).ok());
  ASSERT_EQ(UpdateKeep(api(), "raid", 2, kOpenGate), absl::OkStatus());
  EXPECT_EQ(Cost("raid"), 8);
  const auto past =
      PathRequest("keep", {0, 0}, {4, 0}, R"("instance":"raid", "ignore_patches":["rock"])");
  EXPECT_EQ(CostOf(api(), past), 4);
  EXPECT_EQ(Cost("raid"), 8);
}

TEST_F(Instances, TakeRevisionsInOrder) {
  const auto out_of_order = [](const char* why) { return Fails(Code::kFailedPrecondition, why); };
  EXPECT_THAT(UpdateKeep(api(), "raid", 1, kShutGate), Fails(Code::kNotFound, "raid"));
  ASSERT_EQ(SetKeep(api(), "raid", 5, ""), absl::OkStatus());
  EXPECT_EQ(SetKeep(api(), "raid", 5, ""), absl::OkStatus());
  EXPECT_THAT(SetKeep(api(), "raid", 5, kGate), out_of_order("other content"));
  EXPECT_THAT(SetKeep(api(), "raid", 4, ""), out_of_order("stale"));
  EXPECT_THAT(UpdateKeep(api(), "raid", 7, kShutGate), out_of_order("skips"));
  EXPECT_EQ(Cost("raid"), 4);

  EXPECT_EQ(UpdateKeep(api(), "raid", 6, kShutGate), absl::OkStatus());
  EXPECT_EQ(SetKeep(api(), "raid", 6, kGate), absl::OkStatus());
  EXPECT_EQ(UpdateKeep(api(), "raid", 6, kShutGate), absl::OkStatus());
  EXPECT_THAT(UpdateKeep(api(), "raid", 6, kOpenGate), out_of_order("other content"));
  EXPECT_THAT(UpdateKeep(api(), "raid", 6, R"("add": [{"id": "gate", "min": {"x": 3}}])"),
              out_of_order("other content"));
  EXPECT_EQ(Cost("raid"), 8);

  v1::FindPathRequest ahead = AcrossKeep("raid");
  ahead.set_min_revision(7);
  EXPECT_THAT(StatusOf(api(), ahead), out_of_order("behind min_revision 7"));
  EXPECT_TRUE(
      api().Get<v1::BatchResponse>(Repeated(ahead, 1)).answers(0).error().resend_instance());
}

TEST_F(Instances, AreUntouchedByAChangeWithOneBadPatch) {
  ASSERT_EQ(SetKeep(api(), "raid", 1, kGate), absl::OkStatus());
  EXPECT_THAT(UpdateKeep(api(), "raid", 2, kOpenGate + R"(, "add": [{"id": "nowhere"}])"),
              Fails(Code::kInvalidArgument, "nowhere"));
  EXPECT_THAT(SetKeep(api(), "", 1, ""), Fails(Code::kInvalidArgument, "name"));
  EXPECT_EQ(Cost("raid"), 8);
  EXPECT_EQ(UpdateKeep(api(), "raid", 2, kOpenGate), absl::OkStatus());
}

TEST_F(Instances, AreNeverTheBareMapOnceLost) {
  ASSERT_EQ(SetKeep(api(), "raid", 1, kGate), absl::OkStatus());
  server_.Stop(SIGKILL);
  server_.Restart();
  EXPECT_THAT(StatusOf(api(), AcrossKeep("raid")), Fails(Code::kNotFound, "no instance"));
  const auto answers = api().Get<v1::BatchResponse>(Repeated(AcrossKeep("raid"), 1));
  EXPECT_TRUE(answers.answers(0).error().resend_instance());
}

TEST_F(Instances, FollowTheirMapThroughReloads) {
  ASSERT_EQ(SetKeep(api(), "raid", 1, kGate), absl::OkStatus());
  api().Get<v1::PutMapResponse>(Upload("keep", MapFile("S...G/.###./.###./.....")));
  EXPECT_EQ(Cost("raid"), 10);

  std::filesystem::remove(server_.folder() / "keep.map");
  ASSERT_TRUE(Eventually([&] { return server_.Stats().maps() == 0; }));
  WriteWhole(server_.folder() / "keep.map", MapFile(kKeep));
  ASSERT_TRUE(Eventually([&] { return server_.Stats().maps() == 1; }));
  EXPECT_EQ(Cost("raid"), 8);

  EXPECT_EQ(api().Try("DeleteMap", R"({"map": "keep"})"), absl::OkStatus());
  EXPECT_EQ(server_.Stats().instances(), 0);
  EXPECT_EQ(server_.Stats().instance_bytes(), 0);
}

TEST_F(Instances, ExpireOnlyIfAskedTo) {
  ASSERT_EQ(SetKeep(api(), "raid", 1, kGate), absl::OkStatus());
  ASSERT_TRUE(
      api().Try("SetInstance", R"({"map":"keep", "instance":"a", "idle_seconds":0.01})").ok());
  EXPECT_TRUE(Eventually([&] { return server_.Stats().instances() == 1; }));
  EXPECT_EQ(Cost("raid"), 8);
}

}  // namespace
}  // namespace jerboa
