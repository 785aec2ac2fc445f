// Every solver against a plain Dijkstra, on seeded maps of odd sizes and many kinds.

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

// Compares `path` with the cheapest of `costs`, which are from its start, among the cells in
// `ends`.
void ExpectCheapest(const Reference& rules, const std::vector<double>& costs,
                    const std::vector<Cell>& ends, const Path& path, Outcome on_arrival) {
  double cheapest = kNoWay;
  for (const Cell end : ends) cheapest = std::min(cheapest, costs[rules.IndexOf(end)]);
  if (cheapest == kNoWay) {
    ASSERT_TRUE(path.outcome == Outcome::kUnreachable || path.outcome == Outcome::kGoalBlocked);
    ASSERT_EQ(path.expanded, 0);
    return;
  }
  ASSERT_EQ(path.outcome, on_arrival) << NameOf(path.solver);
  ASSERT_NEAR(path.cost, cheapest, 1e-7 * (1 + cheapest)) << NameOf(path.solver);
  ASSERT_TRUE(rules.Walks(path)) << NameOf(path.solver);
  ASSERT_NE(std::ranges::find(ends, AsCell(path.points.back())), ends.end());
}

template <class Test>
std::vector<Cell> CellsWhere(const Reference& rules, Test test) {
  std::vector<Cell> cells;
  Box{{0, 0}, {rules.width() - 1, rules.height() - 1}}.ForEach([&](Cell cell) {
    if (test(cell)) cells.push_back(cell);
  });
  return cells;
}

double Apart(Cell a, Cell b) { return std::hypot(a.x - b.x, a.y - b.y); }

// Terrain, a mover named "m" and, if asked, some links.
std::string RandomSettings(std::mt19937& random, int width, int height, bool with_links) {
  const auto cell = [&] {
    const Cell at{Pick(random, width), Pick(random, height)};
    return absl::StrCat(R"({"x":)", at.x, R"(,"y":)", at.y, "}");
  };
  std::string links;
  for (int i = with_links ? Pick(random, 30) : 0; i > 0; --i) {
    const std::string from = cell();
    const std::string to = cell();
    if (from == to) continue;
    absl::StrAppend(&links, links.empty() ? "" : ",", R"({"id":"l)", i, R"(","from":)", from,
                    R"(,"to":)", to, R"(,"cost":)", Pick(random, 3) * 4.5, R"(,"two_way":)",
                    i % 2 == 0 ? "true}" : "false}");
  }
  const std::vector<std::string> ways = {R"("moves":4)",
                                         R"("moves":8)",
                                         R"("corner_rule":"one_free")",
                                         R"("corner_rule":"always")",
                                         R"("diagonal_cost":1)",
                                         R"("diagonal_cost":1.7)"};
  const std::string& way = ways[Pick(random, ways.size())];
  return absl::StrCat(R"({"terrain":{"r":{"cost":0.3},"s":{"cost":4},"~":{"blocked":true}},)",
                      R"("links":[)", links, R"(],"profiles":{"m":{"size":)",
                      1 + Pick(random, 5) / 2, ",", way,
                      R"(,"terrain":{"~":{"blocked":false,"cost":2}}}}})");
}

// Calls check(scene, rules, start, costs from it, random) for several free starts on each map.
template <class MakeScene, class Check>
void OnRandomMaps(uint32_t maps, int longest_side, const char* profile, MakeScene make,
                  Check check) {
  for (uint32_t seed = 0; seed < maps && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    std::mt19937 random(seed);
    const Cell size{1 + Pick(random, longest_side), 1 + Pick(random, longest_side)};
    const Scene scene = make(random, size.x, size.y);
    const Reference rules = scene.Rules(profile);
    for (int i = 0; i < 4; ++i) {
      const Cell start = RandomCell(random, rules);
      if (rules.IsFree(start)) check(scene, rules, start, rules.CostsFrom(start), random);
    }
  }
}

Scene PlainScene(std::mt19937& random, int width, int height) {
  Scene scene = Draw(RandomRows(random, width, height));
  EXPECT_EQ(scene.world->BuildIndex({}), absl::OkStatus());
  return scene;
}

Scene VariedScene(std::mt19937& random, int width, int height) {
  const Rows rows = RandomRows(random, width, height, Pick(random, 3) == 0 ? "." : ".rs~");
  return Draw(rows, RandomSettings(random, width, height, Pick(random, 2) == 0));
}

TEST(RandomMaps, EveryJumpSolverMatchesDijkstra) {
  OnRandomMaps(
      200, 140, "", PlainScene,
      [](const Scene& scene, const Reference& rules, Cell start, const auto& costs,
         std::mt19937& random) {
        for (int i = 0; i < 25; ++i) {
          std::vector<Cell> ends = {RandomCell(random, rules)};
          PathQuery query{.shape = i % 3 == 0 ? Shape::kCells : Shape::kCorners};
          for (int more = i % 5 == 0 ? i : 0; more > 0; --more) {
            query.other_goals.push_back(AsPoint(ends.emplace_back(RandomCell(random, rules))));
          }
          for (const Solver solver :
               {Solver::kJps, Solver::kJpsBit, Solver::kJpsBitPrune, Solver::kJpsBitPre,
                Solver::kJpsBitPrunePre, Solver::kIndex, Solver::kAuto}) {
            query.solver = solver;
            ExpectCheapest(rules, costs, ends, scene.Find(start, ends[0], query), Outcome::kFound);
          }
        }
      });
}

