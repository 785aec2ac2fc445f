// FindPath among areas and bodies, and with clip_cost.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "tests/conformance/hindered_trial.h"
#include "tests/conformance/path_meaning.h"
#include "tests/conformance/path_options.h"
#include "tests/conformance/path_rules.h"
#include "tests/conformance/suite.h"

namespace jerboa::conformance {
namespace {

// Half are plain and short, as most of a game's are, and take ways of their own through the
// planner.
PathQuery DrawMonstersQuery(Trial& trial) {
  PathQuery query = DrawAcceptedQuery(trial).query;
  if (OneIn(trial.random, 2))
    query = {.start = query.start, .goal = query.goal, .profile = query.profile, .has = query.has};
  if (OneIn(trial.random, 2)) query.goal = PointNear(trial, query.start, 15);
  return query;
}

std::vector<Point> EndsOf(const PathQuery& query) {
  std::vector<Point> ends = GoalsOf(query);
  ends.push_back(query.start);
  return ends;
}

bool NamesJumps(const PathQuery& query) {
  return query.solver >= Solver::kJps && query.solver <= Solver::kJpsBitPrunePre;
}

TEST_P(Conformance, AreasAndBodiesAreAsWallsOrDearerGround) {
  if (!OffersFindPath()) return;
  bool continuous = false;
  Repeat(30, [&](Trial& bare) {
    continuous = bare.model.traits().continuous;
    if (continuous) return;
    PathQuery query = DrawMonstersQuery(bare);
    const Path unhindered = bare.FindPath(query);
    HinderedTrial among(bare, EndsOf(query), query);
    if (!among.hinders()) return;
    Trial& trial = among.trial();
    Path path;
    if (NamesJumps(query)) {
      const absl::Status status = trial.world.FindPath(query, trial.workspace, path);
      ASSERT_THAT(std::string(status.message()), testing::HasSubstr("avoid")) << Describe(query);
      return;
    }
    path = trial.FindPath(query);
    ASSERT_EQ(path.trace.size(), query.trace || query.observe ? path.expanded : 0)
        << Describe(query);
    path.expanded = 0;  // Only a search can tell what they cut off.
    path.trace.clear();
    ASSERT_TRUE(IsRightAnswer(trial, query, path)) << among.Describe();
    const bool found = path.outcome == Outcome::kFound;
    Count("they make it dearer", found && path.cost > unhindered.cost + 1e-6);
    Count("they are off its way", found && path.cost > 0 && path.cost == unhindered.cost);
    Count("they bar it", !found && unhindered.outcome == Outcome::kFound);

    // A limit may turn a greedy search away from the path that it finds without.
    if (!found || path.cost == 0 || query.shape == Shape::kSmooth ||
        query.solver == Solver::kGreedy)
      return;
    query.max_cost = path.cost * (OneIn(trial.random, 2) ? 1 : 0.7);
    // A way that is cut short may head for a goal that they cut off farther on.
    query.allow_partial &= query.other_goals.empty();
    Path limited = trial.FindPath(query);
    limited.expanded = 0;
    limited.trace.clear();
    ASSERT_TRUE(IsRightAnswer(trial, query, limited, &path)) << among.Describe();
  });
  // On a mesh they are finer than a model's places, and navmesh_test has its own references.
  if (!continuous) ExpectMet({"they make it dearer", "they are off its way", "they bar it"});
}

TEST_P(Conformance, AClippedPathIsAsMuchOfTheBestAsCanBeAfforded) {
  if (!OffersFindPath()) return;
  Repeat(15, [&](Trial& bare) {
    PathQuery query = DrawMonstersQuery(bare);
    query.solver = Solver::kAuto;
    query.heuristic = Heuristic::kAuto;
    const bool continuous = bare.model.traits().continuous;
    query.shape = continuous ? Shape::kCorners : Shape::kCells;
    HinderedTrial among(bare, EndsOf(query), query);
    Trial& trial = among.trial();
    const Path whole = trial.FindPath(query);
    if (whole.cost == 0) return;
    query.clip_cost = whole.cost * PickFrom(trial.random, std::array{0.1, 0.5, 0.9, 1.0, 2.0});
    const Path path = trial.FindPath(query);
    SCOPED_TRACE(Describe(query) + among.Describe() + Describe(path) + Describe(whole));
    ASSERT_EQ(path.outcome, whole.outcome);
    ASSERT_EQ(path.goal_index, whole.goal_index);
    const double margin = continuous ? 0.05 + 1e-3 * whole.cost : 1e-7 * (1 + whole.cost);
    ASSERT_NEAR(path.total_cost, whole.cost, margin);
    if (query.clip_cost != whole.cost) {
      ASSERT_EQ(path.clipped, query.clip_cost < whole.cost);
    }
    Count("it is cut", path.clipped);
    Count("it is whole", !path.clipped);

    // All but a mesh's last point are the whole path's.
    ASSERT_THAT(path.points.size(),
                testing::AllOf(testing::Gt(0), testing::Le(whole.points.size())));
    const size_t shared = path.points.size() - (continuous ? 1 : 0);
    ASSERT_TRUE(
        std::equal(path.points.begin(), path.points.begin() + shared, whole.points.begin()));
    const auto walk = [&](const Path& along, size_t points) {
      return FollowAll(trial.model, trial.model.PlacesAt(along.points[0]),
                       {along.points.begin(), along.points.begin() + points}, along.links);
    };
    const Rewalk rewalk = walk(path, path.points.size());
    ASSERT_FALSE(rewalk.failed_segment);
    ASSERT_GE(path.cost, rewalk.walk.least - margin);
    ASSERT_LE(path.cost, std::min(rewalk.walk.most, query.clip_cost) + margin);
    if (!path.clipped) {
      ASSERT_NEAR(path.cost, whole.cost, margin);
    } else if (continuous && LinkOn(whole.links, path.points.size() - 1).empty()) {
      ASSERT_NEAR(path.cost, query.clip_cost, margin);
    } else if (path.points.size() < whole.points.size()) {
      ASSERT_GT(walk(whole, path.points.size() + 1).walk.most, query.clip_cost - margin);
    }

    for (const Shape shape : {Shape::kCorners, Shape::kCostOnly}) {
      query.shape = shape;
      const Path other = trial.FindPath(query);
      ASSERT_NEAR(other.cost, path.cost, margin) << Describe(other);
      ASSERT_NEAR(other.total_cost, whole.cost, margin);
    }
  });
  ExpectMet({"it is cut", "it is whole"});
}

}  // namespace
}  // namespace jerboa::conformance
