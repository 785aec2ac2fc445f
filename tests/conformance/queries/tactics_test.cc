// Reach, Flee, Surround, GetCosts and RandomPoint's max_cost, each with and without areas and
// bodies.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "tests/conformance/hindered_trial.h"
#include "tests/conformance/suite.h"

namespace jerboa::conformance {
namespace {

double MarginOf(double cost) { return 1e-6 * (1 + cost); }

Outcome WhyNoStart(const Model& model, const Point& start) {
  return model.IsOnMap(start) ? Outcome::kStartBlocked : Outcome::kOutOfBounds;
}

// So many times the mean cost of an arc.
double AnyBudget(Trial& trial, int arcs) {
  double sum = 0;
  size_t count = 0;
  for (Place place = 0; place < trial.model.size() && count < 200; ++place) {
    for (const Arc& arc : trial.model.ArcsFrom(place)) sum += arc.cost, ++count;
  }
  return std::max(1.0,
                  std::round(sum / std::max<size_t>(count, 1) * (1 + Pick(trial.random, arcs))));
}

// Gives the place in which a path from `start` ends, having checked that it can be walked at its
// cost.
std::optional<Place> EndOf(const Model& model, Place start, const Path& path, Shape shape) {
  if (path.points.empty() || model.PlacesAt(path.points[0]) != std::vector{start}) return {};
  const Rewalk rewalk = FollowAll(model, {start}, path.points, path.links);
  const Walk& walk = rewalk.walk;
  const bool sound = !rewalk.failed_segment && path.cost >= walk.least - MarginOf(path.cost) &&
                     path.cost <= walk.most + MarginOf(path.cost) &&
                     model.ShapeFault(path, shape).empty();
  return sound ? std::optional(walk.places[0]) : std::nullopt;
}

TEST_P(Conformance, ReachListsEveryPlaceWithinTheCostCheapestFirst) {
  if (!Offers("Reach", &World::Reach)) return;
  Repeat(10, [&](Trial& bare) {
    ReachQuery query{bare.AnyStart(), AnyBudget(bare, OneIn(bare.random, 6) ? 300 : 8),
                     bare.profile};
    if (OneIn(bare.random, 12)) query.max_cost = 0;
    HinderedTrial among(bare, {query.start}, query);
    Trial& trial = among.trial();
    SCOPED_TRACE(absl::StrCat(Describe(query.start), " within ", query.max_cost, among.Describe()));
    ReachResult result;
    ASSERT_EQ(trial.world.Reach(query, trial.workspace, result), absl::OkStatus());
    Count(Describe(result.outcome));
    const std::optional<Place> start = trial.model.Under(query.start, 0);
    ASSERT_EQ(result.outcome, start ? Outcome::kFound : WhyNoStart(trial.model, query.start));
    ASSERT_EQ(result.points.size(), result.costs.size());
    if (!start) {
      ASSERT_TRUE(result.points.empty());
      return;
    }
    ASSERT_TRUE(std::ranges::is_sorted(result.costs));
    const std::vector<double>& costs = trial.CostsFrom(*start);
    std::set<Place> listed;
    for (size_t i = 0; i < result.points.size(); ++i) {
      const std::vector<Place> places = trial.model.PlacesAt(result.points[i]);
      ASSERT_TRUE(places.size() == 1 && listed.insert(places[0]).second)
          << Describe(result.points[i]);
      ASSERT_NEAR(result.costs[i], costs[places[0]], MarginOf(result.costs[i]));
      ASSERT_LE(costs[places[0]], query.max_cost + MarginOf(query.max_cost));
    }
    for (Place place = 0; place < costs.size(); ++place) {
      if (trial.model.IsEntrance(place) && !trial.model.takes_links() && place != *start) {
        ASSERT_FALSE(listed.contains(place));
        continue;
      }
      ASSERT_TRUE(listed.contains(place) || costs[place] > query.max_cost * (1 + 1e-12))
          << Describe(trial.model.position(place)) << " costs " << costs[place];
      Count("a place is too dear", costs[place] != kNoWay && !listed.contains(place));
    }

    if (query.max_cost == 0) return;
    RandomPointQuery draw{query.start,    OneIn(trial.random, 2) ? 0 : trial.AnyRadius(4) + 2,
                          trial.random(), query.profile,
                          query.max_cost, query.avoid,
                          query.crowd};
    const Point point = trial.world.RandomPoint(draw, trial.workspace).value().point;
    const auto is_in_radius = [&](const Point& at) {
      return draw.radius == 0 ||
             Distance(trial.model.AsMeasured(at), trial.model.AsMeasured(draw.center)) <=
                 draw.radius + 1e-6;
    };
    if (std::ranges::none_of(result.points, is_in_radius)) return;
    ASSERT_TRUE(std::ranges::count(result.points, point) == 1 && is_in_radius(point))
        << Describe(point);
    ++draw.seed;
    Count("another seed moves it",
          trial.world.RandomPoint(draw, trial.workspace).value().point != point);
  });
  ExpectMet(
      {"FOUND", "START_BLOCKED", "OUT_OF_BOUNDS", "a place is too dear", "another seed moves it"});
}

// What Flee's text says of one query.
struct Escape {
  double NearestThreat(Place place) const {
    double least = kNoWay;
    for (const Point& threat : query.threats) least = std::min(least, model.Apart(place, threat));
    return least;
  }

