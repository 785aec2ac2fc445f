#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "tests/conformance/suite.h"

namespace jerboa::conformance {
namespace {

// To the model of a venue, z is the number of the floor.
RouteEnd RouteEndAt(const World& world, const Point& point) {
  if (world.info().kind != MapKind::kVenue) return {"", "", point.x, point.y, point.z};
  return {"", absl::StrCat(point.z), point.x, point.y};
}

// A route as one path, whose links are its doors and rides. A door is a segment of no length.
Path AsPath(const Route& route) {
  Path path{.outcome = route.outcome, .cost = route.cost};
  const auto take = [&](const Passage& passage) {
    path.links.push_back({static_cast<uint32_t>(path.points.size() - 1), passage.id});
  };
  for (const RouteLeg& leg : route.legs) {
    auto door = leg.doors.begin();
    for (const Point& point : leg.points) {
      const Point at{point.x, point.y, leg.floor.empty() ? point.z : std::stod(leg.floor)};
      path.points.push_back(at);
      if (door == leg.doors.end() || std::hypot(door->x - at.x, door->y - at.y) > 1e-6) continue;
      take(*door++);
      path.points.push_back(at);
    }
    EXPECT_TRUE(door == leg.doors.end()) << "the door " << door->id << " is not on its leg";
    if (leg.exit) take(*leg.exit);
  }
  return path;
}

double LengthOf(const Route& route) {
  double length = 0;
  for (const RouteLeg& leg : route.legs) {
    for (size_t i = 1; i < leg.points.size(); ++i) {
      length += Distance(leg.points[i - 1], leg.points[i]);
    }
  }
  return length;
}

TEST_P(Conformance, ARouteCanBeWalkedAndIsFoundWheneverThereIsOne) {
  if (!Offers("FindRoute", &World::FindRoute)) return;
  std::set<std::string> cases;
  Repeat(40, [&](Trial& trial) {
    if (trial.world.info().kind == MapKind::kVenue)
      cases = {"a ride", "an accessible ride", "a door is passed", "START_BLOCKED"};
    const Model& model = trial.model;
    const Point from = trial.AnyPoint();
    const Point to = trial.AnyPoint();
    const RouteQuery query{.start = RouteEndAt(trial.world, from),
                           .goal = RouteEndAt(trial.world, to),
                           .accessible = trial.accessible,
                           .trace = OneIn(trial.random, 4),
                           .profile = trial.profile,
                           .has = trial.has};
    const Route route = trial.world.FindRoute(query, trial.workspace).value();
    const Path path = AsPath(route);
    SCOPED_TRACE(absl::StrCat(Describe(std::vector{from, to}), query.accessible ? "accessible" : "",
                              Describe(path)));
    Count(Describe(route.outcome));
    Count("a search is traced", !route.trace.empty());
    ASSERT_TRUE(query.trace || route.trace.empty());

    const std::optional<Place> start = model.Under(from, 0);
    const std::optional<Place> goal = model.Under(to, 0);
    if (!start || !goal || trial.CostsFrom(*start)[*goal] == kNoWay) {
      // Where both ends are bad, either may be blamed.
      std::vector<Outcome> reasons;
      if (!start)
        reasons.push_back(model.IsOnMap(from) ? Outcome::kStartBlocked : Outcome::kOutOfBounds);
      if (!goal)
        reasons.push_back(model.IsOnMap(to) ? Outcome::kGoalBlocked : Outcome::kOutOfBounds);
      if (reasons.empty()) reasons.push_back(Outcome::kUnreachable);
      ASSERT_THAT(reasons, testing::Contains(route.outcome));
      ASSERT_TRUE(route.legs.empty());
      return;
    }
    ASSERT_EQ(route.outcome, Outcome::kFound);
    ASSERT_LE(Distance(path.points.at(0), model.NearestOn(*start, from)), model.traits().blur);
    ASSERT_LE(Distance(path.points.back(), model.NearestOn(*goal, to)), model.traits().blur);
    const Rewalk rewalk = FollowAll(model, {*start}, path.points, path.links);
    ASSERT_FALSE(rewalk.failed_segment) << "segment " << *rewalk.failed_segment << " is barred";
    const double margin = trial.world.info().kind == MapKind::kNavMesh ? 0.05 + 1e-3 * route.cost
                                                                       : 1e-6 * (1 + route.cost);
    ASSERT_GE(route.cost, rewalk.walk.least - margin);
    ASSERT_LE(route.cost, rewalk.walk.most + margin);
    ASSERT_LE(route.cost,
              model.Bound({*start, from}, {*goal, to}, trial.CostsFrom(*start)[*goal]) + margin);
    if (trial.world.info().shape.tiling.lattice == Lattice::kSquare) {
      ASSERT_NEAR(route.length, LengthOf(route), 1e-6);
    }
    Count(query.accessible ? "an accessible ride" : "a ride", route.legs.size() > 1);
    Count("a door is passed", path.links.size() >= route.legs.size());
  });
  ExpectMet({cases.begin(), cases.end()});
  ExpectMet({"FOUND", "UNREACHABLE", "GOAL_BLOCKED", "OUT_OF_BOUNDS", "a search is traced"});
}

}  // namespace
}  // namespace jerboa::conformance
