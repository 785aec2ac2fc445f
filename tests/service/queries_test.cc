#include <set>

#include "tests/service/requests.h"

namespace jerboa {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(FindPath, GivesEachShape) {
  const RealServer server(
      {{"zone/hall.map", MapFile("S..#/###./###G")}, {"keep.map", MapFile(kShutKeep)}});
  const auto find = [&](const std::string& more) {
    return server.api().Get<v1::FindPathResponse>(PathRequest("keep", {0, 0}, {4, 0}, more));
  };
  const v1::FindPathResponse corners = find("");
  EXPECT_EQ(corners.outcome(), v1::OUTCOME_FOUND);
  EXPECT_EQ(corners.cost(), 8);
  EXPECT_THAT(corners.x(), ElementsAre(0, 0, 4, 4));
  EXPECT_THAT(corners.y(), ElementsAre(0, 2, 2, 0));
  EXPECT_THAT(corners.z(), IsEmpty());
  EXPECT_NE(corners.solver(), v1::SOLVER_UNSPECIFIED);
  EXPECT_EQ(corners.map_version(), server.api().Get<v1::ListMapsResponse>().maps(0).map_version());
  EXPECT_EQ(find(R"("shape": "SHAPE_CELLS")").x_size(), 9);
  EXPECT_THAT(find(R"("shape": "SHAPE_COST_ONLY")").x(), IsEmpty());
  EXPECT_EQ(find(R"("solver": "SOLVER_ASTAR", "max_expansions": 3)").outcome(),
            v1::OUTCOME_LIMIT_REACHED);
  EXPECT_EQ(find(R"("other_goals": [{"x": 0, "y": 2}])").goal_index(), 1);

