#include "loadtest/bench/bench.h"

#include <gmock/gmock.h>

#include <csignal>

#include "base/json_reader.h"
#include "loadtest/bench/process.h"
#include "loadtest/bench/report.h"
#include "tests/files.h"

namespace jerboa {
namespace {

using ::testing::HasSubstr;

class Bench : public ::testing::Test {
 protected:
  Bench() {
    AddMap("a");
    options_.maps = folder_.path() / "maps/a.map";
    options_.solvers = {Solver::kAStar};
  }

  void AddMap(const std::string& name, const std::string& last_length = "5") {
    const auto file = folder_.path() / "maps" / (name + ".map");
    WriteWhole(file, "width 3\r\nheight 3\r\nmap\r\n.#.\r\n.#.\r\n...\r\n");
    WriteWhole(file.string() + ".scen",
               "version 1\n0 m 3 3 0 0 0 0 0\n0 m 3 3 0 0 0 2 2\n"
               "0 m 3 3 0 0 2 0 6\n0 m 3 3 0 0 2 1 " +
                   last_length);
  }

  // A peer that runs the shell commands `pre` and `run` for the competition's two steps.
  void AddPeer(const std::string& name, const std::string& pre, const std::string& run) {
    const auto program = folder_.path() / name / "run";
    WriteWhole(program, "#!/bin/sh\nif [ $1 = -pre ]; then " + pre + "; else " + run + "; fi\n");
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
    options_.peers.push_back(program);
  }

  std::vector<BenchRow> Rows() {
    const auto rows = RunBench(options_);
    EXPECT_TRUE(rows.ok()) << rows.status();
    return rows.value_or(std::vector<BenchRow>());
  }

  std::string Refusal() { return RunBench(options_).status().ToString(); }

  TempFolder folder_;
  BenchOptions options_;
};

// Gives the published length of each query, in 2 microseconds.
constexpr char kCopyingPeer[] =
    R"(awk 'NR == 1 {print "path_length,ref_length,time_cost"} NR > 1 {print $9","$9",2000"}' )"
    "$3 > result.csv";

TEST_F(Bench, GivesARowForEachSolverAndNumberOfThreads) {
  options_.solvers = {Solver::kAStar, Solver::kAuto};
  options_.threads = 3;
  options_.repeat = 2;
  const std::vector<BenchRow> rows = Rows();
  ASSERT_EQ(rows.size(), 4);
  EXPECT_TRUE(BenchVerdict(rows).ok()) << BenchVerdict(rows);
  EXPECT_EQ(rows[1].solved, 12);
  EXPECT_TRUE(rows[1].speedup_over_one_thread.has_value());
  EXPECT_TRUE(rows[2].speedup_over_astar.has_value());

  const Json json = Json::Parse(BenchJson(rows), "rows");
  const Json row = json.Items().at(0);
  EXPECT_EQ(row["solver"].String(), "astar");
  EXPECT_EQ(row["queries"].Number(), 4);
  EXPECT_EQ(row["wrong"].Number(), 0);
  EXPECT_EQ(row["mean_length"].Number(), 3.25);
  for (const char* name : {"mean_us", "p99_us", "preprocess_ms", "map_bytes", "mean_expanded"}) {
    EXPECT_GT(row[name].Number(), 0) << name;
  }
  EXPECT_TRUE(json.status().ok()) << json.status();
}

TEST_F(Bench, FailsIfAnExactSolverMissesThePublishedLength) {
  AddMap("a", "4.83");
  const std::vector<BenchRow> rows = Rows();
  EXPECT_THAT(BenchVerdict(rows).ToString(),
              HasSubstr("astar on a: 1 of 4 answers are wrong; first 0,0 to 2,1: length 5"));
  EXPECT_THAT(BenchTable(rows), HasSubstr("first wrong: 0,0 to 2,1"));
}

TEST_F(Bench, ChoosesQueriesByLengthAndSpreadsTheLimit) {
  options_.selection = {.limit = 2};
  EXPECT_EQ(Rows().at(0).mean_length, 3.5);
  options_.selection = {.min_length = 2, .max_length = 5.5};
  EXPECT_EQ(Rows().at(0).queries, 2);
  options_.selection = {.min_length = 100};
  EXPECT_THAT(Refusal(), HasSubstr("no query has a length"));
}

TEST_F(Bench, AFolderEndsWithSummaries) {
  AddMap("deep/b<&");
  options_.maps = folder_.path() / "maps";
  const std::vector<BenchRow> rows = Rows();
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[1].map, "deep/b<&");
  EXPECT_EQ(rows[2].queries, 8);
  EXPECT_THAT(BenchTable(rows), HasSubstr("geometric mean of 2 maps"));
  EXPECT_THAT(BenchChart(rows), HasSubstr(">deep/b&lt;&amp;</text>"));
}

TEST_F(Bench, RefusesFilesThatDoNotFit) {
  options_.scenarios = folder_.path() / "other.scen";
  EXPECT_THAT(Refusal(), HasSubstr("other.scen"));
  WriteWhole(options_.scenarios, "0 m 9 9 0 0 8 8 11.31");
  EXPECT_THAT(Refusal(), HasSubstr("is for a 9x9 map"));
  options_.peers = {folder_.path() / "nothing"};
  EXPECT_THAT(Refusal(), HasSubstr("cannot run the peer"));
}

TEST_F(Bench, RunsAPeerOnAPlainMapAndLeavesItsFolderAlone) {
  WriteWhole(folder_.path() / "entry/config", "12345");
  AddPeer("entry", "grep -qx '.@.' $2 && cp config index_data/", kCopyingPeer);
  const std::vector<BenchRow> rows = Rows();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].error, "");
  EXPECT_EQ(rows[1].solver, "entry");
  EXPECT_EQ(rows[1].solved, 4);
  EXPECT_EQ(rows[1].wrong, 0);
  EXPECT_EQ(rows[1].map_bytes, 5);
  EXPECT_NEAR(rows[0].speedup_over_best_peer.value_or(0), 2 / rows[0].mean_us, 1e-9);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path() / "entry"), {}), 2);
}

