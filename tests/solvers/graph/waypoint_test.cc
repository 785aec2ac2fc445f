#include <random>
#include <set>

#include "solvers/index/hierarchy/hierarchy.h"
#include "tests/conformance/dijkstra.h"
#include "tests/maps/venue/sketch.h"

namespace jerboa {
namespace {

using indoor::Tour;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

absl::StatusOr<std::shared_ptr<const World>> GraphOf(const std::string& text) {
  return ReadWorld(MemorySource("g.graph.json", {{"g.graph.json", text}}));
}

Path Walk(const Tour& tour, const PathQuery& query) {
  Workspace workspace;
  Path path;
  EXPECT_EQ(tour.world->FindPath(query, workspace, path), absl::OkStatus());
  return path;
}

// A road along x, a free one-way portal from behind its start to near its end, and an island.
Tour Road() {
  return Tour(GraphOf(R"({
      "nodes": [{"id":"start","x":2,"y":0}, {"id":"a","x":0,"y":0}, {"id":"b","x":10,"y":0},
                {"id":"c","x":18,"y":0,"type":"door"}, {"id":"d","x":19,"y":0},
                {"id":"island","x":12,"y":5}],
      "edges": [{"from":"a","to":"start"}, {"from":"start","to":"b"}, {"from":"b","to":"c"},
                {"from":"c","to":"d"}, {"from":"a","to":"c","cost":0,"one_way":true,"id":"portal"}]})"));
}

TEST(Waypoints, AFreePortalDoesNotMisleadTheEstimate) {
  for (const Heuristic heuristic : {Heuristic::kAuto, Heuristic::kEuclidean, Heuristic::kZero}) {
    const Path path = Walk(Road(), {.start = {2, 0}, .goal = {19, 0}, .heuristic = heuristic});
    EXPECT_EQ(path.cost, 3);
    EXPECT_THAT(path.points, ElementsAre(Point{2, 0}, Point{0, 0}, Point{18, 0}, Point{19, 0}));
    EXPECT_THAT(path.links, ElementsAre(LinkUse{1, "portal"}));
  }
  EXPECT_EQ(Walk(Road(), {{19, 0}, {2, 0}}).cost, 17);
}

TEST(Waypoints, CostWhatDijkstraFindsOnRandomGraphs) {
  constexpr uint32_t kNodes = 300;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    const auto position = [](uint32_t i) {
      return Point{1.0 * (i % 10), std::floor(i % 100 / 10.0), std::floor(i / 100.0)};
    };
    std::vector<std::string> nodes;
    std::vector<std::string> lines;
    std::vector<GraphEdge> edges;
    const uint32_t shut = random() % kNodes;
    for (uint32_t i = 0; i < kNodes; ++i) {
      nodes.push_back(absl::StrFormat(R"({"id":%d,"x":%g,"y":%g,"z":%g})", i, position(i).x,
                                      position(i).y, position(i).z));
      for (const uint32_t step : {1, 10, 100, 299, 290, static_cast<int>(random() % kNodes)}) {
        if (random() % 2 == 0) continue;
        const uint32_t to = (i + step) % kNodes;
        const double least = seed % 2 == 0 ? 0 : std::ceil(Distance(position(i), position(to)));
        const GraphEdge edge{i, to, least + static_cast<double>(random() % 40) / 8};
        lines.push_back(
            absl::StrFormat(R"({"from":%d,"to":%d,"cost":%g,"one_way":true})", i, to, edge.cost));
        edges.push_back(edge);
      }
    }
    const Tour tour = Tour(GraphOf(absl::StrCat(R"({"nodes":[)", absl::StrJoin(nodes, ","),
                                                R"(],"edges":[)", absl::StrJoin(lines, ","), "]}")))
                          .Shutting(absl::StrCat(shut));
    const uint32_t start = (shut + 1) % kNodes;
    const auto costs = Dijkstra(kNodes, {start}, [&](size_t from, auto visit) {
      for (const GraphEdge& edge : edges) {
        if (edge.from == from && edge.to != shut) visit(edge.to, edge.cost);
      }
    });
    Workspace workspace;
    for (uint32_t goal = 0; goal < kNodes; ++goal) {
      const uint32_t other = goal % 3 == 0 ? random() % kNodes : goal;
      const Path path =
          Walk(tour, {.start = position(start),
                      .goal = position(goal),
                      .heuristic = goal % 2 == 0 ? Heuristic::kAuto : Heuristic::kEuclidean,
                      .other_goals = {position(other)}});
      const bool found = path.outcome == Outcome::kFound;
      ASSERT_EQ(found ? path.cost : INFINITY, std::min(costs[goal], costs[other]))
          << seed << " " << goal;
      if (!found) continue;
      EXPECT_EQ(path.points.back(), position(path.goal_index == 0 ? goal : other));
      EXPECT_TRUE(tour.world->CheckPath({path.points}, workspace).value().valid);
    }
  }
}

TEST(Waypoints, AnInstanceShutsNodesAndLinks) {
  const Tour road = Road();
  const Path before = Walk(road, {{2, 0}, {19, 0}});
  const Tour shut = road.Shutting("portal");
  EXPECT_EQ(Walk(shut, {{2, 0}, {19, 0}}).cost, 17);
  EXPECT_EQ(Walk(road.Shutting("c"), {{2, 0}, {19, 0}}).outcome, Outcome::kUnreachable);
  EXPECT_EQ(Walk(road.Shutting("d"), {{2, 0}, {19, 0}}).outcome, Outcome::kGoalBlocked);
  EXPECT_EQ(Walk(road.Shutting("d"), {.start = {2, 0}, .goal = {19, 0}, .snap_radius = 1}).cost, 2);
  EXPECT_EQ(Walk(road.Shutting("start"), {{2, 0}, {19, 0}}).outcome, Outcome::kStartBlocked);
  Workspace workspace;
  const CheckPathResult check =
      shut.world->CheckPath({before.points, before.links}, workspace).value();
  EXPECT_FALSE(check.valid);
  EXPECT_EQ(check.failed_segment, 1);
}

TEST(Waypoints, HonourTheOptionsOfFindPath) {
  const Tour road = Road();
  const Path none = Walk(road, {{2, 0}, {12, 5}});
  EXPECT_EQ(none.outcome, Outcome::kUnreachable);
  EXPECT_EQ(none.expanded, 0);
  const Path partial = Walk(road, {.start = {2, 0}, .goal = {12, 5}, .allow_partial = true});
  EXPECT_EQ(partial.outcome, Outcome::kPartial);
  EXPECT_EQ(partial.points.back(), (Point{10, 0}));
  EXPECT_EQ(Walk(road, {.start = {19, 0}, .goal = {2, 0}, .max_cost = 17}).outcome,
            Outcome::kFound);
  EXPECT_EQ(Walk(road, {.start = {19, 0}, .goal = {2, 0}, .max_cost = 16}).outcome,
            Outcome::kLimitReached);
  EXPECT_EQ(Walk(road, {.start = {19, 0}, .goal = {2, 0}, .max_expansions = 1}).outcome,
            Outcome::kLimitReached);
  EXPECT_EQ(Walk(road, {.start = {19, 0}, .goal = {2, 0}, .range = GoalRange{0, 8}}).cost, 9);
  EXPECT_EQ(Walk(road, {.start = {50, 0}, .goal = {2, 0}, .snap_radius = 5}).outcome,
            Outcome::kStartBlocked);
  EXPECT_THAT(Walk(road, {{2.1, 0}, {1.9, 0}}).points, ElementsAre(Point{2, 0}));
  EXPECT_EQ(Walk(road, {{2, 0}, {1e30, 0}}).outcome, Outcome::kOutOfBounds);

  Workspace workspace;
  EXPECT_EQ(road.world->NearestWalkable({{1e30, 0}}, workspace)->outcome, Outcome::kOutOfBounds);
  EXPECT_EQ(road.world->RandomPoint({{0, -1e30}}, workspace)->outcome, Outcome::kOutOfBounds);
  EXPECT_FALSE(road.world->CheckPath({.points = {{1e30, 0}}}, workspace)->valid);
  Path path;
  for (const PathQuery& query :
       {PathQuery{.solver = Solver::kJps}, PathQuery{.shape = Shape::kSmooth},
        PathQuery{.heuristic = Heuristic::kOctile}}) {
    EXPECT_TRUE(absl::IsInvalidArgument(road.world->FindPath(query, workspace, path)));
  }
}

TEST(Waypoints, APartialPathGoesAsFarAsMaxCostAllows) {
  const Path path =
      Walk(Road(), {.start = {19, 0}, .goal = {0, 0}, .allow_partial = true, .max_cost = 10});
  EXPECT_EQ(path.outcome, Outcome::kLimitReached);
  EXPECT_THAT(path.points, ElementsAre(Point{19, 0}, Point{18, 0}, Point{10, 0}));
  EXPECT_EQ(path.cost, 9);
}

TEST(Waypoints, APathCanBeCheckedThroughNodesThatShareAPosition) {
  const Tour lift(GraphOf(R"({
      "nodes": [{"id":"hall","x":0,"y":0}, {"id":"low","x":5,"y":0},
                {"id":"high","x":5,"y":0,"floor":1}, {"id":"loft","x":9,"y":0,"floor":1}],
      "edges": [{"from":"hall","to":"low"}, {"from":"low","to":"high","cost":8}, {"from":"high","to":"loft"}]})"));
  const Path path = Walk(lift, {{0, 0}, {9, 0}});
  ASSERT_EQ(path.points.size(), 4);
  Workspace workspace;
  EXPECT_TRUE(lift.world->CheckPath({path.points}, workspace)->valid);
  EXPECT_FALSE(lift.Shutting("high").world->CheckPath({path.points}, workspace)->valid);
  EXPECT_FALSE(lift.world->CheckPath({{{0, 0}, {5, 0}, {9, 0}}}, workspace)->valid);
}

TEST(Waypoints, GiveNearestAndRandomNodes) {
  const Tour road = Road();
  Workspace workspace;
  EXPECT_EQ(road.Shutting("b").world->NearestWalkable({{10, 1}}, workspace)->point, (Point{12, 5}));
  std::set<double> drawn;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    drawn.insert(road.world->RandomPoint({{10, 0}, 8, seed}, workspace)->point.x);
  }
  EXPECT_THAT(drawn, ElementsAre(2, 10, 18));
}

