#include "solvers/world/planner.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

constexpr char kMud[] = R"({"terrain": {"m": {"cost": 3}}})";

PathPlan PlanOf(const Scene& scene, PathQuery query = {}) {
  query.start = AsPoint(scene.start);
  if (query.goal == Point{}) query.goal = AsPoint(scene.goal);
  PathPlan plan;
  EXPECT_EQ(scene.world->PlanPath(query, plan), absl::OkStatus());
  return plan;
}

// "solver, then solver: note".
std::string Told(const PathPlan& plan) {
  std::string text;
  for (const Attempt& attempt : plan.attempts()) {
    absl::StrAppend(&text, text.empty() ? "" : ", then ", NameOf(attempt.solver),
                    attempt.guidance == Guidance::kLandmarks ? " by landmarks" : "",
                    attempt.guidance == Guidance::kIndex ? " among patches" : "",
                    attempt.on_base ? " on the base" : "");
  }
  const char* const note = plan.attempts().back().note;
  return *note != 0 ? absl::StrCat(text, ": ", note) : text;
}

Scene Corridor(const std::string& middle, const std::string& settings = "") {
  return Draw(
      {"S" + std::string(30, '.') + middle + std::string(30, '.') + "G", std::string(63, '.')},
      settings);
}

TEST(Planner, TakesTheFastestThatHoldsAndSaysWhatKeptItFromAFaster) {
  const Scene plain = Corridor("#");
  EXPECT_EQ(Told(PlanOf(plain)), "jps-bit-prune-pre by landmarks: no index yet");
  ASSERT_TRUE(plain.world->BuildIndex({}).ok());
  EXPECT_EQ(Told(PlanOf(plain)), "index");
  EXPECT_EQ(Told(PlanOf(plain, {.goal = {9, 1}})), "jps-bit, then index");
  EXPECT_EQ(Told(PlanOf(plain, {.max_expansions = 9})),
            "jps-bit-prune-pre by landmarks: max_expansions or a trace");
  EXPECT_EQ(Told(PlanOf(plain, {.range = GoalRange{0, 30}})), "index");
  for (const Patch& patch :
       {Wall("door", {5, 0}, {5, 0}), Patch{.id = "breach", .min = Point{31, 0}, .terrain = "."}}) {
    EXPECT_EQ(Told(PlanOf(plain.With({patch}))),
              "index among patches, then jps-bit-prune: an instance's patches");
  }
  EXPECT_EQ(Told(PlanOf(Corridor("m", kMud))), "astar: no index yet");
  EXPECT_EQ(Told(PlanOf(Corridor(".", R"({"diagonal_cost": 1.4})"))),
            "jps-bit-prune-pre by landmarks: no index yet");
}

TEST(Planner, CachesOnlySlowAnswersAndNotAcrossTheArrivalOfAnIndex) {
  EXPECT_FALSE(PlanOf(Corridor("#")).cacheable);
  EXPECT_TRUE(PlanOf(Corridor("#"), {.solver = Solver::kDijkstra}).cacheable);
  const Scene muddy = Corridor("m", kMud);
  const PathPlan before = PlanOf(muddy);
  EXPECT_TRUE(before.cacheable);
  ASSERT_TRUE(muddy.world->BuildIndex({}).ok());
  EXPECT_EQ(Told(PlanOf(muddy)), "index");
  EXPECT_FALSE(PlanOf(muddy).cacheable);
  EXPECT_NE(PlanOf(muddy).edition, before.edition);
}

}  // namespace
}  // namespace jerboa