  const auto outcome = [&](Cell start, Cell goal) {
    return server.api().Get<v1::FindPathResponse>(PathRequest("zone/hall", start, goal)).outcome();
  };
  EXPECT_EQ(outcome({0, 0}, {3, 2}), v1::OUTCOME_UNREACHABLE);
  EXPECT_EQ(outcome({0, 1}, {3, 2}), v1::OUTCOME_START_BLOCKED);
  EXPECT_EQ(outcome({0, 0}, {3, 0}), v1::OUTCOME_GOAL_BLOCKED);
  EXPECT_EQ(outcome({0, 0}, {4, 0}), v1::OUTCOME_OUT_OF_BOUNDS);
}

TEST(FindPath, NamesWhatIsWrongWithARequest) {
  const RealServer server({{"keep.map", MapFile(kKeep)}}, {"--index", "off"});
  const auto with = [&](const std::string& more) {
    return StatusOf(server.api(), PathRequest("keep", {0, 0}, {4, 0}, more));
  };
  const auto ask = [&](const char* json) { return server.api().Try("FindPath", json); };
  EXPECT_THAT(ask("{}"), Fails(Code::kInvalidArgument, "map is missing"));
  EXPECT_THAT(ask(R"({"map": "cave"})"), Fails(Code::kNotFound, "no map named \"cave\""));
  EXPECT_THAT(ask(R"({"map": "../keep"})"), Fails(Code::kNotFound, "../keep"));
  EXPECT_THAT(ask(R"({"map": "keep", "goal": {}})"), Fails(Code::kInvalidArgument, "start is"));
  EXPECT_THAT(ask(R"({"map": "keep", "start": {}})"), Fails(Code::kInvalidArgument, "goal is"));
  EXPECT_THAT(ask(R"({"map": "keep", "start": {"x": "NaN"}, "goal": {}})"),
              Fails(Code::kInvalidArgument, "not finite"));
  EXPECT_THAT(with(R"("profile": "ogre")"), Fails(Code::kNotFound, "ogre"));
  EXPECT_THAT(with(R"("max_cost": -1)"), Fails(Code::kInvalidArgument, "max_cost"));
  EXPECT_THAT(with(R"("solver": "SOLVER_INDEX")"), Fails(Code::kFailedPrecondition, "index"));
  EXPECT_THAT(with(R"("min_revision": 1)"), Fails(Code::kInvalidArgument, "needs an instance"));
  EXPECT_THAT(with(R"("ignore_patches": ["a"])"), Fails(Code::kInvalidArgument, "an instance"));

  v1::FindPathRequest request = AcrossKeep();
  request.set_solver(static_cast<v1::Solver>(99));
  EXPECT_THAT(StatusOf(server.api(), request), Fails(Code::kInvalidArgument, "solver 99"));
  for (const char* method : {"FindPath", "Batch", "SetInstance", "PutMap"}) {
    EXPECT_THAT(server.api().Start(method, "\x0a\x7f")->Finish().status(),
                Fails(Code::kInvalidArgument, "well-formed"));
  }
  EXPECT_THAT(server.api().Start("FindPath", "\x0a\x01\xff")->Finish().status(),
              Fails(Code::kInvalidArgument, "UTF-8"));
}

TEST(Errors, StayReadableWhateverTheyQuote) {
  const RealServer server({{"keep.map", MapFile(kKeep)}, {"bad\xff.map", "type \xfe\n"}});
  std::string name = "a";  // So that a cut falls inside a character.
  for (int i = 0; i < 10'000; ++i) name += "é";
  v1::FindPathRequest request = PathRequest(name, {0, 0}, {1, 0});
  EXPECT_THAT(StatusOf(server.api(), request), Fails(Code::kNotFound, "aéé"));
  EXPECT_EQ(server.api().Get<v1::BatchResponse>(Repeated(request, 1)).answers(0).error().code(), 5);
  request.set_map("keep");
  request.set_profile(name);
  EXPECT_THAT(StatusOf(server.api(), request), Fails(Code::kNotFound, "aéé"));
  EXPECT_EQ(server.api().Get<v1::ListMapsResponse>().maps_size(), 2);
}

TEST(Batch, AnswersEachItemAsItsOwnCallWould) {
  const RealServer server({{"keep.map", MapFile(kShutKeep)}});
  const auto batch = MessageFrom<v1::BatchRequest>(R"({"queries": [
      {"find_path": {"map": "keep", "start": {}, "goal": {"x": 4}}},
      {"raycast": {"map": "keep", "start": {}, "goal": {"x": 4}}},
      {"nearest_walkable": {"map": "keep", "point": {"x": 2, "y": 1}}},
      {"random_point": {"map": "keep", "center": {}, "radius": 1, "seed": 5}},
      {"check_path": {"map": "keep", "x": [0, 1, 4], "y": [0, 0, 0]}},
      {"slide": {"map": "keep", "start": {}, "goal": {"x": 4}}},
      {"get_flow_field": {"map": "keep", "goals": [{"x": 4}]}},
      {"get_map": {"map": "keep", "window": {"min": {"x": 1}, "max": {"x": 9, "y": 1}}}},
      {"find_route": {"map": "keep", "start": {}, "goal": {}}},
      {"find_path": {"map": "cave"}},
      {"check_path": {"map": "keep", "x": [0, 1], "y": [0]}},
      {}]})");
  const auto answers = server.api().Get<v1::BatchResponse>(batch).answers();
  ASSERT_EQ(answers.size(), 12);
  EXPECT_EQ(answers[0].find_path().cost(), 8);
  EXPECT_FALSE(answers[1].raycast().clear());
  EXPECT_EQ(answers[1].raycast().last().x(), 1);
  EXPECT_EQ(answers[2].nearest_walkable().point().y(), 2);
  EXPECT_EQ(answers[3].random_point().outcome(), v1::OUTCOME_FOUND);
  EXPECT_LE(answers[3].random_point().point().x() + answers[3].random_point().point().y(), 1);
  EXPECT_EQ(answers[4].check_path().failed_segment(), 1);
  EXPECT_EQ(answers[5].slide().outcome(), v1::OUTCOME_PARTIAL);
  EXPECT_EQ(answers[6].get_flow_field().costs_size(), 15);
  EXPECT_EQ(answers[7].get_map().width(), 5);
  EXPECT_EQ(answers[7].get_map().window().max().x(), 4);
  EXPECT_EQ(answers[7].get_map().walkable(), "\x8d");  // .#.. and then ###., lowest bit first.
  EXPECT_EQ(answers[8].find_route().legs(0).map(), "keep");
  EXPECT_EQ(answers[9].error().code(), 5);
  EXPECT_FALSE(answers[9].error().resend_instance());
  EXPECT_THAT(answers[10].error().message(), testing::HasSubstr("one length"));
  EXPECT_EQ(answers[11].error().code(), 3);

