#include "solvers/workspace.h"

#include <gtest/gtest.h>

#ifdef JERBOA_JEMALLOC
#include <jemalloc/jemalloc.h>
#endif

#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

Path FindIn(Workspace& workspace, const Scene& scene, Cell from, Cell to, Solver solver) {
  Path path;
  EXPECT_EQ(scene.world->FindPath({AsPoint(from), AsPoint(to), solver}, workspace, path),
            absl::OkStatus());
  return path;
}

Scene OpenField(int side) { return Draw(Rows(side, std::string(side, '.'))); }

TEST(Workspace, ASearchPastTheCapIsALimitAndHarmsNothing) {
  const Scene scene = OpenField(400);
  Workspace workspace(200'000);
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(FindIn(workspace, scene, {0, 0}, {399, 399}, Solver::kDijkstra).outcome,
              Outcome::kLimitReached);
    EXPECT_LT(workspace.Bytes(), 203'000);
    EXPECT_EQ(FindIn(workspace, scene, {0, 0}, {20, 0}, Solver::kDijkstra).cost, 20);
  }
}

TEST(Workspace, TheDefaultCapFitsADijkstraOverAWholeLargeMapAndThenShrinks) {
  const Scene scene = OpenField(2048);
  Workspace workspace;
  const Path path = FindIn(workspace, scene, {0, 0}, {2047, 2047}, Solver::kDijkstra);
  EXPECT_EQ(path.outcome, Outcome::kFound);
  EXPECT_EQ(path.expanded, 2048 * 2048 - 1);
  workspace.Shrink(1 << 20);
  EXPECT_LE(workspace.Bytes(), 1 << 20);
  EXPECT_EQ(FindIn(workspace, scene, {0, 0}, {20, 0}, Solver::kAStar).cost, 20);
}

TEST(Workspace, ASearchStopsWhenAsked) {
  Workspace workspace;
  int asked = 0;
  workspace.set_should_stop([&] { return ++asked == 3; });
  Path path;
  EXPECT_TRUE(absl::IsCancelled(
      OpenField(400).world->FindPath({{0, 0}, {399, 399}, Solver::kDijkstra}, workspace, path)));
  EXPECT_EQ(asked, 3);
}

#ifdef JERBOA_JEMALLOC

uint64_t ThreadCounter(const char* name) {
  uint64_t bytes = 0;
  size_t size = sizeof(bytes);
  EXPECT_EQ(mallctl(name, &bytes, &size, nullptr, 0), 0);
  return bytes;
}

uint64_t HeldByThread() {
  return ThreadCounter("thread.allocated") - ThreadCounter("thread.deallocated");
}

TEST(Maps, WithTheSameGroundHoldItsTablesOnce) {
  std::mt19937 random(6);
  Rows rows(301, std::string(301, '.'));
  for (int walls = 0; walls < 3000; ++walls) rows[1 + Pick(random, 299)][Pick(random, 301)] = '#';
  std::vector<std::shared_ptr<const World>> worlds;
  const auto cost_of = [&](const std::string& settings) {
    const uint64_t before = HeldByThread();
    worlds.push_back(Draw(rows, settings).world);
    EXPECT_TRUE(worlds.back()->BuildIndex({}).ok());
    return HeldByThread() - before;
  };
  const uint64_t first = cost_of("");
  EXPECT_LT(cost_of(R"({"terrain": {".": {"cost": 2}}})"), first / 10);
  worlds.erase(worlds.begin());
  Workspace workspace;
  Path path;
  ASSERT_TRUE(worlds[0]->FindPath({{0, 0}, {300, 300}, Solver::kIndex}, workspace, path).ok());
  EXPECT_NEAR(path.cost, 2 * Draw(rows).Find({0, 0}, {300, 300}, {.solver = Solver::kAStar}).cost,
              1e-6);
}

// Queries of about 200 cells on a 2000x2000 map with scattered walls up to `longest` cells long.
struct LargeMap {
  LargeMap(int walls, int longest) {
    std::mt19937 random(6);
    Rows rows(2000, std::string(2000, '.'));
    while (walls-- > 0) {
      const Cell at{Pick(random, 2000 - longest), Pick(random, 2000 - longest)};
      Box{at, {at.x + Pick(random, longest), at.y + Pick(random, longest)}}.ForEach(
          [&](Cell cell) { rows[cell.y][cell.x] = '#'; });
    }
    scene = Draw(rows);
    while (queries.size() < 500) {
      const Point from{200.0 + Pick(random, 1600), 200.0 + Pick(random, 1600)};
      const double angle = Pick(random, 628) / 100.0;
      queries.push_back({from, {from.x + 175 * std::cos(angle), from.y + 175 * std::sin(angle)}});
    }
  }

  void Answer(Workspace& workspace, Path& path) const {
    for (const PathQuery& query : queries)
      ASSERT_TRUE(scene.world->FindPath(query, workspace, path).ok());
  }

  Scene scene;
  std::vector<PathQuery> queries;
};

TEST(Workspace, SixteenHoldFourMegabytesByTheAllocatorsCount) {
  for (const LargeMap& map : {LargeMap(890'000, 1), LargeMap(10'000, 10), LargeMap(2'500, 40)}) {
    const uint64_t before = HeldByThread();
    Workspace workspace;
    Path path;
    map.Answer(workspace, path);
    const uint64_t bytes = HeldByThread() - before;
    EXPECT_LE(16 * bytes, 4'000'000);
    EXPECT_NEAR(workspace.Bytes(), bytes, 0.25 * bytes);
  }
}

TEST(Workspace, AWarmSearchAllocatesNothing) {
  LargeMap map(1'000, 40);
  ASSERT_TRUE(map.scene.world->BuildIndex({}).ok());
  map.queries.resize(40);
  for (const Solver solver : {Solver::kAuto, Solver::kAStar, Solver::kJpsBitPrune,
                              Solver::kJpsBitPrunePre, Solver::kIndex}) {
    for (PathQuery& query : map.queries) query.solver = solver;
    Workspace workspace;
    Path path;
    const uint64_t cold = ThreadCounter("thread.allocated");
    map.Answer(workspace, path);
    const uint64_t warm = ThreadCounter("thread.allocated");
    map.Answer(workspace, path);
    EXPECT_EQ(ThreadCounter("thread.allocated"), warm) << NameOf(solver);
    EXPECT_GT(warm, cold);
  }
}

#endif

TEST(Workspace, SearchesAndFloodsShareOneCap) {
  constexpr size_t kCap = 4 << 20;
  const Scene scene = Draw(Rows(520, std::string(520, '.')));
  Workspace workspace(kCap);
  Path path;
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(
        scene.world->FindPath({.goal = {300, 300}, .solver = Solver::kDijkstra}, workspace, path)
            .ok());
    EXPECT_EQ(path.outcome, Outcome::kFound);
    EXPECT_GT(workspace.Bytes(), kCap / 2);
    EXPECT_LE(workspace.Bytes(), kCap);
    ASSERT_EQ(
        scene.world->GetFlowField({.goals = {{519, 519}}, .window = Box{}}, workspace).status(),
        absl::OkStatus());
    EXPECT_GT(workspace.Bytes(), kCap / 2);
    EXPECT_LE(workspace.Bytes(), kCap);
  }
}

}  // namespace
}  // namespace jerboa
