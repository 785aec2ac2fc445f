// Holds the solver to Detour called directly, and to a plain Dijkstra.

#include <queue>
#include <random>
#include <sstream>

#include "absl/strings/str_format.h"
#include "loadtest/navmesh/plain_detour.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "solvers/world/make_world.h"
#include "tests/maps/navmesh/mesh_checks.h"

namespace jerboa::navmesh {
namespace {

template <class Points>
double PlanLength(const Points& points) {
  double length = 0;
  for (size_t i = 1; i < points.size(); ++i) {
    length += std::hypot(points[i].x - points[i - 1].x, points[i].z - points[i - 1].z);
  }
  return length;
}

// One level, served by us and by Detour.
class BesideDetour {
 public:
  explicit BesideDetour(const std::string& obj)
      : bytes_(Must(BakeMeshFile(MemorySource("a.obj", {{"a.obj", obj}}), report_))),
        world_(Must(LoadTiles(bytes_))),
        detour_(Must(ReadMeshFile(bytes_)).mesh.surfaces[0]) {}

  void ComparePath(Vec start, Vec goal) {
    SCOPED_TRACE(testing::PrintToString(std::pair(TripleOf(start), TripleOf(goal))));
    const Path ours = Find(world_, {.start = PointOf(start),
                                    .goal = PointOf(goal),
                                    .solver = Solver::kAStar,
                                    .snap_radius = 2});
    const Path shortest =
        Find(world_, {.start = PointOf(start), .goal = PointOf(goal), .snap_radius = 2});
    ASSERT_EQ(shortest.outcome, ours.outcome);
    const PlainDetour::Answer theirs = detour_.FindPath(start, goal);
    ASSERT_EQ(ours.outcome, theirs.arrived ? Outcome::kFound : Outcome::kUnreachable);
    if (!theirs.arrived) return;
    EXPECT_LT(PlanDistance(VecOf(ours.points.front()), theirs.points.front()), 0.01);
    EXPECT_LT(PlanDistance(VecOf(ours.points.back()), theirs.points.back()), 0.01);
    // Detour rounds the ends of a portal between tiles, and so may cut a corner by a little.
    const double excess = PlanLength(ours.points) - PlanLength(theirs.points);
    const double rounding = 0.05 + 1e-3 * ours.cost;
    EXPECT_LT(excess, rounding);
    if (excess < -rounding) {
      EXPECT_NEAR(PlanLength(ours.points),
                  PlanDistance(theirs.points.front(), theirs.points.back()), 0.01);
    }
    ++(excess < -rounding ? straighter_ : same_);
    ExpectOnMesh(ours);
    EXPECT_LT(PlanLength(shortest.points), PlanLength(ours.points) + 1e-3);
    ExpectOnMesh(shortest);
  }

  void CompareRay(Vec start, Vec goal) {
    start = detour_.Nearest(start).value();
    const RayResult ours =
        Must(world_->Raycast({PointOf(start), PointOf(goal)}, SharedWorkspace()));
    // Detour's ray knows no storeys, so only its end in plan can be compared.
    EXPECT_LT(PlanDistance(VecOf(ours.last), detour_.Raycast(start, goal).value_or(goal)), 0.25)
        << testing::PrintToString(std::pair(TripleOf(start), TripleOf(goal)));
  }

  void CompareAtRandom() {
    for (int i = 0; i < 1000; ++i) {
      const Vec start = detour_.RandomPoint();
      const Vec goal = detour_.RandomPoint();
      if (i == 500) {
        ASSERT_EQ(world_->BuildIndex({}), absl::OkStatus());
      }
      ComparePath(start, goal);
      CompareRay(start, goal);
    }
    EXPECT_GT(same_, 200);
    std::cout << "as long as Detour's: " << same_ << ", straighter: " << straighter_
              << ", farthest from the ground: " << worst_gap_ << "\n";
  }

 private:
  // By Detour's account, every point along the path is over the mesh and near its ground.
  void ExpectOnMesh(const Path& path) {
    for (size_t i = 1; i < path.points.size(); ++i) {
      for (const float t : {0.1F, 0.3F, 0.5F, 0.7F, 0.9F}) {
        const Vec point = Lerp(VecOf(path.points[i - 1]), VecOf(path.points[i]), t);
        const Vec ground = detour_.Nearest(point).value();
        ASSERT_LT(PlanDistance(point, ground), 0.01);
        ASSERT_LE(std::abs(point.y - ground.y), Body().climb);
        worst_gap_ = std::max(worst_gap_, std::abs(point.y - ground.y));
      }
    }
  }

