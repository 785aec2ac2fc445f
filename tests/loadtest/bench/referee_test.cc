#include "loadtest/bench/referee.h"

#include <gmock/gmock.h>

#include <cmath>

#include "loadtest/bench/bench.h"
#include "loadtest/bench/report.h"
#include "maps/formats/table.h"
#include "maps/grid/direction.h"

namespace jerboa {
namespace {

using ::testing::HasSubstr;

// What the referee says of a path from (0,0) to (2,0).
std::string Ruling(const Path& path, const std::string& settings = "") {
  const GridData grid = GridDataFromRows({".#.", "..."}, settings).value();
  const Referee referee(grid);
  const auto length = referee.Judge({0, 0}, {2, 0}, referee.Record(path));
  return length.ok() ? std::to_string(*length) : length.status().ToString();
}

TEST(Referee, CatchesEveryKindOfFoul) {
  const std::vector<Point> around = {{0, 0}, {0, 1}, {2, 1}, {2, 0}};
  EXPECT_EQ(Ruling({.cost = 4, .points = around}), "4.000000");
  EXPECT_THAT(Ruling({.cost = 3.999, .points = around}), HasSubstr("costs 4 and claims 3.999"));
  for (const auto& [points, foul] : std::vector<std::pair<std::vector<Point>, std::string>>{
           {{{0, 0}, {2, 0}}, "enters a wall at 1,0"},
           {{{0, 0}, {1, 1}, {2, 0}}, "cuts a corner at 0,0"},
           {{{0, 0}, {2, 1}, {2, 0}}, "direction that is not allowed"},
           {{{0, 0}, {0, 2}, {2, 2}, {2, 0}}, "leaves the cells' centres"},
           {{{0, 0}, {0, 0.9}, {2, 1}, {2, 0}}, "leaves the cells' centres"},
           {{{0, 0}, {0, 1}}, "does not end"},
           {{{2, 1}, {2, 0}}, "does not begin"},
           {{}, "does not begin"},
       }) {
    EXPECT_THAT(Ruling({.points = points}), HasSubstr(foul));
  }
}

TEST(Referee, ObeysTheSettings) {
  const Path cut = {.cost = 3, .points = {{0, 0}, {1, 1}, {2, 0}}};
  EXPECT_EQ(Ruling(cut, R"({"corner_rule": "one_free", "diagonal_cost": 1.5})"), "3.000000");
  EXPECT_THAT(Ruling(cut, R"({"corner_rule": "one_free", "moves": 4})"), HasSubstr("direction"));
  EXPECT_EQ(Ruling({.cost = 12, .points = {{1, 1}, {5, 1}}},
                   R"({"cell_size": 2, "terrain": {"#": {"cost": 5}}})"),
            "6.000000");
  const Path jump = {.cost = 7, .points = {{0, 0}, {2, 0}}, .links = {{0, "a"}}};
  const std::string link =
      R"({"links": [{"id": "a", "from": {"x": 2, "y": 0}, "to": {"x": 0, "y": 0}, "cost": 7)";
  EXPECT_THAT(Ruling(jump, link + "}]}"), HasSubstr("a link that is not there"));
  EXPECT_EQ(Ruling(jump, link + R"(, "two_way": true}]})"), "7.000000");
}

TEST(Referee, KnowsBoxesKeysAndForcedEntrances) {
  const auto with = [](const std::string& rest) {
    return R"({"links": [{"id": "a", "from": {"x": 0, "y": 1}, "from_max": {"x": 1, "y": 1},
                          "to": {"x": 2, "y": 0}, "cost": 1)" +
           rest;
  };
  const Path by_link{.cost = 3, .points = {{0, 0}, {0, 1}, {1, 1}, {2, 0}}, .links = {{2, "a"}}};
  EXPECT_EQ(Ruling(by_link, with("}]}")), "3.000000");
  EXPECT_THAT(Ruling(by_link, with(R"(, "needs": ["key"]}]})")), HasSubstr("is not there"));
  EXPECT_THAT(Ruling(by_link, with(R"(}], "takes_links": false})")), HasSubstr("is not there"));
  EXPECT_THAT(Ruling(by_link, with(R"(, "forced": true}]})")), HasSubstr("entrance at 0,1"));
  EXPECT_THAT(Ruling({.cost = 4, .points = {{0, 0}, {0, 1}, {2, 1}, {2, 0}}},
                     R"({"links": [{"id": "a", "from": {"x": 1, "y": 1}, "to": {"x": 0, "y": 0},
                                    "forced": true}]})"),
              HasSubstr("crosses a forced entrance at 1,1"));
}