TEST(RandomMaps, TheIndexGivesTheSameCostWithoutUnpacking) {
  OnRandomMaps(60, 100, "", PlainScene,
               [](const Scene& scene, const Reference& rules, Cell start, const auto&,
                  std::mt19937& random) {
                 const Cell goal = RandomCell(random, rules);
                 const Path bare =
                     scene.Find(start, goal, {.solver = Solver::kIndex, .shape = Shape::kCostOnly});
                 EXPECT_EQ(bare.cost, scene.Find(start, goal, {.solver = Solver::kAStar}).cost);
                 EXPECT_TRUE(bare.points.empty());
               });
}

TEST(RandomMaps, EveryAdmissibleHeuristicMatchesDijkstraForEveryMover) {
  OnRandomMaps(
      400, 80, "m", VariedScene,
      [](const Scene& scene, const Reference& rules, Cell start, const auto& costs,
         std::mt19937& random) {
        std::vector<Cell> ends = {RandomCell(random, rules)};
        PathQuery query{.solver = Solver::kDijkstra, .profile = "m"};
        for (int more = Pick(random, 2) * Pick(random, 20); more > 0; --more) {
          query.other_goals.push_back(AsPoint(ends.emplace_back(RandomCell(random, rules))));
        }
        ExpectCheapest(rules, costs, ends, scene.Find(start, ends[0], query), Outcome::kFound);
        query.solver = Solver::kAStar;
        for (int heuristic = 0; heuristic <= 5; ++heuristic) {
          query.heuristic = static_cast<Heuristic>(heuristic);
          if (absl::IsInvalidArgument(scene.Refusal(query))) continue;
          const Path path = scene.Find(start, ends[0], query);
          ExpectCheapest(rules, costs, ends, path, Outcome::kFound);
          if (path.outcome == Outcome::kFound) {
            EXPECT_EQ(AsPoint(ends[path.goal_index]), path.points.back());
          }
        }
      });
}

TEST(RandomMaps, BfsTakesTheFewestStepsAndGreedyArrives) {
  OnRandomMaps(150, 60, "m", VariedScene,
               [](const Scene& scene, const Reference& rules, Cell start, const auto&,
                  std::mt19937& random) {
                 const Cell goal = RandomCell(random, rules);
                 const double steps = rules.CostsFrom(start, true)[rules.IndexOf(goal)];
                 if (steps == kNoWay) return;
                 const Path bfs = scene.Find(
                     start, goal, {.solver = Solver::kBfs, .shape = Shape::kCells, .profile = "m"});
                 EXPECT_TRUE(rules.Walks(bfs));
                 EXPECT_EQ(bfs.points.size(), steps + 1);
                 const Path greedy =
                     scene.Find(start, goal, {.solver = Solver::kGreedy, .profile = "m"});
                 ASSERT_TRUE(rules.Walks(greedy));
                 EXPECT_EQ(greedy.points.back(), AsPoint(goal));
               });
}

TEST(RandomMaps, APartialPathEndsOnTheCheapestOfTheNearestCells) {
  const auto check = [](const char* profile) {
    return [profile](const Scene& scene, const Reference& rules, Cell start, const auto& costs,
                     std::mt19937& random) {
      const Cell goal = RandomCell(random, rules);
      const auto reached =
          CellsWhere(rules, [&](Cell c) { return costs[rules.IndexOf(c)] != kNoWay; });
      double least = kNoWay;
      for (const Cell cell : reached) least = std::min(least, Apart(cell, goal));
      ExpectCheapest(rules, costs,
                     CellsWhere(rules, [&](Cell c) { return Apart(c, goal) < least + 1e-9; }),
                     scene.Find(start, goal, {.profile = profile, .allow_partial = true}),
                     least == 0 ? Outcome::kFound : Outcome::kPartial);
    };
  };
  OnRandomMaps(150, 70, "", PlainScene, check(""));
  OnRandomMaps(200, 60, "m", VariedScene, check("m"));
}

TEST(RandomMaps, ARangeEndsOnTheCheapestCellWithinIt) {
  OnRandomMaps(200, 60, "m", VariedScene,
               [](const Scene& scene, const Reference& rules, Cell start, const auto& costs,
                  std::mt19937& random) {
                 const Cell goal = RandomCell(random, rules);
                 GoalRange range{.min = Pick(random, 4) * 1.5};
                 range.max = range.min + 1 + Pick(random, 20) * 0.5;
                 const auto ends = CellsWhere(rules, [&](Cell cell) {
                   return Apart(cell, goal) >= range.min && Apart(cell, goal) <= range.max;
                 });
                 ExpectCheapest(rules, costs, ends,
                                scene.Find(start, goal, {.profile = "m", .range = range}),
                                Outcome::kFound);
               });
}