  MapReport report_;
  std::string bytes_;
  WorldPtr world_;
  PlainDetour detour_;
  int same_ = 0;
  int straighter_ = 0;
  float worst_gap_ = 0;
};

TEST(MeshReference, AgreesWithDetourInAGeneratedTown) {
  BesideDetour(MakeTown(160, 3)).CompareAtRandom();
}

TEST(MeshReference, AgreesWithDetourOnTheSampleLevels) {
  SKIP_WITHOUT_TEST_DATA();
  BesideDetour(ReadWhole(TestData() / "navmesh/dungeon.obj")).CompareAtRandom();
  BesideDetour level(ReadWhole(TestData() / "navmesh/nav_test.obj"));
  level.CompareAtRandom();
  std::istringstream lists(ReadWhole(TestData() / "navmesh/nav_mesh_test.txt") + "\n" +
                           ReadWhole(TestData() / "navmesh/raycast_test.txt"));
  int listed = 0;
  for (std::string word; lists >> word;) {
    if (word != "pf" && word != "rc") continue;
    Vec start;
    Vec goal;
    lists >> start.x >> start.y >> start.z >> goal.x >> goal.y >> goal.z;
    word == "pf" ? level.ComparePath(start, goal) : level.CompareRay(start, goal);
    ++listed;
  }
  EXPECT_EQ(listed, 25);
}

constexpr int kSide = 20;

// The cost from cell `from` to each cell by straight steps; a step pays half of each cell's rate.
std::vector<double> CellDijkstra(const std::vector<double>& rates, int from) {
  std::vector<double> costs(rates.size(), kInfinity);
  std::priority_queue<std::pair<double, int>> open;
  for (open.emplace(0, from); !open.empty();) {
    const auto [minus_cost, cell] = open.top();
    open.pop();
    if (costs[cell] != kInfinity) continue;
    costs[cell] = -minus_cost;
    for (const int next : {cell - 1, cell + 1, cell - kSide, cell + kSide}) {
      if (rates[next] > 0) open.emplace(minus_cost - (rates[cell] + rates[next]) / 2, next);
    }
  }
  return costs;
}

TEST(MeshReference, AgreesWithDijkstraAmongShutDoors) {
  int found = 0;
  int unreachable = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::string> rows(kSide, std::string(kSide, '#'));
    std::vector<double> rates(size_t{kSide} * kSide);
    std::vector<Patch> patches;
    std::string doors;
    std::vector<int> free_cells;
    for (int z = 1; z + 1 < kSide; ++z) {
      for (int x = 1; x + 1 < kSide; ++x) {
        if (random() % 100 < seed / 2) continue;
        rows[z][x] = '.';
        if (random() % 10 == 0) {
          const std::string id = std::to_string(patches.size());
          absl::StrAppendFormat(
              &doors, R"(%s{"id":"%s","min":{"x":%d,"y":0,"z":%d},"max":{"x":%d,"y":1,"z":%d}})",
              doors.empty() ? "" : ",", id, x, z, x + 1, z + 1);
          patches.push_back({.id = id, .feature = id});
        } else {
          rates[free_cells.emplace_back(z * kSide + x)] = 1;
        }
      }
    }
    const WorldPtr world = Must(Drawn(rows, R"({"doors":[)" + doors + "]}")->Change({}, patches));
    const int from = free_cells[random() % free_cells.size()];
    const std::vector<double> costs = CellDijkstra(rates, from);
    for (const int to : free_cells) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", cell " << to);
      const Path path = Find(world, {Mid(from % kSide, from / kSide), Mid(to % kSide, to / kSide)});
      ASSERT_EQ(path.outcome, costs[to] == kInfinity ? Outcome::kUnreachable : Outcome::kFound);
      ++(path.outcome == Outcome::kFound ? found : unreachable);
      ASSERT_LE(path.cost, costs[to] + 1e-4);
      ASSERT_NEAR(path.cost, PlanLength(path.points), 1e-9);
      for (size_t i = 1; i < path.points.size(); ++i) {
        for (int k = 0; k < 32; ++k) {
          const Vec p =
              Lerp(VecOf(path.points[i - 1]), VecOf(path.points[i]), static_cast<float>(k) / 32);
          const auto is_free = [&](float dx, float dz) {
            return rates[static_cast<int>(p.z + dz) * kSide + static_cast<int>(p.x + dx)] > 0;
          };
          constexpr float kEdge = 1e-3F;
          ASSERT_TRUE(is_free(kEdge, kEdge) || is_free(kEdge, -kEdge) || is_free(-kEdge, kEdge) ||
                      is_free(-kEdge, -kEdge));
        }
      }
    }
  }
  EXPECT_GT(found, 5000);
  EXPECT_GT(unreachable, 500);
}

}  // namespace
}  // namespace jerboa::navmesh