  for (int i = 0; i < 8; ++i) {
    const v1::Query& query = batch.queries(i);
    const auto& request = query.GetReflection()->GetMessage(
        query, v1::Query::descriptor()->FindFieldByNumber(query.kind_case()));
    const auto& answer = answers[i].GetReflection()->GetMessage(
        answers[i], v1::Answer::descriptor()->FindFieldByNumber(query.kind_case()));
    EXPECT_EQ(server.api().Start(request)->Finish().value_or(""), answer.SerializeAsString()) << i;
  }
  EXPECT_THAT(server.api().Get<v1::BatchResponse>().answers(), IsEmpty());
}

TEST(Stream, AnswersEveryBatchUnderItsId) {
  const RealServer server({{"keep.map", MapFile(kKeep)}}, {"--max-batch", "10"});
  const auto stream = server.api().Open("Stream");
  constexpr int kBatches = 100;
  for (int id = 0; id < kBatches; ++id) {
    ASSERT_TRUE(stream->Write(StreamBatch(id, PathRequest("keep", {0, 0}, {id % 5, 0}), id % 12)));
  }
  stream->EndWrites();
  std::set<uint64_t> ids;
  for (int i = 0; i < kBatches; ++i) {
    const v1::StreamResponse response = NextAnswers(*stream);
    ids.insert(response.id());
    const bool too_large = response.id() % 12 > 10;
    EXPECT_EQ(response.error().code(), too_large ? 8 : 0);
    EXPECT_EQ(response.answers_size(), too_large ? 0 : response.id() % 12);
    for (const v1::Answer& answer : response.answers()) {
      EXPECT_EQ(answer.find_path().cost(), response.id() % 5);
    }
  }
  EXPECT_EQ(ids.size(), kBatches);
  EXPECT_EQ(stream->Finish().status(), absl::OkStatus());
  EXPECT_TRUE(Eventually([&] { return server.Stats().streams() == 0; }));
}

TEST(FlowField, OfAWholeLargeMapFitsADefaultClient) {
  const RealServer server({{"plain.map", OpenMapFile(1024, 768)}}, {"--index", "off"});
  const auto ask = [&](const std::string& more) {
    return server.api().Get<v1::GetFlowFieldResponse>(R"({"map": "plain", "goals": [{}])" + more +
                                                      "}");
  };
  const v1::GetFlowFieldResponse whole = ask("");
  ASSERT_EQ(whole.costs_size(), 1024 * 768);
  EXPECT_EQ(whole.costs(1023), 1023);
  EXPECT_EQ(whole.directions().substr(0, 2), "\x09\x05");
  EXPECT_TRUE(ask("").directions() == whole.directions());
  EXPECT_EQ(server.Stats().flow_cache().hits(), 1);

  const auto part =
      ask(R"(, "directions_only": true, "window": {"min": {"y": 1}, "max": {"y": 2}})");
  EXPECT_EQ(part.directions(), "\x07\x07");
  EXPECT_THAT(part.costs(), IsEmpty());
}

TEST(FindRoute, GoesByFloorsAndObeysAnInstance) {
  const RealServer server({{"hall.geojson", ReadWhole("demo/guildhall.geojson")}});
  const auto route = [&](const std::string& more) {
    return server.api().Get<v1::FindRouteResponse>(
        R"({"map": "hall", "start": {"place": "Reception"}, "goal": {"place": "Library"},
            "accessible": true)" +
        more + "}");
  };
  const v1::FindRouteResponse open = route("");
  ASSERT_EQ(open.legs_size(), 2);
  EXPECT_FALSE(open.legs(0).has_entry());
  EXPECT_EQ(open.legs(0).exit().kind(), "lift");
  EXPECT_EQ(open.legs(1).floor_name(), "Upper");
  EXPECT_GT(open.legs(1).doors_size(), 0);
  EXPECT_EQ(route("").SerializeAsString(), open.SerializeAsString());
  EXPECT_EQ(server.Stats().path_cache().hits(), 1);

  ASSERT_EQ(server.api().Try("SetInstance", R"({"map": "hall", "instance": "night",
                             "patches": [{"id": "a", "feature": "lift-door-1"}]})"),
            absl::OkStatus());
  EXPECT_EQ(route(R"(, "instance": "night")").outcome(), v1::OUTCOME_UNREACHABLE);
  EXPECT_EQ(route(R"(, "instance": "night", "ignore_patches": ["a"])").cost(), open.cost());
}

