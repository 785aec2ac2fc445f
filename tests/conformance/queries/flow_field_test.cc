#include <algorithm>
#include <array>
#include <cmath>

#include "base/vector.h"
#include "tests/conformance/suite.h"

namespace jerboa::conformance {
namespace {

// The arc that a field of the whole map points along; null if there is no such arc. A model numbers
// its cells row by row, as the field does.
const Arc* ArcShown(const Model& model, const FlowField& field, Place place) {
  constexpr std::array<Cell, 8> kClockwise = {
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const auto place_of = [&](Cell number, int32_t floor) -> Place {
    const Box& window = field.window;
    return ((floor - field.floors.min) * window.height() + number.y - window.min.y) *
               window.width() +
           number.x - window.min.x;
  };
  for (const Arc& arc : model.ArcsFrom(place)) {
    const Point way = model.OnScreen(arc.to) - model.OnScreen(place);
    const auto is_listed = [&](const FlowLink& link) {
      return link.id == arc.link && place_of(link.from, link.from_floor) == place &&
             place_of(link.to, link.to_floor) == arc.to;
    };
    if (field.directions[place] == kFlowLink
            ? std::ranges::any_of(field.links, is_listed)
            : arc.link.empty() && kClockwise.at(field.directions[place] - 1) ==
                                      Cell{(way.x > 0) - (way.x < 0), (way.y > 0) - (way.y < 0)})
      return &arc;
  }
  return nullptr;
}

testing::AssertionResult LeadsToGoals(const Model& model, const FlowField& field,
                                      const std::vector<Place>& goals) {
  const std::vector<double> by_state = model.CostsTo(goals);
  std::vector<double> costs(model.size());
  for (Place place = 0; place < model.size(); ++place) costs[place] = by_state[2 * place];
  const auto onward = [&](const Arc& arc) {
    return by_state[2 * arc.to + (arc.link.empty() && model.IsEntrance(arc.to))];
  };
  std::vector<std::vector<Place>> followers(model.size());
  std::vector<Place> arrived;
  for (Place place = 0; place < model.size(); ++place) {
    const double cost = costs[place] == kNoWay ? -1 : costs[place];
    const uint8_t direction = field.directions[place];
    bool right = std::abs(field.costs[place] - cost) <= 1e-6 * (2 + cost);
    if (direction == kFlowNone || cost < 0) {
      right = right && direction == kFlowNone && cost < 0;
    } else if (direction == kFlowGoal) {
      right = right && std::ranges::count(goals, place) > 0;
      arrived.push_back(place);
    } else {
      const Arc* const arc = ArcShown(model, field, place);
      right = right && arc != nullptr && arc->cost + onward(*arc) <= cost + 1e-7 * (1 + cost);
      // Whoever is caught there does not ask the field.
      if (right)
        (arc->link.empty() && model.IsEntrance(arc->to) ? arrived : followers[arc->to])
            .push_back(place);
    }
    if (right) continue;
    return testing::AssertionFailure()
           << Describe(model.position(place)) << " should cost " << cost << ", and has "
           << field.costs[place] << " in direction " << int{direction};
  }
  // Free links could form a ring that costs nothing.
  const std::vector<double> led = Dijkstra(model.size(), arrived, [&](Place to, auto visit) {
    for (const Place follower : followers[to]) visit(follower, 0);
  });
  if (std::ranges::count(led, kNoWay) == std::ranges::count(costs, kNoWay)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "some directions lead in a ring";
}

TEST_P(Conformance, AFlowFieldLeadsEveryCellToItsCheapestGoal) {
  if (!Offers("GetFlowField", &World::GetFlowField, {.goals = {{}}})) return;
  Repeat(2, [&](Trial& trial) {
    const Model& model = trial.model;
    FlowQuery query{.profile = trial.profile};
    std::vector<Place> goals;
    bool on_map = false;
    for (int more = OneIn(trial.random, 3) ? 4 : 1; more > 0; --more) {
      const Point& goal = query.goals.emplace_back(trial.AnyPoint());
      if (const auto place = model.Under(goal, 0)) goals.push_back(*place);
      on_map = on_map || model.IsOnMap(goal);
    }
    SCOPED_TRACE(Describe(query.goals));
    const FlowField field = trial.world.GetFlowField(query, trial.workspace).value();
    if (goals.empty()) {
      ASSERT_EQ(field.outcome, on_map ? Outcome::kGoalBlocked : Outcome::kOutOfBounds);
      ASSERT_TRUE(field.directions.empty());
    } else {
      ASSERT_EQ(field.outcome, Outcome::kFound);
      ASSERT_TRUE(field.directions.size() == model.size() && field.costs.size() == model.size());
      ASSERT_TRUE(LeadsToGoals(model, field, goals));
    }
    Count(goals.empty() ? "no goal" : goals.size() == 1 ? "one goal" : "several goals");
  });
  ExpectMet({"no goal", "one goal", "several goals"});
}

}  // namespace
}  // namespace jerboa::conformance
