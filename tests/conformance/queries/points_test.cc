// NearestWalkable and RandomPoint.

#include <algorithm>

#include "tests/conformance/path_meaning.h"
#include "tests/conformance/suite.h"

namespace jerboa::conformance {
namespace {

double OrAnyDistance(double radius) { return radius > 0 ? radius : kNoWay; }

TEST_P(Conformance, NearestWalkableIsTheNearestOpenPlaceInTheRadius) {
  if (!Offers("NearestWalkable", &World::NearestWalkable)) return;
  Repeat(20, [&](Trial& trial) {
    const Model& model = trial.model;
    const Point point = trial.AnyPoint();
    // With no radius, a point may be too far off the map to tell what is nearest.
    const double radius = model.IsOnMap(point) && OneIn(trial.random, 3) ? 0 : trial.AnyRadius(2);
    SCOPED_TRACE(testing::Message() << Describe(point) << " within " << radius);
    const PointResult result =
        trial.world.NearestWalkable({point, radius, trial.profile}, trial.workspace).value();
    Count(Describe(result.outcome));

    const std::vector<Spot> nearest =
        StartsOf(model, {.start = point, .snap_radius = OrAnyDistance(radius)});
    if (nearest.empty()) {
      ASSERT_EQ(result.outcome,
                model.IsOnMap(point) ? Outcome::kUnreachable : Outcome::kOutOfBounds);
      return;
    }
    ASSERT_EQ(result.outcome, Outcome::kFound);
    ASSERT_TRUE(std::ranges::any_of(
        nearest,
        [&](const Spot& spot) { return Distance(spot.at, result.point) <= model.traits().blur; }))
        << Describe(result.point) << " is not as near as " << Describe(nearest[0].at);
    Count("the point is moved", !model.Under(point, radius));
  });
  ExpectMet({"FOUND", "UNREACHABLE", "OUT_OF_BOUNDS", "the point is moved"});
}

TEST_P(Conformance, ARandomPointIsReachableAndInTheRadius) {
  if (!Offers("RandomPoint", &World::RandomPoint)) return;
  Repeat(20, [&](Trial& trial) {
    const Model& model = trial.model;
    RandomPointQuery query{trial.AnyStart(), 0, trial.random(), trial.profile};
    // At least a unit, which holds the centre's own place.
    if (!OneIn(trial.random, 4)) query.radius = model.traits().unit + trial.AnyRadius(6);
    SCOPED_TRACE(testing::Message() << Describe(query.center) << " within " << query.radius
                                    << ", seed " << query.seed);
    const auto draw = [&] { return trial.world.RandomPoint(query, trial.workspace).value(); };
    const PointResult result = draw();
    Count(Describe(result.outcome));

    const std::optional<Place> home = model.Under(query.center, 0);
    if (!home) {
      ASSERT_EQ(result.outcome,
                model.IsOnMap(query.center) ? Outcome::kStartBlocked : Outcome::kOutOfBounds);
      return;
    }
    ASSERT_EQ(result.outcome, Outcome::kFound);
    ASSERT_LE(Distance(model.AsMeasured(result.point), model.AsMeasured(query.center)),
              OrAnyDistance(query.radius) + 1e-6);
    ASSERT_TRUE(
        std::ranges::any_of(model.PlacesAt(result.point),
                            [&](Place place) { return trial.CostsFrom(*home)[place] != kNoWay; }))
        << Describe(result.point) << " cannot be reached";
    ASSERT_EQ(Describe(draw().point), Describe(result.point)) << "one seed has two answers";
    ++query.seed;
    Count("another seed moves it", draw().point != result.point);
  });
  ExpectMet({"FOUND", "START_BLOCKED", "OUT_OF_BOUNDS", "another seed moves it"});
}

}  // namespace
}  // namespace jerboa::conformance