TEST(PathCache, ServesSlowSolversOnly) {
  const RealServer server({{"keep.map", MapFile(kKeep)},
                           {"bog.map", MapFile("S9G/...")},
                           {"bog.settings.json", R"({"terrain": {"9": {"cost": 9}}})"}});
  const auto hits_of_repeat = [&](const v1::FindPathRequest& request) {
    const uint64_t before = server.Stats().path_cache().hits();
    const auto first = server.api().Start(request)->Finish();
    EXPECT_EQ(first.status(), absl::OkStatus());
    EXPECT_EQ(server.api().Start(request)->Finish(), first);
    return server.Stats().path_cache().hits() - before;
  };
  const std::string astar = R"("solver": "SOLVER_ASTAR")";
  EXPECT_EQ(hits_of_repeat(AcrossKeep()), 0);
  EXPECT_EQ(hits_of_repeat(PathRequest("keep", {0, 0}, {4, 0}, astar)), 1);
  EXPECT_EQ(hits_of_repeat(PathRequest("keep", {0, 0}, {4, 0}, astar + R"(, "max_cost": 2)")), 1);
  EXPECT_EQ(hits_of_repeat(PathRequest("bog", {0, 0}, {2, 0})), 1);
  EXPECT_EQ(server.Stats().path_cache().hit_rate(), 0.5);

  const auto in_raid = PathRequest("keep", {0, 0}, {4, 0}, astar + R"(, "instance": "raid")");
  ASSERT_EQ(SetKeep(server.api(), "raid", 1, kGate), absl::OkStatus());
  EXPECT_EQ(CostOf(server.api(), in_raid), 8);
  ASSERT_TRUE(server.api().Try("DeleteInstance", R"({"map": "keep", "instance": "raid"})").ok());
  ASSERT_EQ(SetKeep(server.api(), "raid", 1, ""), absl::OkStatus());
  EXPECT_EQ(CostOf(server.api(), in_raid), 4);
  server.api().Get<v1::PutMapResponse>(Upload("keep", MapFile(kShutKeep)));
  EXPECT_EQ(CostOf(server.api(), PathRequest("keep", {0, 0}, {4, 0}, astar)), 8);
  EXPECT_TRUE(Eventually([&] { return server.Stats().path_cache().entries() == 2; }));
}

TEST(PathCache, ForgetsAFailureOnceTheLandmarksMendIt) {
  // Large, so that the first answer comes before the landmarks; the wall misleads a plain A*.
  std::string rows = "9" + std::string(1499, '.');
  for (int y = 1; y < 1000; ++y)
    rows += "/" + std::string(750, '.') + (y < 990 ? "#" : ".") + std::string(749, '.');
  const RealServer server(
      {{"moor.map", MapFile(rows)}, {"moor.settings.json", R"({"terrain": {"9": {"cost": 9}}})"}});
  const auto request = PathRequest("moor", {740, 900}, {760, 900}, R"("max_expansions": 4000)");
  EXPECT_TRUE(Eventually([&] {
    return server.api().Get<v1::FindPathResponse>(request).outcome() == v1::OUTCOME_FOUND;
  }));
}

TEST(PathCache, CanBeTurnedOff) {
  const RealServer server({{"keep.map", MapFile(kKeep)}}, {"--path-cache", "0"});
  const auto request = PathRequest("keep", {0, 0}, {4, 0}, R"("solver": "SOLVER_ASTAR")");
  server.api().Get<v1::BatchResponse>(Repeated(request, 3));
  EXPECT_EQ(server.Stats().queries(), 3);
  EXPECT_EQ(server.Stats().path_cache().ByteSizeLong(), 0);
}

TEST(Windows, ThatAreLargeComeWhole) {
  const RealServer server({{"wide.map", OpenMapFile(400, 300)}});
  const auto map =
      server.api().Get<v1::GetMapResponse>(R"({"map":"wide", "regions":true, "costs":true})");
  EXPECT_EQ(map.walkable(), std::string(400 * 300 / 8, '\xFF'));
  EXPECT_EQ(std::ranges::count(map.regions(), 1), 400 * 300);
  EXPECT_EQ(std::ranges::count(map.costs(), 1), 400 * 300);
  for (int asked = 0; asked < 2; ++asked) {  // The second time from the cache.
    const auto field = server.api().Get<v1::GetFlowFieldResponse>(
        R"({"map":"wide", "goals":[{"x":399, "y":299}]})");
    EXPECT_EQ(field.window().max().x(), 399);
    EXPECT_EQ(field.directions().at(400 * 300 - 1), 9);
    EXPECT_EQ(field.costs().at(400 * 299), 399);
  }
}

}  // namespace
}  // namespace jerboa
