// CheckPath and Raycast.

#include <algorithm>

#include "tests/conformance/path_options.h"
#include "tests/conformance/suite.h"

namespace jerboa::conformance {
namespace {

Point AnyPosition(Trial& trial) {
  return trial.model.position(Pick(trial.random, trial.model.size()));
}

// Moves a point, forgets a link, or turns the path round. It may still be walkable.
void Tamper(Trial& trial, CheckPathQuery& path) {
  const int how = Pick(trial.random, 3);
  if (how == 0 && !path.links.empty()) {
    path.links.erase(path.links.begin() + Pick(trial.random, path.links.size()));
  } else if (how == 1) {
    std::ranges::reverse(path.points);
    std::ranges::reverse(path.links);
    for (LinkUse& use : path.links) use.segment = path.points.size() - 2 - use.segment;
  } else {
    const Point position = AnyPosition(trial);
    path.points[Pick(trial.random, path.points.size())] = position;
  }
}

TEST_P(Conformance, CheckPathAcceptsWhatFindPathGives) {
  if (!Offers("CheckPath", &World::CheckPath, {.points = {{}}})) return;
  Repeat(15, [&](Trial& trial) {
    const PathQuery query = DrawAcceptedQuery(trial).query;
    const Path path = trial.FindPath(query);
    if (path.points.empty()) return;
    const CheckPathResult result =
        trial.world.CheckPath({path.points, path.links, trial.profile, trial.has}, trial.workspace)
            .value();
    ASSERT_TRUE(result.valid) << "segment " << result.failed_segment << Describe(query)
                              << Describe(path);
    ASSERT_LE(Distance(result.last, path.points.back()), trial.model.traits().blur);
    Count("a path turns", path.points.size() > 2);
  });
  ExpectMet({"a path turns"});
}

TEST_P(Conformance, CheckPathNamesTheFirstSegmentThatIsBarred) {
  if (!Offers("CheckPath", &World::CheckPath, {.points = {{}}})) return;
  Repeat(15, [&](Trial& trial) {
    const Path path = trial.FindPath({.start = trial.OpenPoint(),
                                      .goal = trial.OpenPoint(),
                                      .profile = trial.profile,
                                      .has = trial.has});
    if (path.points.empty()) return;
    CheckPathQuery query{path.points, path.links, trial.profile, trial.has};
    Tamper(trial, query);
    SCOPED_TRACE(Describe(query.points, query.links));
    const CheckPathResult result = trial.world.CheckPath(query, trial.workspace).value();
    const Rewalk rewalk =
        FollowAll(trial.model, trial.model.PlacesAt(query.points[0]), query.points, query.links);
    ASSERT_EQ(result.valid, !rewalk.failed_segment);
    ASSERT_EQ(result.failed_segment, rewalk.failed_segment.value_or(0));
    Count(result.valid ? "valid" : result.failed_segment == 0 ? "barred at once" : "barred later");
  });
  ExpectMet({"valid", "barred at once", "barred later"});
}

TEST_P(Conformance, AWalkingRayIsClearWhereCheckPathAndTheModelAgreeThatItIs) {
  if (!Offers("Raycast", &World::Raycast)) return;
  Repeat(30, [&](Trial& trial) {
    const Model& model = trial.model;
    const std::vector<Point> ends = {AnyPosition(trial), AnyPosition(trial)};
    SCOPED_TRACE(Describe(ends));
    const RayResult ray =
        trial.world.Raycast({ends[0], ends[1], RayMode::kWalk, trial.profile}, trial.workspace)
            .value();
    const std::vector<Place> starts = model.PlacesAt(ends[0]);
    ASSERT_EQ(ray.clear, !FollowAll(model, starts, ends, {}).failed_segment);
    const CheckPathResult check =
        trial.world.CheckPath({ends, {}, trial.profile}, trial.workspace).value();
    ASSERT_EQ(ray.clear, check.valid);
    ASSERT_LE(Distance(ray.last, check.last), model.traits().blur);
    if (starts.empty() || ray.clear) {
      ASSERT_LE(Distance(ray.last, ends[ray.clear ? 1 : 0]), model.traits().blur);
    } else {
      ASSERT_FALSE(model.PlacesAt(ray.last).empty()) << Describe(ray.last) << " is not open";
    }
    Count(ray.clear ? "clear" : starts.empty() ? "blocked at the start" : "stopped");
  });
  ExpectMet({"clear", "blocked at the start", "stopped"});
}

}  // namespace
}  // namespace jerboa::conformance
