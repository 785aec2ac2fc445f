#include <limits>

#include "tests/solvers/navmesh/levels.h"

namespace jerboa::navmesh {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(MeshPath, AZigzagOf3000PolygonsIsWholeOrLimited) {
  const WorldPtr world = Drawn(Zigzag(3, 750));
  PathQuery query{Mid(0, 0), Mid(2, 1500)};
  const Path whole = Find(world, query);
  ASSERT_EQ(whole.outcome, Outcome::kFound);
  EXPECT_EQ(whole.points.back(), query.goal);
  EXPECT_EQ(whole.points.size(), 2 * 750 + 2);
  EXPECT_NEAR(whole.cost, 750 + 749 * std::sqrt(2) + 2 * std::hypot(1.5, 0.5), 1e-6);

  query.max_expansions = 2000;
  const Path limited = Find(world, query);
  EXPECT_EQ(limited.outcome, Outcome::kLimitReached);
  EXPECT_EQ(limited.expanded, 2000);
  EXPECT_THAT(limited.points, IsEmpty());
  query.allow_partial = true;
  const Path so_far = Find(world, query);
  EXPECT_EQ(so_far.outcome, Outcome::kLimitReached);
  EXPECT_NEAR(so_far.points.back().z, 1000, 2);
}

TEST(MeshPath, GoesPastDetoursNodeLimit) {
  const Path path = Find(Drawn(Zigzag(270, 270)), {Mid(0, 0), Mid(269, 540), Solver::kAStar});
  EXPECT_EQ(path.outcome, Outcome::kFound);
  EXPECT_GT(path.expanded, 65'535);
}

TEST(MeshPath, KeepsToTheWorkspacesCapAndCanBeStopped) {
  const WorldPtr world = Drawn(Zigzag(3, 750));
  const PathQuery query{Mid(0, 0), Mid(2, 1500)};
  Path path;
  for (const size_t cap : {size_t{8} << 10, size_t{100} << 10}) {
    Workspace small(cap);
    ASSERT_EQ(world->FindPath(query, small, path), absl::OkStatus());
    EXPECT_EQ(path.outcome, Outcome::kLimitReached);
    EXPECT_LE(small.Bytes(), cap);
    EXPECT_TRUE(absl::IsResourceExhausted(world->RandomPoint({Mid(0, 0)}, small).status()));
  }
  Workspace workspace;
  ASSERT_EQ(world->FindPath(query, workspace, path), absl::OkStatus());
  const size_t warm = workspace.Bytes();
  EXPECT_GT(warm, 3000 * 32);
  ASSERT_EQ(world->FindPath(query, workspace, path), absl::OkStatus());
  EXPECT_EQ(workspace.Bytes(), warm);
  workspace.set_should_stop([] { return true; });
  EXPECT_TRUE(absl::IsCancelled(world->FindPath(query, workspace, path)));
  EXPECT_TRUE(absl::IsCancelled(world->RandomPoint({Mid(0, 0)}, workspace).status()));
}

TEST(MeshPath, ReachesABalconyByTheRamp) {
  const Path path = Find(Balcony(), {{5, 0.3, 4}, kOnBalcony});
  ASSERT_EQ(path.outcome, Outcome::kFound);
  EXPECT_LT(Apart(path.points.front(), kUnderBalcony), 0.01);
  EXPECT_LT(Apart(path.points.back(), kOnBalcony), 0.21);
  EXPECT_GT(std::ranges::max(path.points, {}, &Point::x).x, 32);
  // The way back is one line in plan, and must still bend at the top of the ramp.
  const Point top = *std::ranges::find_if(path.points, [](const Point& p) { return p.y > 4.5; });
  EXPECT_NEAR(top.x, 25, 2);
}

TEST(MeshPath, CrossesOpenGroundInOneLine) {
  const WorldPtr world =
      Must(LoadObj(LevelMaker().Floor(0, 0, 100, 100).text(), R"({"tile_size": 32})"));
  const Path path = Find(world, {{3, 0, 7}, {91, 0, 40}});
  EXPECT_EQ(path.points.size(), 2);
  EXPECT_NEAR(path.cost, std::hypot(88, 33), 1e-4);
  const Path still = Find(world, {{3, 0, 7}, {3, 0, 7}});
  EXPECT_EQ(still.outcome, Outcome::kFound);
  EXPECT_EQ(still.points.size(), 1);
  EXPECT_EQ(still.cost, 0);
  const Path bare =
      Find(world, {.start = {3, 0, 7}, .goal = {91, 0, 40}, .shape = Shape::kCostOnly});
  EXPECT_EQ(bare.cost, path.cost);
  EXPECT_THAT(bare.points, IsEmpty());
}

TEST(MeshPath, AnotherIslandNeedsNoSearch) {
  const WorldPtr world = Drawn({"....#..", "....#..", "....#.."});
  const Path path = Find(world, {Mid(0, 0), Mid(6, 2)});
  EXPECT_EQ(path.outcome, Outcome::kUnreachable);
  EXPECT_EQ(path.expanded, 0);
  const Path partial = Find(world, {.start = Mid(0, 0), .goal = Mid(6, 2), .allow_partial = true});
  EXPECT_EQ(partial.outcome, Outcome::kPartial);
  EXPECT_EQ(partial.points.back(), (Point{4, 0, 2.5}));
  EXPECT_EQ(Find(Drawn({".#", "#."}), {Mid(0, 0), Mid(1, 1)}).outcome, Outcome::kUnreachable);
}

TEST(MeshPath, SaysWhichEndIsOffTheMesh) {
  const WorldPtr world = Drawn({".....", "..#..", "....."});
  EXPECT_EQ(Find(world, {Mid(2, 1), Mid(0, 0)}).outcome, Outcome::kStartBlocked);
  EXPECT_EQ(Find(world, {Mid(0, 0), Mid(2, 1)}).outcome, Outcome::kGoalBlocked);
  EXPECT_EQ(Find(world, {Mid(0, 0), {4.5, 9, 0.5}}).outcome, Outcome::kGoalBlocked);
  PathQuery query{.start = Mid(0, 1), .goal = {2.4, 0, 1.5}, .snap_radius = 0.3};
  EXPECT_EQ(Find(world, query).outcome, Outcome::kGoalBlocked);
  query.snap_radius = 0.5;
  EXPECT_THAT(Find(world, query).points, ElementsAre(Mid(0, 1), Point{2, 0, 1.5}));
  query.snap_radius = 0;
  query.allow_partial = true;
  EXPECT_EQ(Find(world, query).outcome, Outcome::kPartial);
}

TEST(MeshPath, WildNumbersAreRefusedOrOutOfBounds) {
  const WorldPtr world = Drawn({"..."});
  Workspace& workspace = SharedWorkspace();
  Path path;
  for (const double bad : {std::nan(""), std::numeric_limits<double>::infinity()}) {
    EXPECT_THAT(ErrorOf(world->FindPath({Mid(0, 0), {0, 0, bad}}, workspace, path)),
                HasSubstr("goal"));
  }
  for (const Point& far : {Point{1e30, 0, 0}, {0.5, -1e30, 0.5}, {1e300, 1e300, -1e300}}) {
    EXPECT_EQ(Find(world, {far, Mid(0, 0)}).outcome, Outcome::kOutOfBounds);
    EXPECT_EQ(
        Find(world, {.start = Mid(0, 0), .goal = far, .snap_radius = 1e30, .allow_partial = true})
            .outcome,
        Outcome::kOutOfBounds);
    EXPECT_EQ(Must(world->NearestWalkable({far}, workspace)).outcome, Outcome::kOutOfBounds);
    EXPECT_EQ(Must(world->RandomPoint({far, 1e300}, workspace)).outcome, Outcome::kOutOfBounds);
    EXPECT_FALSE(Must(world->Raycast({Mid(0, 0), far}, workspace)).clear);
    EXPECT_EQ(Must(world->Slide({Mid(0, 0), far}, workspace)).outcome, Outcome::kPartial);
  }
}

TEST(MeshPath, RefusesOtherOptionsByName) {
  const WorldPtr world = Drawn({"..."});
  Path path;
  const auto error = [&](const PathQuery& query) {
    return ErrorOf(world->FindPath(query, SharedWorkspace(), path));
  };
  EXPECT_THAT(error({.solver = Solver::kJps}), HasSubstr("solver jps"));
  EXPECT_EQ(error({.solver = Solver::kIndex}), "(FAILED_PRECONDITION)");
  EXPECT_THAT(error({.heuristic = Heuristic::kOctile}), HasSubstr("heuristic"));
  EXPECT_THAT(error({.shape = Shape::kCells}), HasSubstr("shape"));

  EXPECT_THAT(error({.range = GoalRange{0, 2, true}}), HasSubstr("needs_sight"));
  EXPECT_TRUE(absl::IsNotFound(world->FindPath({.profile = "elf"}, SharedWorkspace(), path)));
  EXPECT_THAT(ErrorOf(world->Raycast({.mode = RayMode::kSight}, SharedWorkspace()).status()),
              HasSubstr("sight"));
}

TEST(MeshPath, PricesTerrainForEachProfile) {
  LevelMaker level;
  level.Floor(0, 0, 10, 30).Floor(20, 0, 30, 30).Floor(10, 20, 20, 30);
  const std::string rules = R"("terrain": {"water": {"cost": 10}}, "profiles": {
      "frog": {"terrain": {"water": {"cost": 0.5}}}, "cat": {"terrain": {"water": {"blocked": true}}}}})";
  const std::string by_volume = R"({"volumes": [{"terrain": "water", "min": {"x":10,"y":-1,"z":0},
      "max": {"x":20,"y":1,"z":20}}], )" +
                                rules;
  for (const WorldPtr& world :
       {Must(LoadObj(LevelMaker(level).Floor(10, 0, 20, 20).text(), by_volume)),
        Must(LoadObj(LevelMaker(level).Material("water").Floor(10, 0, 20, 20).text(),
                     "{" + rules))}) {
    const auto find = [&](const char* profile, const Point& goal) {
      return Find(world, {.start = {5, 0, 5}, .goal = goal, .profile = profile});
    };
    EXPECT_NEAR(find("", {25, 0, 5}).cost, 10 + 2 * std::hypot(5, 15), 1);
    EXPECT_NEAR(find("frog", {25, 0, 5}).cost, 15, 0.5);
    EXPECT_EQ(find("", {15, 0, 5}).outcome, Outcome::kFound);
    EXPECT_EQ(find("cat", {15, 0, 5}).outcome, Outcome::kGoalBlocked);
  }
}

