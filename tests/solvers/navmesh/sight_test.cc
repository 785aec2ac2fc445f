#include "maps/formats/navmesh/mesh_file.h"
#include "tests/solvers/navmesh/levels.h"
#include "tests/solvers/navmesh/references.h"

namespace jerboa::navmesh {
namespace {

using ::testing::HasSubstr;

RayResult Look(const WorldPtr& world, const Point& from, const Point& to) {
  return Must(world->Raycast({from, to, RayMode::kSight}, SharedWorkspace()));
}

// The share of the way at which a line first meets any triangle, by Moller and Trumbore's test.
double FirstOfEveryTriangle(const Triangles& level, const Point& from, const Point& to) {
  const auto cross = [](const Point& a, const Point& b) {
    return Point{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  };
  double first = kNoWay;
  for (const auto& [i, j, k] : level.triangles) {
    const Point a = Frame().Out(level.vertices[i]);
    const Point ab = Frame().Out(level.vertices[j]) - a;
    const Point ac = Frame().Out(level.vertices[k]) - a;
    const double volume = Dot(ab, cross(to - from, ac));
    if (volume == 0) continue;
    const double u = Dot(from - a, cross(to - from, ac)) / volume;
    const double v = Dot(to - from, cross(from - a, ab)) / volume;
    const double t = Dot(ac, cross(from - a, ab)) / volume;
    if (u >= 0 && v >= 0 && u + v <= 1 && t > 0 && t < 1) first = std::min(first, t);
  }
  return first;
}

TEST(MeshSight, AgreesWithEveryTriangle) {
  for (const std::string& text : {MakeTown(80, 4), Terraces(4)}) {
    MapReport report;
    const std::string bytes = Must(BakeMeshFile(MemorySource("a.obj", {{"a.obj", text}}), report));
    const Triangles level = Must(ReadMeshFile(bytes)).mesh.level;
    const WorldPtr world = Must(LoadTiles(bytes));
    std::mt19937 random(8);
    const std::vector<Point> points = SomePointsOn(*world, 600, random);
    int clear = 0;
    for (size_t i = 1; i < points.size(); ++i) {
      const Point from = points[i - 1] + Point{0, 1.53, 0};
      const Point to = points[i] + Point{0, 0.71, 0};
      const double first = FirstOfEveryTriangle(level, from, to);
      const RayResult ray = Look(world, from, to);
      ASSERT_EQ(ray.clear, first == kNoWay) << i;
      ASSERT_EQ(Look(world, to, from).clear, ray.clear) << i;
      ASSERT_LT(Apart(ray.last, Lerp(from, to, std::min(first, 1.0))), 0.01);
      clear += ray.clear ? 1 : 0;
    }
    EXPECT_GT(clear, 50);
    EXPECT_LT(clear, 550);
  }
}

WorldPtr LowWall() {
  static const WorldPtr world = Must(LoadObj(
      Yard().Block(19, 10, 20, 30, 1.2).text(),
      R"({"doors": [{"id": "gate", "min": {"x":19,"y":0,"z":0}, "max": {"x":20,"y":3,"z":10}}]})"));
  return world;
}

TEST(MeshSight, IsBetweenThePointsAsGiven) {
  EXPECT_TRUE(Look(LowWall(), {15, 1.5, 20}, {25, 1.5, 20}).clear);
  EXPECT_NEAR(Look(LowWall(), {15, 1, 20}, {25, 1, 20}).last.x, 19, 0.01);
  EXPECT_TRUE(Look(LowWall(), {5, 0, 5}, {15, 0, 15}).clear);
  EXPECT_TRUE(Look(LowWall(), {5, 9, 5}, {19, 1, 15}).clear);
  EXPECT_TRUE(Look(LowWall(), {5, 1, 5}, {5, 1, 5}).clear);
  EXPECT_FALSE(
      Look(LowWall(), {10, 1, 10}, {10, -1, 10}).clear);  // Through the seam of two triangles.
  EXPECT_TRUE(Look(LowWall(), {5, 1, 5}, {1e30, 1e30, 5}).clear);
}

TEST(MeshSight, IsStoppedByCratesAndShutDoorsButNotByMud) {
  const Patch crate{"crate", Point{9, 0, 4}, Point{10, 1, 6}};
  Patch mud = crate;
  mud.cost = 3;
  const auto with = [](const Patch& patch) { return Must(LowWall()->Change({}, {patch})); };
  EXPECT_NEAR(Look(with(crate), {5, 0.5, 5}, {30, 0.5, 5}).last.x, 9, 0.01);
  EXPECT_TRUE(Look(with(crate), {5, 1.5, 5}, {30, 1.5, 5}).clear);
  EXPECT_TRUE(Look(with(mud), {5, 0.5, 5}, {30, 0.5, 5}).clear);
  EXPECT_NEAR(Look(with({.id = "g", .feature = "gate"}), {5, 0.5, 5}, {30, 0.5, 5}).last.x, 19,
              0.01);
}

TEST(MeshSight, AnArcherStopsWhereItFirstSeesItsMark) {
  PathQuery query{.start = {15, 1.5, 26}, .goal = {25, 1.5, 26}, .range = GoalRange{0, 15, true}};
  EXPECT_EQ(Find(LowWall(), query).points.size(), 1);
  query.start.y = query.goal.y = 0.5;
  const Path path = Find(LowWall(), query);
  ASSERT_EQ(path.outcome, Outcome::kFound);
  EXPECT_TRUE(Look(LowWall(), path.points.back() + Point{0, 0.5, 0}, query.goal).clear);
  // The edge of the shadow runs from the goal by the wall's end at 20,30.
  EXPECT_NEAR(path.cost, 10 * std::sin(std::atan2(4, 5)), 0.25);
}

TEST(MeshRange, HasAMinimumAndAMetric) {
  const WorldPtr world = Must(LoadObj(Yard().text()));
  for (const bool indexed : {false, true}) {
    ASSERT_TRUE(!indexed || world->BuildIndex({}).ok());
    const auto cost = [&](const Point& start, const GoalRange& range) {
      return Find(world, {.start = start, .goal = {20, 0, 20}, .range = range}).cost;
    };
    EXPECT_NEAR(cost({21, 0, 20}, {5, 8}), 4, 0.02);
    EXPECT_NEAR(cost({21, 0, 20}, {5, 5}), 4, 0.02);
    EXPECT_NEAR(cost({35, 0, 20}, {5, 8}), 7, 0.02);
    EXPECT_EQ(cost({26, 0, 20}, {5, 8}), 0);
    EXPECT_NEAR(cost({30, 0, 30}, {0, 4, false, RangeMetric::kChebyshev}), 6 * std::sqrt(2), 0.02);
    EXPECT_NEAR(cost({30, 0, 30}, {0, 4, false, RangeMetric::kManhattan}), 8 * std::sqrt(2), 0.02);
    EXPECT_EQ(Find(world, {.start = {21, 0, 20}, .goal = {20, 0, 20}, .range = GoalRange{50, 60}})
                  .outcome,
              Outcome::kUnreachable);
  }
}

TEST(MeshSight, AFileOfVersion1OpensAndNamesTheRemedy) {
  const WorldPtr world =
      Must(LoadTiles(ReadWhole("tests/release/97a8022/files/maps/castle-baked.navmesh")));
  EXPECT_EQ(Find(world, {{4, 0, 22}, {14, 5, 3.5}}).outcome, Outcome::kFound);
  EXPECT_THAT(ErrorOf(world->Raycast({.mode = RayMode::kSight}, SharedWorkspace()).status()),
              HasSubstr("bake it again"));
  std::vector<Path> paths;
  EXPECT_THAT(ErrorOf(world->Surround({{}, {{}}, {0, 2, true}}, SharedWorkspace(), paths)),
              HasSubstr("bake it again"));
}

}  // namespace
}  // namespace jerboa::navmesh
