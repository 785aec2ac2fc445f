// A tick in one round trip: changes and crowds in batches, and the queries that monsters ask.

#include <tuple>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Ticks : public testing::Test {
 protected:
  const Connection& api() const { return server_.api(); }

  RealServer server_{{{"keep.map", MapFile(kKeep)},
                      {"hop.map", MapFile("..#..")},
                      {"hop.settings.json", R"({"links": [{"id": "over", "from": {"x": 1, "y": 0},
                                                           "to": {"x": 3, "y": 0}, "cost": 5}]})"}},
                     {"--workers", "3"}};
};

TEST_F(Ticks, ChangesAreMadeInOrderBeforeTheQueriesAndFailOneByOne) {
  v1::BatchRequest batch = MessageFrom<v1::BatchRequest>(absl::Substitute(R"({"changes": [
      {"set_instance": {"map": "keep", "instance": "raid", "revision": 7}},
      {"update_instance": {"map": "keep", "instance": "raid", "revision": 9}},
      {"update_instance": {"map": "keep", "instance": "raid", "revision": 8, "add": [$0]}},
      {},
      {"set_instance": {"map": "keep", "instance": "gone"}},
      {"delete_instance": {"map": "keep", "instance": "gone"}}]})",
                                                                          kGate));
  for (const char* instance : {"raid", "gone"})
    *batch.add_queries()->mutable_find_path() = AcrossKeep(instance);
  const auto reply = api().Get<v1::BatchResponse>(batch);
  std::vector<std::pair<int, int>> results;
  for (const v1::ChangeResult& result : reply.changes())
    results.emplace_back(result.revision(), result.error().code());
  using Result = std::pair<int, int>;
  EXPECT_THAT(results, ElementsAre(Result{7, 0}, Result{0, 9}, Result{8, 0}, Result{0, 3},
                                   Result{0, 0}, Result{0, 0}));
  EXPECT_EQ(reply.changes(0).map_version(), reply.answers(0).find_path().map_version());
  EXPECT_EQ(reply.answers(0).find_path().cost(), 8);
  EXPECT_TRUE(reply.answers(1).error().resend_instance());
}

TEST_F(Ticks, AStreamMakesItsChangesInTheOrderSent) {
  ASSERT_TRUE(SetKeep(api(), "raid", 0, "").ok());
  const auto stream = api().Open("Stream");
  constexpr int kTicks = 400;
  for (int tick = 1; tick <= kTicks; ++tick) {
    v1::FindPathRequest query = AcrossKeep("raid");
    query.set_min_revision(tick);
    auto message = Repeated<v1::StreamRequest>(query, tick % 2);
    message.set_id(tick);
    ReadMessage(absl::Substitute(R"({"map":"keep", "instance":"raid", "revision":$0, "add":[$1]})",
                                 tick, kGate),
                *message.add_changes()->mutable_update_instance());
    ASSERT_TRUE(stream->Write(message.SerializeAsString()));
  }
  for (int i = 0; i < kTicks; ++i) {
    const v1::StreamResponse reply = NextAnswers(*stream);
    ASSERT_EQ(reply.changes().at(0).revision(), reply.id()) << reply.DebugString();
    for (const v1::Answer& answer : reply.answers()) ASSERT_EQ(answer.find_path().cost(), 8);
  }
}