TEST(MeshPath, FindsARoadThatCostsLessThanOne) {
  const WorldPtr world = Drawn({"............", "............", "222222222222"},
                               R"({"terrain": {"road": {"cost": 0.1}}})");
  EXPECT_LT(Find(world, {Mid(0, 1), Mid(11, 1)}).cost, 3);
}

TEST(MeshPath, TakesALinkOnlyItsOwnWay) {
  const WorldPtr world = Balcony(R"({"links": [{"id": "drop", "from": {"x":5,"y":5,"z":6},
      "to": {"x":5,"y":0,"z":10}, "cost": 3}]})");
  const Path down = Find(world, {kOnBalcony, kUnderBalcony});
  EXPECT_THAT(down.links, ElementsAre(LinkUse{1, "drop"}));
  EXPECT_EQ(down.points.size(), 4);
  EXPECT_NEAR(down.cost, 2 + 3 + 6, 0.01);
  EXPECT_THAT(Find(world, {kUnderBalcony, kOnBalcony}).links, IsEmpty());

  const WorldPtr chain = Drawn({".#.#."}, R"({"links": [
      {"id": "a", "from": {"x":0.5,"y":0,"z":0.5}, "to": {"x":2.5,"y":0,"z":0.5}},
      {"id": "b", "from": {"x":2.5,"y":0,"z":0.5}, "to": {"x":4.5,"y":0,"z":0.5}}]})");
  EXPECT_EQ(Find(chain, {Mid(0, 0), Mid(4, 0)}).cost, 4);
  const Path back = Find(chain, {Mid(4, 0), Mid(0, 0)});
  EXPECT_EQ(back.outcome, Outcome::kUnreachable);
  EXPECT_EQ(back.expanded, 0);
}