TEST(RandomMaps, JumpingToARangesRimMatchesAStar) {
  int jumped = 0;
  OnRandomMaps(60, 130, "", PlainScene,
               [&](const Scene& scene, const Reference& rules, Cell start, const auto&,
                   std::mt19937& random) {
                 for (int i = 0; i < 8; ++i) {
                   const Cell goal = RandomCell(random, rules);
                   PathQuery query{.range = GoalRange{Pick(random, 2) * 1.5,
                                                      1.5 + Pick(random, 32) * 0.5, i % 2 == 0}};
                   const Path path = scene.Find(start, goal, query);
                   query.solver = Solver::kAStar;
                   const Path plain = scene.Find(start, goal, query);
                   ASSERT_EQ(path.outcome, plain.outcome);
                   ASSERT_EQ(path.cost, plain.cost);
                   jumped += path.solver != Solver::kAStar ? 1 : 0;
                 }
               });
  EXPECT_GT(jumped, 100);
}

TEST(RandomMaps, SmoothingClipsNothingAndNeverLengthens) {
  OnRandomMaps(
      150, 80, "", PlainScene,
      [](const Scene& scene, const Reference& rules, Cell start, const auto& costs,
         std::mt19937& random) {
        const Cell goal = RandomCell(random, rules);
        if (costs[rules.IndexOf(goal)] == kNoWay) return;
        const Path path = scene.Find(start, goal, {.shape = Shape::kSmooth});
        double length = 0;
        for (size_t i = 1; i < path.points.size(); ++i) {
          EXPECT_TRUE(rules.HasClearance(AsCell(path.points[i - 1]), AsCell(path.points[i])));
          length += Apart(AsCell(path.points[i - 1]), AsCell(path.points[i]));
        }
        EXPECT_NEAR(path.cost, length, 1e-9);
        EXPECT_LE(path.cost, costs[rules.IndexOf(goal)] + 1e-9);
        EXPECT_EQ(path.points.back(), AsPoint(goal));
      });
}

Patch RandomPatch(std::mt19937& random, const Reference& rules, const std::string& symbols) {
  const Cell min = RandomCell(random, rules);
  const int longest = Pick(random, 8) == 0 ? 80 : 5;
  const Cell max{std::min(min.x + Pick(random, longest), rules.width() - 1),
                 std::min(min.y + Pick(random, longest), rules.height() - 1)};
  Patch patch = Wall(absl::StrCat(Pick(random, 12)), min, max);
  const int form = Pick(random, 3);
  if (form == 1) patch.terrain = symbols[Pick(random, symbols.size())];
  if (form == 2) {
    patch.max.reset();
    patch.rows.assign(max.y - min.y + 1, std::string(max.x - min.x + 1, '.'));
    for (std::string& row : patch.rows) {
      for (char& symbol : row) symbol = symbols[Pick(random, symbols.size())];
    }
  }
  return patch;
}

TEST(RandomMaps, AnInstanceMatchesDijkstraOnItsFlattenedGrid) {
  for (uint32_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    std::mt19937 random(seed);
    const Cell size{1 + Pick(random, 140), 1 + Pick(random, 140)};
    const std::string symbols = std::vector{"#", "#.", "#.rs~"}[seed % 3];
    const Rows rows = RandomRows(random, size.x, size.y, seed % 6 == 5 ? ".rs~" : ".");
    const Scene base = Draw(rows, RandomSettings(random, size.x, size.y, seed % 7 == 0));
    if (seed % 2 == 0) base.world->BuildIndex({}).IgnoreError();
    Scene scene = base;
    std::vector<Patch> stack;
    for (int step = 0; step < 20; ++step) {
      const Patch patch = RandomPatch(random, base.Rules(), symbols);
      const std::string gone = absl::StrCat(Pick(random, 12));
      std::erase_if(stack, [&](const Patch& p) { return p.id == gone || p.id == patch.id; });
      stack.push_back(patch);
      scene = scene.With({patch}, {gone});
      if (step % 7 == 6) scene.world = base.world->Under(scene.world->patches());

      const char* const profile = step % 2 == 0 ? "" : "m";
      Reference rules = base.Rules(profile);
      for (const Patch& each : stack) rules.Paint(each);
      const Cell start = RandomCell(random, rules);
      if (!rules.IsFree(start)) {
        EXPECT_EQ(scene.Find(start, start, {.profile = profile}).outcome, Outcome::kStartBlocked);
        continue;
      }
      const std::vector<double> costs = rules.CostsFrom(start);
      for (int i = 0; i < 8; ++i) {
        const Cell goal = RandomCell(random, rules);
        ExpectCheapest(rules, costs, {goal}, scene.Find(start, goal, {.profile = profile}),
                       Outcome::kFound);
      }
    }
  }
}

}  // namespace
}  // namespace jerboa