TEST_F(Ticks, ACrowdHoldsForItsBatchAloneAndHidesNothing) {
  const auto answers = [&](const std::string& crowds, const std::string& more = "") {
    auto batch = MessageFrom<v1::BatchRequest>(absl::StrCat(R"({"crowds": [)", crowds, "]}"));
    *batch.add_queries()->mutable_find_path() =
        PathRequest("keep", {0, 0}, {4, 0}, R"("crowd": "c", "solver": "SOLVER_ASTAR")" + more);
    *batch.add_queries()->mutable_find_path() = AcrossKeep();
    const auto reply = api().Get<v1::BatchResponse>(batch);
    EXPECT_EQ(reply.answers(1).find_path().cost(), 4);
    return reply.answers(0);
  };
  EXPECT_EQ(answers(R"({"id": "c", "x": [0, 2, 4], "y": [0, 0, 0]})").find_path().cost(), 8);
  EXPECT_EQ(answers(R"({"id": "c", "x": [0, 4], "y": [0, 0]})").find_path().cost(), 4);
  EXPECT_EQ(answers(R"({"id": "c", "x": [2], "y": [0], "cost": 3})").find_path().cost(), 6);
  EXPECT_EQ(
      answers(R"({"id": "c", "x": [2], "y": [0]})", R"(, "range": {"max": 4, "needs_sight": true})")
          .find_path()
          .x_size(),
      1);

  const std::vector<std::tuple<std::string, int, std::string>> refusals = {
      {"", 5, "no crowd named"},
      {R"({"id": "c"}, {"id": "c"})", 3, "several"},
      {R"({"id": "c", "x": [1]})", 3, "one length"},
      {R"({"id": "c", "x": ["NaN"], "y": [0]})", 3, "not finite"},
      {R"({"id": "c", "cost": 0.5})", 3, "cost"},
      {R"({"id": "c", "radius": -1})", 3, "radius"}};
  for (const auto& [crowds, code, words] : refusals) {
    const v1::Error error = answers(crowds).error();
    EXPECT_EQ(error.code(), code) << crowds;
    EXPECT_THAT(error.message(), HasSubstr(words));
  }
}

TEST_F(Ticks, FindPathsGivesWhatEachFindPathWould) {
  const auto paths = api().Get<v1::FindPathsResponse>(R"({"query": {"map": "hop"},
      "start_x": [0, 2, 4, 1], "start_y": [0, 0, 0, 0], "goal_x": [1, 0, 0, 4], "goal_y": [0, 0, 0, 0]})");
  EXPECT_THAT(paths.outcomes(), ElementsAre(v1::OUTCOME_FOUND, v1::OUTCOME_START_BLOCKED,
                                            v1::OUTCOME_UNREACHABLE, v1::OUTCOME_FOUND));
  EXPECT_THAT(paths.costs(), ElementsAre(1, 0, 0, 6));
  EXPECT_THAT(paths.ends(), ElementsAre(2, 2, 2, 5));
  EXPECT_THAT(paths.x(), ElementsAre(0, 1, 1, 3, 4));
  ASSERT_EQ(paths.links_size(), 1);
  EXPECT_EQ(paths.links(0).segment(), 2);
  EXPECT_TRUE(paths.z().empty() && paths.clipped().empty() && paths.goal_indexes().empty());

  ASSERT_TRUE(SetKeep(api(), "raid", 3, absl::StrCat(kGate, R"(, {"id": "own", "min": {}})")).ok());
  const auto clipped =
      api().Get<v1::FindPathsResponse>(R"({"start_x": [0], "start_y": [0], "goal_x": [4],
      "goal_y": [0], "query": {"map": "keep", "instance": "raid", "ignore_patches": ["own"], "clip_cost": 3,
                               "other_goals": [{"x": 4, "y": 1}]}})");
  EXPECT_EQ(clipped.revision(), 3);
  EXPECT_THAT(clipped.costs(), ElementsAre(3));
  EXPECT_THAT(clipped.total_costs(), ElementsAre(7));
  EXPECT_THAT(clipped.clipped(), ElementsAre(true));
  EXPECT_THAT(clipped.goal_indexes(), ElementsAre(1));
}