TEST(Waypoints, SayWhatIsWrongWithAFile) {
  const auto error = [](const char* nodes, const char* edges) {
    return GraphOf(absl::StrFormat(R"({"nodes":[{"id":"a","x":0,"y":0}%s],"edges":[%s]})", nodes,
                                   edges))
        .status()
        .ToString();
  };
  EXPECT_THAT(error(R"(,{"id":"a","x":1,"y":1})", ""),
              HasSubstr("nodes[1].id: the id \"a\" is used twice"));
  EXPECT_THAT(error(R"(,{"id":"b","x":1})", ""), HasSubstr("nodes[1].y"));
  EXPECT_THAT(error("", R"({"from":"a","to":"z"})"), HasSubstr("no node has the id \"z\""));
  EXPECT_THAT(error("", R"({"from":"a","to":"a","cost":-1})"), HasSubstr("edges[0].cost"));
  EXPECT_THAT(error("", R"({"from":"a","to":"a","oneway":true})"), HasSubstr("\"oneway\""));
  EXPECT_THAT(GraphOf("{}").status().ToString(), HasSubstr("at least one node"));
  EXPECT_THAT(Road().Warnings(),
              HasSubstr(R"(2 separate pieces, beginning at the nodes "start", "island")"));
}

TEST(Waypoints, ARandomPointNearbyTakesNoSearchOfTheWholeGraph) {
  std::vector<std::string> nodes;
  std::vector<std::string> edges;
  for (int i = 0; i < 5000; ++i) {
    nodes.push_back(absl::StrCat(R"({"y":0,"id":)", i, R"(,"x":)", i, "}"));
    if (i > 0) edges.push_back(absl::StrCat(R"({"from":)", i - 1, R"(,"to":)", i, "}"));
  }
  const auto world = GraphOf(absl::StrCat(R"({"nodes":[)", absl::StrJoin(nodes, ","),
                                          R"(],"edges":[)", absl::StrJoin(edges, ","), "]}"))
                         .value();
  Workspace workspace;
  std::set<double> drawn;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    drawn.insert(world->RandomPoint({{2500, 0}, 2, seed}, workspace).value().point.x);
  }
  EXPECT_THAT(drawn, ElementsAre(2498, 2499, 2500, 2501, 2502));
  EXPECT_LT(workspace.Bytes(), 5000 * 8);
}

TEST(Waypoints, ADenseGraphsIndexKeepsToItsBudget) {
  PlainNetwork network;
  for (uint32_t node = 0; node < 1000; ++node) {
    for (uint32_t hub = 0; hub < 200 && node >= 200; ++hub) network.arcs.Add({hub, hub, 1});
    network.arcs.EndList();
    network.positions.push_back({node < 200 ? 1.0F : node % 2 * 2.0F});
  }
  EXPECT_TRUE(absl::IsResourceExhausted(Hierarchy::Build(network, {50'000'000}).status()));
}

}  // namespace
}  // namespace jerboa