TEST(Referee, KeepsToWallsBetweenCells) {
  GridData grid = GridDataFromRows({"...", "..."}, R"({"diagonal_cost": 1.5})").value();
  grid.walls = {1 << kEast, 0, 0, 0, 0, 0};
  const Referee referee(grid);
  EXPECT_EQ(referee.Shortest({0, 0}, {2, 0}), 3.5);
  EXPECT_EQ(referee.Shortest({2, 0}, {0, 0}), 2);
  EXPECT_THAT(referee.Judge({0, 0}, {2, 0}, {{{0, 0}, {2, 0}}, {}, 2}).status().ToString(),
              HasSubstr("passes through a wall at 0,0"));
}

TEST(Referee, FindsTheLeastCostUnderEachRule) {
  const auto least = [](const std::string& settings, const std::string& profile = "") {
    const GridData grid = GridDataFromRows({"..#..", ".....", "....."}, settings).value();
    return Referee(grid, profile).Shortest({0, 0}, {3, 0}).value_or(-1);
  };
  EXPECT_DOUBLE_EQ(least(R"({"diagonal_cost": 1.5})"), 4.5);
  EXPECT_DOUBLE_EQ(least(R"({"diagonal_cost": 1.5, "corner_rule": "one_free"})"), 4);
  EXPECT_DOUBLE_EQ(least(R"({"moves": 4})"), 5);
  EXPECT_DOUBLE_EQ(least(R"({"terrain": {"#": {"cost": 0.5}}})"), 2.5);
  EXPECT_DOUBLE_EQ(least(R"({"profiles": {"ogre": {"size": 2}}})", "ogre"), 5);
  EXPECT_DOUBLE_EQ(least(R"({"profiles": {"giant": {"size": 3}}})", "giant"), -1);
  EXPECT_DOUBLE_EQ(least(R"({"links": [{"id": "a", "from": {"x": 4, "y": 0}, "to": {"x": 0, "y": 1},
                                        "cost": 0.25, "two_way": true}]})"),
                   2.25);
}

TEST(BenchRows, ATargetBindsOurRowsThatItNames) {
  const std::vector<BenchRow> rows = {
      {.map = "m", .solver = "astar", .mean_us = 50},
      {.map = "m", .workload = "doors", .solver = "hpa", .mean_us = 5},
      {.solver = "slow", .peer = true, .mean_us = 900}};
  for (const char* met : {"mean_us<50", "mean_us>5", "hpa:mean_us<6", "doors:mean_us<6"}) {
    EXPECT_TRUE(CheckTarget(rows, met).ok()) << met;
  }
  EXPECT_EQ(CheckTarget(rows, "mean_us<6").message(), "astar on m missed mean_us<6 with 50");
  EXPECT_FALSE(CheckTarget(rows, "mean_us>6").ok());
  for (const char* idle : {"mean<6", "jps:mean_us<6", "bake_ms<6", "solver<6"}) {
    EXPECT_TRUE(absl::IsNotFound(CheckTarget(rows, idle))) << idle;
  }
  for (const char* malformed : {"", "mean_us", "mean_us<", "mean_us<=5"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(CheckTarget({}, malformed))) << malformed;
  }
}

