#include "tests/conformance/path_meaning.h"

#include <algorithm>

namespace jerboa::conformance {
namespace {

// Distances that differ by less are equal.
constexpr double kTie = 1e-7;

// The spots at which `goal` is reached, among the places that have a cost.
std::vector<Spot> SpotsServing(const Model& model, const PathQuery& query, const Point& goal,
                               const std::vector<double>& costs) {
  if (HasRange(query)) {
    if (!model.IsOnMap(goal)) return {};
    if (model.traits().continuous) return NearestOpen(model, goal, query.range->max, &costs);
    std::vector<Spot> spots;
    for (Place place = 0; place < model.size(); ++place) {
      if (costs[place] == kNoWay || !model.IsInRange(place, goal, *query.range)) continue;
      if (model.IsEntrance(place) && model.Under(query.start, 0) != place) continue;
      spots.push_back({place, model.position(place)});
    }
    return spots;
  }
  if (const auto place = model.Under(goal, query.snap_radius)) {
    if (costs[*place] == kNoWay) return {};
    return {{*place, model.NearestOn(*place, goal)}};
  }
  if (query.snap_radius == 0) return {};
  return NearestOpen(model, goal, query.snap_radius, &costs);
}

std::vector<End> EndsServing(const Model& model, const PathQuery& query,
                             const std::vector<double>& costs) {
  std::vector<End> ends;
  uint32_t index = 0;
  for (const Point& goal : GoalsOf(query)) {
    for (const Spot& spot : SpotsServing(model, query, goal, costs)) ends.push_back({spot, index});
    ++index;
  }
  return ends;
}

Outcome WhyNotServed(const Model& model, const PathQuery& query, const Point& goal) {
  if (HasRange(query)) return model.IsOnMap(goal) ? Outcome::kUnreachable : Outcome::kOutOfBounds;
  if (model.Under(goal, query.snap_radius) ||
      (query.snap_radius > 0 && !NearestOpen(model, goal, query.snap_radius).empty())) {
    return Outcome::kUnreachable;
  }
  return model.IsOnMap(goal) ? Outcome::kGoalBlocked : Outcome::kOutOfBounds;
}

Outcome WhyNoneIsServed(const Model& model, const PathQuery& query) {
  for (const Outcome outcome : {Outcome::kUnreachable, Outcome::kGoalBlocked}) {
    for (const Point& goal : GoalsOf(query)) {
      if (WhyNotServed(model, query, goal) == outcome) return outcome;
    }
  }
  return Outcome::kOutOfBounds;
}

std::vector<End> EndsNearestToAnyGoal(const Model& model, const PathQuery& query,
                                      const std::vector<double>& costs) {
  const std::vector<Point> goals = GoalsOf(query);
  std::vector<End> ends;
  double least = kNoWay;
  for (uint32_t index = 0; index < goals.size(); ++index) {
    for (const Spot& spot : NearestOpen(model, goals[index], least, &costs)) {
      const double distance = model.Apart(spot.place, goals[index]);
      if (distance < least - kTie) ends.clear();
      least = distance;
      ends.push_back({spot, index});
    }
  }
  return ends;
}

}  // namespace

std::vector<Point> GoalsOf(const PathQuery& query) {
  std::vector<Point> goals = {query.goal};
  goals.insert(goals.end(), query.other_goals.begin(), query.other_goals.end());
  return goals;
}

std::vector<Spot> NearestOpen(const Model& model, const Point& point, double radius,
                              const std::vector<double>* costs) {
  const Point from = model.AsMeasured(point);
  std::vector<Spot> nearest;
  for (Place place = 0; place < model.size(); ++place) {
    if (costs != nullptr ? (*costs)[place] == kNoWay : !model.IsOpen(place)) continue;
    const Point at = model.NearestOn(place, point);
    const double distance = Distance(model.AsMeasured(at), from);
    if (distance > radius + kTie || distance >= kBetweenFloors || model.IsEntrance(place)) continue;
    if (distance < radius - kTie) nearest.clear();
    radius = distance;
    nearest.push_back({place, at});
  }
  return nearest;
}

std::vector<Spot> StartsOf(const Model& model, const PathQuery& query) {
  if (const auto place = model.Under(query.start, query.snap_radius)) {
    return {{*place, model.NearestOn(*place, query.start)}};
  }
  if (query.snap_radius == 0) return {};
  return NearestOpen(model, query.start, query.snap_radius);
}

Meaning MeaningOf(Trial& trial, const PathQuery& query, const Spot& start) {
  const Model& model = trial.model;
  const std::vector<double>& costs = trial.CostsFrom(start.place);
  Meaning meaning{start, Outcome::kFound, EndsServing(model, query, costs)};
  const std::vector<double>& hopes = trial.HopesFrom(start.place);
  const bool may_be_misled = !model.traits().knows_reach;
  if (may_be_misled) meaning.hoped = EndsServing(model, query, hopes);
  if (!meaning.ends.empty()) return meaning;
  meaning.outcome = WhyNoneIsServed(model, query);
  meaning.takes_a_search = !meaning.hoped.empty();
  if (query.allow_partial && meaning.outcome != Outcome::kOutOfBounds) {
    meaning.outcome = Outcome::kPartial;
    meaning.ends = EndsNearestToAnyGoal(model, query, costs);
    if (meaning.ends.empty()) meaning.ends = {{start, 0}};
    if (may_be_misled && meaning.hoped.empty())
      meaning.hoped = EndsNearestToAnyGoal(model, query, hopes);
  }
  return meaning;
}

}  // namespace jerboa::conformance