  bool Forbids(Place place) const {
    return query.clearance > 0 && std::ranges::any_of(query.threats, [&](const Point& threat) {
             const double apart = model.Apart(place, threat);
             return apart <= query.clearance + 1e-9 && apart < model.Apart(start, threat) - 1e-9;
           });
  }

  // kNoWay for what costs more than max_cost.
  std::vector<double> Costs() const {
    std::vector<double> costs =
        model.CostsFrom(start, [&](const Arc& arc) { return Forbids(arc.to) ? kNoWay : arc.cost; });
    for (Place place = 0; place < model.size(); ++place) {
      if (model.IsEntrance(place) && place != start) costs[place] = kNoWay;
    }
    const auto too_dear = [&](double cost) { return cost > query.max_cost * (1 + 1e-10); };
    if (query.max_cost > 0) std::ranges::replace_if(costs, too_dear, kNoWay);
    return costs;
  }

  const Model& model;
  const FleeQuery& query;
  Place start;
};

TEST_P(Conformance, FleeTakesTheCheapestWayToSafetyOrGetsAsFarAsItCan) {
  if (!Offers("Flee", &World::Flee, {.threats = {{}}})) return;
  Repeat(12, [&](Trial& bare) {
    std::mt19937& random = bare.random;
    FleeQuery query{.start = bare.AnyStart(),
                    .distance = bare.AnyRadius(14),
                    .clearance = OneIn(random, 2) ? bare.AnyRadius(4) : 0,
                    .max_cost = OneIn(random, 2) ? AnyBudget(bare, 10) : 0,
                    .shape = OneIn(random, 3) ? Shape::kCorners : Shape::kCells,
                    .profile = bare.profile};
    query.threats.resize(1 + Pick(random, 4));
    for (Point& threat : query.threats) threat = PointNear(bare, query.start, 7);
    HinderedTrial among(bare, {query.start}, query);
    const Model& model = among.trial().model;
    Path path;
    ASSERT_EQ(bare.world.Flee(query, bare.workspace, path), absl::OkStatus());
    SCOPED_TRACE(absl::StrCat(Describe(query.start), " from ", Describe(query.threats), "to ",
                              query.distance, ", clearance ", query.clearance, ", max_cost ",
                              query.max_cost, among.Describe(), Describe(path)));
    const std::optional<Place> start = model.Under(query.start, 0);
    if (!start) {
      ASSERT_EQ(path.outcome, WhyNoStart(model, query.start));
      return;
    }
    const Escape escape{model, query, *start};
    const std::vector<double> costs = escape.Costs();
    double farthest = 0;
    for (Place place = 0; place < model.size(); ++place) {
      if (costs[place] != kNoWay) farthest = std::max(farthest, escape.NearestThreat(place));
    }
    const double enough = std::min(query.distance, farthest) - 1e-9;
    double least = kNoWay;
    for (Place place = 0; place < model.size(); ++place) {
      if (escape.NearestThreat(place) >= enough) least = std::min(least, costs[place]);
    }
    ASSERT_EQ(path.outcome,
              farthest >= query.distance - 1e-9 ? Outcome::kFound : Outcome::kPartial);
    const std::optional<Place> end = EndOf(model, *start, path, query.shape);
    ASSERT_TRUE(end);
    ASSERT_GE(escape.NearestThreat(*end), enough);
    ASSERT_NEAR(path.cost, least, MarginOf(least));
    for (const Point& point : path.points) ASSERT_FALSE(escape.Forbids(model.PlacesAt(point)[0]));
    Count(Describe(path.outcome), path.cost > 0);
    Count("the clearance tells",
          costs != Escape{model, {.max_cost = query.max_cost}, *start}.Costs());
  });
  ExpectMet({"FOUND", "PARTIAL", "the clearance tells"});
}

// Over every assignment: the most movers that can have a place each, and their least total cost.
std::pair<int, double> BestAssignment(const std::vector<const std::vector<double>*>& costs,
                                      const std::vector<Place>& places) {
  std::vector<double> by_set(size_t{1} << costs.size(), kNoWay);
  by_set[0] = 0;
  for (const Place place : places) {
    for (size_t set = by_set.size(); set-- > 0;) {
      for (size_t mover = 0; mover < costs.size(); ++mover) {
        if ((set >> mover & 1) == 0) continue;
        by_set[set] =
            std::min(by_set[set], by_set[set ^ size_t{1} << mover] + (*costs[mover])[place]);
      }
    }
  }
  std::pair<int, double> best;
  for (size_t set = 0; set < by_set.size(); ++set) {
    if (by_set[set] != kNoWay) best = std::max(best, {std::popcount(set), -by_set[set]});
  }
  return {best.first, -best.second};
}

SurroundQuery DrawSurround(Trial& trial) {
  std::mt19937& random = trial.random;
  SurroundQuery query{.target = OneIn(random, 20) ? trial.AnyPoint() : trial.AnyStart(),
                      .profile = trial.profile};
  query.movers.resize(1 + Pick(random, 6));
  for (Point& mover : query.movers)
    mover = OneIn(random, 4) ? trial.AnyPoint() : PointNear(trial, query.target, 9);
  do {
    const double min = OneIn(random, 2) ? trial.AnyRadius(1) : 0;
    query.range = {min, min + trial.AnyRadius(OneIn(random, 4) ? 9 : 1), OneIn(random, 4),
                   static_cast<RangeMetric>(1 + Pick(random, 3))};
    query.shape = PickFrom(random, std::array{Shape::kCorners, Shape::kCells});
  } while (!trial.model.RefusalsOf({.shape = query.shape, .range = query.range}).empty());
  return query;
}

TEST_P(Conformance, SurroundGivesEachMoverAPlaceOfItsOwnAtTheLeastTotalCost) {
  if (!Offers("Surround", &World::Surround, {.range = {.max = 1}})) return;
  Repeat(8, [&](Trial& bare) {
    SurroundQuery query = DrawSurround(bare);
    std::vector<Point> ends = query.movers;
    ends.push_back(query.target);
    HinderedTrial among(bare, ends, query);
    Trial& trial = among.trial();
    const Model& model = trial.model;
    std::vector<Path> paths;
    ASSERT_EQ(trial.world.Surround(query, trial.workspace, paths), absl::OkStatus());
    ASSERT_EQ(paths.size(), query.movers.size());
    std::string text = Describe(
        PathQuery{.goal = query.target, .other_goals = query.movers, .range = query.range});
    for (const Path& path : paths) text += Describe(path);
    SCOPED_TRACE(text + among.Describe());

    std::vector<const std::vector<double>*> costs;
    std::vector<std::pair<const std::vector<double>*, std::optional<Place>>> left_over;
    std::set<Place> taken;
    std::pair<int, double> in_range;
    for (size_t i = 0; i < paths.size(); ++i) {
      const std::optional<Place> start = model.Under(query.movers[i], 0);
      if (!start || !model.IsOnMap(query.target)) {
        ASSERT_EQ(paths[i].outcome,
                  start ? Outcome::kOutOfBounds : WhyNoStart(model, query.movers[i]));
        continue;
      }
      costs.push_back(&trial.CostsFrom(*start));
      const std::optional<Place> end = EndOf(model, *start, paths[i], query.shape);
      if (paths[i].outcome != Outcome::kFound) left_over.emplace_back(costs.back(), end);
      if (paths[i].outcome == Outcome::kUnreachable) continue;
      ASSERT_TRUE(end && taken.insert(*end).second) << "mover " << i;
      ASSERT_NEAR(paths[i].cost, (*costs.back())[*end], MarginOf(paths[i].cost));
      ASSERT_EQ(paths[i].outcome, model.IsInRange(*end, query.target, query.range)
                                      ? Outcome::kFound
                                      : Outcome::kPartial);
      if (paths[i].outcome == Outcome::kFound)
        in_range = {in_range.first + 1, in_range.second + paths[i].cost};
      Count(Describe(paths[i].outcome));
    }
    std::vector<Place> ring;
    for (Place place = 0; place < model.size() && !costs.empty(); ++place) {
      if (model.IsOpen(place) && !model.IsEntrance(place) &&
          model.IsInRange(place, query.target, query.range))
        ring.push_back(place);
    }
    const auto [most, least] = BestAssignment(costs, ring);
    ASSERT_EQ(in_range.first, most);
    ASSERT_NEAR(in_range.second, least, MarginOf(least));

    // A place within range.min is worse than any beyond it.
    const auto badness = [&](Place place) {
      const double apart = model.Apart(place, query.target, query.range.metric);
      return apart < query.range.min - 1e-6 ? 1e6 - apart : std::min(apart, 1e5);
    };
    for (const auto& [own, end] : left_over) {
      for (Place place = 0; place < model.size(); ++place) {
        if ((*own)[place] == kNoWay || taken.contains(place) || model.IsEntrance(place)) continue;
        ASSERT_TRUE(end && badness(*end) <= badness(place) + 1e-4)
            << Describe(model.position(place)) << " is nearer, and free";
      }
    }
  });
  ExpectMet({"FOUND", "PARTIAL"});
}

TEST_P(Conformance, GetCostsHasARowForEachSource) {
  if (!Offers("GetCosts", &World::GetCosts)) return;
  Repeat(5, [&](Trial& bare) {
    CostsQuery query{.max_cost = OneIn(bare.random, 3) ? AnyBudget(bare, 20) + 0.013 : 0,
                     .profile = bare.profile};
    query.sources.resize(1 + Pick(bare.random, 3));
    query.targets.resize(Pick(bare.random, OneIn(bare.random, 3) ? 60 : 6));
    for (Point& source : query.sources) source = bare.AnyStart();
    for (Point& target : query.targets) target = bare.AnyPoint();
    std::vector<Point> ends = query.sources;
    ends.insert(ends.end(), query.targets.begin(), query.targets.end());
    HinderedTrial among(bare, ends, query);
    Trial& trial = among.trial();
    const Model& model = trial.model;
    std::vector<double> costs;
    ASSERT_EQ(trial.world.GetCosts(query, trial.workspace, costs), absl::OkStatus());
    ASSERT_EQ(costs.size(), query.sources.size() * query.targets.size());
    for (size_t i = 0; i < costs.size(); ++i) {
      const Point& source = query.sources[i / query.targets.size()];
      const Point& target = query.targets[i % query.targets.size()];
      SCOPED_TRACE(absl::StrCat(Describe(source), " to ", Describe(target), " within ",
                                query.max_cost, among.Describe()));
      const std::optional<Place> from = model.Under(source, 0);
      const std::optional<Place> to = model.Under(target, 0);
      const double least = from && to ? trial.CostsFrom(*from)[*to] : kNoWay;
      const double limit = query.max_cost > 0 ? query.max_cost : 1e300;
      Count(costs[i] < 0 ? "no way" : "a way");
      if (model.traits().continuous && least != kNoWay) {
        const double most = model.Bound({*from, source}, {*to, target}, least) + 0.05;
        ASSERT_TRUE(costs[i] == -1 ? most > limit
                                   : costs[i] >= 0 && costs[i] <= std::min(most, limit))
            << costs[i];
      } else {
        ASSERT_NEAR(costs[i], least <= limit ? least : -1, MarginOf(std::abs(costs[i])));
      }
    }
  });
  ExpectMet({"a way", "no way"});
}

}  // namespace
}  // namespace jerboa::conformance