TEST(BenchRows, OnlyAnInexactSolverMayGoALongerWay) {
  const Trip query = {.length = 10, .tolerance = 0.01};
  const Trip sealed = {.reachable = false};
  const auto wrong = [](const Sample& sample, bool exact) { return Tally({sample}, exact).wrong; };
  EXPECT_EQ(wrong({.trip = &query, .solved = true, .length = 10.005}, true), 0);
  EXPECT_EQ(wrong({.trip = &query, .solved = true, .length = 10.02}, true), 1);
  EXPECT_EQ(wrong({.trip = &query, .solved = true, .length = 12}, false), 0);
  EXPECT_EQ(wrong({.trip = &query, .solved = true, .length = 9}, false), 1);
  EXPECT_EQ(wrong({.trip = &query, .solved = true, .length = 10, .fault = "foul"}, false), 1);
  EXPECT_EQ(wrong({.trip = &query}, false), 1);
  EXPECT_EQ(wrong({.trip = &sealed}, true), 0);
  EXPECT_EQ(wrong({.trip = &sealed, .solved = true, .length = 8}, false), 1);
}

TEST(BenchRows, TalliesTimesAndLengths) {
  const Trip query = {.length = 10, .tolerance = 0};
  std::vector<Sample> samples;
  for (int i = 200; i > 0; --i) {
    samples.push_back({&query, i * 1e3, 1e3, true, i % 2 == 0 ? 10.0 : 12.0, 7});
  }
  const BenchRow row = Tally(samples, /*exact=*/false);
  EXPECT_NEAR(row.total_ms, 20.1, 1e-9);
  EXPECT_NEAR(row.mean_us, 100.5, 1e-9);
  EXPECT_EQ(row.p99_us, 198);
  EXPECT_EQ(row.worst_us, 200);
  EXPECT_EQ(row.first_20_steps_us, 1);
  EXPECT_EQ(row.mean_length, 11);
  EXPECT_EQ(row.mean_expanded, 7);
  EXPECT_NEAR(row.suboptimality.value(), 1.1, 1e-9);
  EXPECT_NEAR(row.worst_suboptimality.value(), 1.2, 1e-9);
}

TEST(BenchRows, TheFastestPassDoesNotHideAWrongOne) {
  BenchRow best;
  KeepBest({.queries = 1, .wrong = 1, .total_ms = 5}, best);
  KeepBest({.queries = 1, .total_ms = 3}, best);
  KeepBest({.queries = 1, .total_ms = 4}, best);
  EXPECT_EQ(best.total_ms, 3);
  EXPECT_FALSE(BenchVerdict({best}).ok());
}

TEST(BenchRows, ComparesWithTheBestRightPeerOfEachMap) {
  std::vector<BenchRow> rows;
  for (const auto& [ours, first, second] : {std::tuple(1., 8., 9.), std::tuple(4., 20., 8.)}) {
    std::vector<BenchRow> map = {{.solver = "astar", .mean_us = ours},
                                 {.solver = "a", .peer = true, .mean_us = first},
                                 {.solver = "b", .peer = true, .mean_us = second},
                                 {.solver = "cheat", .peer = true, .wrong = 1, .mean_us = 0.1},
                                 {.solver = "slow", .peer = true, .error = "timed out"}};
    CompareRows(map);
    rows.insert(rows.end(), map.begin(), map.end());
  }
  const std::vector<BenchRow> summaries = SummariseRows(rows);
  ASSERT_EQ(summaries.size(), 4);
  EXPECT_DOUBLE_EQ(summaries[0].mean_us, 2);
  EXPECT_DOUBLE_EQ(summaries[0].speedup_over_best_peer.value_or(0), 4);
  EXPECT_EQ(summaries[0].least_speedup_over_best_peer, 2);
  EXPECT_TRUE(BenchVerdict(rows).ok());
}

}  // namespace
}  // namespace jerboa