TEST_F(Bench, APeerGetsTheDrawnQueriesOfGridsAlone) {
  AddPeer("entry", "true", kCopyingPeer);
  options_.selection.random = 7;
  const std::vector<BenchRow> rows = Rows();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1].solved, 7);
  EXPECT_EQ(rows[1].wrong, 0);
  EXPECT_NEAR(rows[1].mean_length, rows[0].mean_length, 1e-6);
  options_.maps = "town:32";
  EXPECT_THAT(Refusal(), HasSubstr("a peer runs only the workload paths, on grids"));
}

TEST_F(Bench, OtherRulesAreHeldToTheRefereeAndNotToTheScenario) {
  options_.settings = R"({"profiles": {"slow": {"terrain": {".": {"cost": 2}}}}})";
  options_.profile = "slow";
  const std::vector<BenchRow> rows = Rows();
  EXPECT_EQ(rows.at(0).mean_length, 6.5);
  EXPECT_EQ(rows.at(0).wrong, 0);
}

TEST_F(Bench, APeerThatFailsIsReportedInItsRow) {
  AddPeer("crashes", "echo out of luck; exit 3", "true");
  AddPeer("silent", "true", "true");
  AddPeer("short", "true", "echo path_length,time_cost > result.csv");
  const std::vector<BenchRow> rows = Rows();
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[1].error, "-pre exited with code 3: \"out of luck\"");
  EXPECT_THAT(rows[2].error, HasSubstr("no result.csv"));
  EXPECT_THAT(rows[3].error, HasSubstr("0 answers to 4 queries"));
  EXPECT_FALSE(BenchVerdict(rows).ok());
}

TEST_F(Bench, APeerThatTakesTooLongIsNoFailure) {
  AddPeer("slow", "sleep 600", "true");
  options_.peer_timeout_seconds = 0.05;
  const std::vector<BenchRow> rows = Rows();
  EXPECT_EQ(rows.at(1).error, "preprocessing took over 0.05 s");
  EXPECT_TRUE(BenchVerdict(rows).ok());
}

TEST(PeerProcess, IsStoppedWithAllThatItStarted) {
  const TempFolder folder;
  const auto usage = RunProcess({"sh", "-c", "sleep 600 & echo $! > new; mv new id; wait"},
                                folder.path(), "log", [&](double) {
                                  return exists(folder.path() / "id") ? absl::CancelledError("")
                                                                      : absl::OkStatus();
                                });
  ASSERT_TRUE(absl::IsCancelled(usage.status())) << usage.status();
  EXPECT_EQ(kill(std::stoi(ReadWhole(folder.path() / "id")), 0), -1);
}

TEST(PeerProcess, IsNotChargedForOurMemory) {
  const TempFolder folder;
  const std::string ballast(size_t{64} << 20, 'x');
  const auto usage =
      RunProcess({"true"}, folder.path(), "log", [](double) { return absl::OkStatus(); });
  ASSERT_TRUE(usage.ok()) << usage.status();
  EXPECT_GT(usage->peak_bytes, 0);
  EXPECT_LT(usage->peak_bytes, std::ranges::count(ballast, 'x') / 4);
}

}  // namespace
}  // namespace jerboa