TEST_F(Ticks, EachNewQueryStandsInABatchOnAnInstance) {
  ASSERT_TRUE(api()
                  .Try("SetInstance", R"({"map": "hop", "instance": "i", "revision": 2, "patches": [
      {"id": "shut", "feature": "over"}, {"id": "fire", "min": {"x": 1, "y": -9}, "max": {"x": 2, "y": 9},
                                          "cost": 3}]})")
                  .ok());
  const auto reply = api().Get<v1::BatchResponse>(
      absl::Substitute(R"({"queries": [
      {"reach": {$0, "start": {}, "max_cost": 99}},
      {"flee": {$0, "start": {}, "threats": [{}], "distance": 4}},
      {"surround": {$0, "target": {}, "movers": [{}], "range": {"min": 1, "max": 1}}},
      {"get_costs": {$0, "sources": [{}], "targets": [{"x": 1}, {"x": 2}, {"x": 3}], "ignore_patches": ["shut"]}},
      {"find_paths": {"query": {$0}}}]})",
                       R"("map": "hop", "instance": "i", "min_revision": 2)"));
  EXPECT_THAT(reply.answers(0).reach().costs(), ElementsAre(0, 3));
  EXPECT_EQ(reply.answers(1).flee().outcome(), v1::OUTCOME_PARTIAL);
  EXPECT_EQ(reply.answers(2).surround().paths().at(0).cost(), 3);
  EXPECT_THAT(reply.answers(3).get_costs().costs(), ElementsAre(3, -1, 8));
  EXPECT_EQ(reply.answers(4).find_paths().revision(), 2);
}

TEST_F(Ticks, BadNumbersAreRefusedByName) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"FindPath", R"("start": {}, "goal": {}, "clip_cost": -1)", "clip_cost"},
      {"FindPath", R"("start": {}, "goal": {}, "range": {"max": 1, "metric": 9})", "metric"},
      {"FindPath", R"("start": {}, "goal": {}, "avoid": [{}])", "avoid"},
      {"FindPath", R"("start": {}, "goal": {}, "avoid": [{"center": {}, "radius": "NaN"}])",
       "avoid.radius"},
      {"FindPath", R"("start": {}, "goal": {}, "avoid": [{"min": {}, "cost": 0.5}])", "avoid.cost"},
      {"FindPath", R"("start": {}, "goal": {}, "avoid": [{"min": {"x": 1}, "max": {}}])",
       "avoid.min"},
      {"RandomPoint", R"("center": {}, "max_cost": "Infinity")", "max_cost"},
      {"Reach", R"("max_cost": 1)", "start"},
      {"Reach", R"("start": {}, "max_cost": -1)", "max_cost"},
      {"Flee", R"("start": {}, "distance": 1)", "threats"},
      {"Flee", R"("start": {}, "threats": [{}], "distance": -1)", "distance"},
      {"Flee", R"("start": {}, "threats": [{}], "clearance": "NaN")", "clearance"},
      {"Surround", R"("target": {}, "movers": [{}])", "range"},
      {"Surround", R"("target": {}, "movers": [{"x": "NaN"}], "range": {"max": 1})", "movers"},
      {"GetCosts", R"("sources": [{}], "targets": [{"y": "-Infinity"}])", "targets"}};
  for (const auto& [call, fields, name] : cases) {
    EXPECT_THAT(api().Try(call, absl::StrCat(R"({"map": "keep", )", fields, "}")),
                Fails(Code::kInvalidArgument, name))
        << fields;
  }
  for (const char* columns :
       {R"("start_x": [0], "start_y": [0])", R"("goal_x": [0])",
        R"("start_x": [0], "start_y": [0], "goal_x": ["NaN"], "goal_y": [0])"}) {
    EXPECT_THAT(
        api().Try("FindPaths", absl::StrCat(R"({"query": {"map": "keep"}, )", columns, "}")),
        Fails(Code::kInvalidArgument, "goal_x"));
  }
}