TEST(MeshPath, WalksAwayFromTheGoalToAFreeTeleport) {
  const WorldPtr world = Drawn({std::string(20, '.')}, R"({"links": [
      {"id": "portal", "from": {"x":0.5,"y":0,"z":0.5}, "to": {"x":18.5,"y":0,"z":0.5}, "cost": 0}]})");
  EXPECT_EQ(Find(world, {Mid(2, 0), Mid(19, 0)}).cost, 3);
  EXPECT_EQ(Find(world, {.start = Mid(2, 0), .goal = Mid(19, 0), .max_cost = 3}).cost, 3);
}

TEST(MeshPath, HoldsMaxCostToThePathItself) {
  const WorldPtr world = Drawn({".#.", ".#.", ".#.", ".#.", "..."});
  PathQuery query{Mid(0, 0), Mid(2, 0)};
  const double cost = Find(world, query).cost;
  query.max_cost = cost;
  EXPECT_EQ(Find(world, query).outcome, Outcome::kFound);
  for (const double most : {cost - 0.01, 1.0}) {
    query.max_cost = most;
    query.allow_partial = false;
    EXPECT_EQ(Find(world, query).outcome, Outcome::kLimitReached);
    query.allow_partial = true;
    const Path cut = Find(world, query);
    EXPECT_EQ(cut.outcome, Outcome::kLimitReached);
    EXPECT_LE(cut.cost, most);
  }
}

TEST(MeshPath, GoesToTheCheapestOfSeveralGoals) {
  const WorldPtr world = Drawn({".#.....#.", ".#.####..", "...#####."});
  PathQuery query{
      .start = Mid(2, 0), .goal = Mid(0, 0), .other_goals = {Mid(8, 0), Mid(1, 0), Mid(5, 0)}};
  EXPECT_EQ(Find(world, query).goal_index, 3);
  query.other_goals.resize(20, Mid(6, 0));
  EXPECT_EQ(Find(world, query).cost, 3);
}

TEST(MeshPath, StopsInRangeEvenOfAGoalThatIsCutOff) {
  const WorldPtr world = Drawn({"........#."});
  PathQuery query{.start = Mid(0, 0), .goal = Mid(9, 0), .range = GoalRange{0, 3}};
  const Path path = Find(world, query);
  EXPECT_EQ(path.outcome, Outcome::kFound);
  EXPECT_NEAR(path.cost, 6, 0.01);
  EXPECT_LE(Apart(path.points.back(), query.goal), 3);
  query.range->max = 1;
  EXPECT_EQ(Find(world, query).outcome, Outcome::kUnreachable);
  query.range->max = 1e30;
  EXPECT_THAT(Find(world, query).points, ElementsAre(query.start));
}

}  // namespace
}  // namespace jerboa::navmesh