TEST_F(Ticks, EachListHasALimit) {
  const auto refuses = [&](const auto& request, const char* words,
                           Code code = Code::kInvalidArgument) {
    EXPECT_THAT(StatusOf(api(), request), Fails(code, words));
  };
  const auto fill = [](auto* list, int count) {
    while (list->size() < count) list->Add();
  };
  for (const int count : {1025, 100'000}) {
    v1::FindPathsRequest paths;
    *paths.mutable_query() = AcrossKeep();
    fill(paths.mutable_query()->mutable_avoid(), count);
    refuses(paths.query(), "1024");
    if (count > 1025) refuses(paths, "1024");
    auto flee = MessageFrom<v1::FleeRequest>(R"({"map": "keep", "start": {}})");
    fill(flee.mutable_threats(), count);
    refuses(flee, "256");
    auto pack =
        MessageFrom<v1::SurroundRequest>(R"({"map": "keep", "target": {}, "range": {"max": 1}})");
    fill(pack.mutable_movers(), count);
    refuses(pack, "256");
    auto costs = MessageFrom<v1::GetCostsRequest>(R"({"map": "keep"})");
    fill(costs.mutable_sources(), count);
    fill(costs.mutable_targets(), count);
    refuses(costs, count > 1025 ? "16384" : "262144");
  }
  auto paths = MessageFrom<v1::FindPathsRequest>(R"({"query": {"map": "keep"}})");
  paths.mutable_start_x()->Resize(65'537, 0);
  refuses(paths, "65536");
  v1::BatchRequest batch;
  fill(batch.mutable_crowds(), 4097);
  refuses(batch, "crowds", Code::kResourceExhausted);
  batch.Clear();
  fill(batch.mutable_changes(), 100'000);
  refuses(batch, "changes", Code::kResourceExhausted);
}

TEST_F(Ticks, InstancesCanBeReadBackAndListedByPages) {
  const auto set =
      MessageFrom<v1::SetInstanceRequest>(R"({"map": "keep", "instance": "b", "revision": 4,
      "idle_seconds": 900, "patches": [{"id": "fire", "min": {"x": -1}, "max": {"x": 9}, "cost": 2},
                                       {"id": "gap", "min": {"x": 1, "y": 1}, "rows": [".."]}]})");
  ASSERT_TRUE(StatusOf(api(), set).ok());
  const auto got = api().Get<v1::GetInstanceResponse>(R"({"map": "keep", "instance": "b"})");
  EXPECT_EQ(got.revision(), 4);
  EXPECT_EQ(got.idle_seconds(), 900);
  ASSERT_EQ(got.patches_size(), 2);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(got.patches(i).DebugString(), set.patches(i).DebugString());
  EXPECT_THAT(api().Try("GetInstance", R"({"map": "keep", "instance": "z"})"),
              Fails(Code::kNotFound, "z"));

  for (const char* name : {"c", "a"}) ASSERT_TRUE(SetKeep(api(), name, 1, "").ok());
  ASSERT_TRUE(api().Try("SetInstance", R"({"map": "hop", "instance": "z"})").ok());
  std::vector<std::string> listed;
  v1::ListInstancesRequest request;
  request.set_page_size(3);
  do {
    const auto page = api().Get<v1::ListInstancesResponse>(request);
    for (const v1::InstanceSummary& each : page.instances())
      listed.push_back(absl::StrCat(each.map(), "/", each.instance(), ":", each.patch_count()));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(listed, ElementsAre("hop/z:0", "keep/a:0", "keep/b:2", "keep/c:0"));
  EXPECT_EQ(api().Get<v1::ListInstancesResponse>(R"({"map": "hop"})").instances_size(), 1);
  EXPECT_THAT(api().Try("ListInstances", R"({"map": "moat"})"), Fails(Code::kNotFound, "moat"));
  EXPECT_THAT(api().Try("ListInstances", R"({"page_token": "?"})"),
              Fails(Code::kInvalidArgument, "page_token"));
}

TEST(TicksOnOneWorker, LongChangesAndLongRowsOfPathsLetOthersThrough) {
  const RealServer server({{"keep.map", MapFile(kKeep)}, {"plain.map", OpenMapFile(600, 600)}},
                          {"--workers", "1", "--index", "off"});
  auto paths = MessageFrom<v1::FindPathsRequest>(
      R"({"query": {"map": "plain", "solver": "SOLVER_DIJKSTRA", "shape": "SHAPE_COST_ONLY"}})");
  for (auto* column : {paths.mutable_start_x(), paths.mutable_start_y()}) column->Resize(60'000, 0);
  for (auto* column : {paths.mutable_goal_x(), paths.mutable_goal_y()}) column->Resize(60'000, 599);
  const auto endless = server.api().Start(paths);
  for (int i = 0; i < 20; ++i) EXPECT_EQ(CostOf(server.api(), AcrossKeep()), 4);

  // These begin as its guests, and are cut short between or within their changes.
  v1::BatchRequest batch;
  for (int revision = 1; revision <= 60; ++revision) {
    ReadMessage(absl::Substitute(R"({"map": "plain", "instance": "i", "revision": $0, "patches": [
                    {"id": "wall", "min": {}, "max": {"x": 500, "y": $0}}]})",
                                 revision),
                *batch.add_changes()->mutable_set_instance());
  }
  const auto reply = server.api().Get<v1::BatchResponse>(batch);
  ASSERT_EQ(reply.changes_size(), 60);
  for (int i = 0; i < 60; ++i) EXPECT_EQ(reply.changes(i).revision(), i + 1);

  // And this takes turns with it, and loses nothing between them.
  paths.mutable_query()->set_solver(v1::SOLVER_ASTAR);
  paths.mutable_query()->set_shape(v1::SHAPE_CORNERS);
  for (int i = 0; i < 60'000; ++i) {
    paths.set_goal_x(i, 0);
    paths.set_goal_y(i, 1 + i % 9);
  }
  const auto many = server.api().Get<v1::FindPathsResponse>(paths);
  ASSERT_EQ(many.costs_size(), 60'000);
  for (int i = 0; i < 60'000; ++i)
    ASSERT_TRUE(many.costs(i) == 1 + i % 9 && many.ends(i) == 2 * i + 2);
  EXPECT_EQ(server.Stats().queries(), 21) << "the endless one has ended";
}

TEST(FolderSettings, ReloadTheMapsUnderThem) {
  const RealServer server(
      {{"zone/inner/field.map", MapFile("../..")}, {"other.map", MapFile("../..")}});
  const auto cost = [&](const char* map) {
    return CostOf(server.api(), PathRequest(map, {0, 0}, {1, 1}));
  };
  const auto file = server.folder() / "zone/_folder.settings.json";
  WriteWhole(file, R"({"grid": {"diagonal_cost": 1.25}})");
  EXPECT_TRUE(Eventually([&] { return cost("zone/inner/field") == 1.25; }));
  EXPECT_GT(cost("other"), 1.4);
  server.api().Get<v1::PutMapResponse>(Upload("zone/new", MapFile("../..")));
  EXPECT_EQ(cost("zone/new"), 1.25);
  EXPECT_THAT(StatusOf(server.api(), Upload("zone/_folder", MapFile("."))),
              Fails(Code::kInvalidArgument, "_folder"));

  for (const char* bad : {"", R"({"grid": {"diagonal_cost": 9}})"}) {
    WriteWhole(file, bad);
    EXPECT_TRUE(Eventually([&] {
      const std::string error = server.api().Get<v1::ListMapsResponse>().maps(1).last_error();
      return absl::StrContains(
          error, *bad == 0 ? "_folder.settings.json: emptied" : "_folder.settings.json: grid.");
    }));
    EXPECT_EQ(cost("zone/inner/field"), 1.25);
  }
  std::filesystem::remove(file);
  EXPECT_TRUE(Eventually([&] { return cost("zone/inner/field") > 1.4 && cost("zone/new") > 1.4; }));
}

}  // namespace
}  // namespace jerboa
