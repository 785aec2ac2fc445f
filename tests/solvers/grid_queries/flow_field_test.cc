#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "maps/grid/direction.h"
#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa {
namespace {

size_t EntryOf(const FlowField& field, Cell cell) {
  return (cell.y - field.window.min.y) * field.window.width() + cell.x - field.window.min.x;
}

FlowField FieldOf(const Scene& scene) {
  return Ask(scene, &World::GetFlowField, {{AsPoint(scene.goal)}});
}

// What it costs to follow a whole field from `cell`, by the reference's rules.
double CostOfFollowing(const VariedMap& map, const FlowField& field, Cell cell,
                       const std::vector<Point>& goals) {
  double cost = 0;
  for (size_t steps = 0; steps <= field.costs.size() && cost != kNoWay; ++steps) {
    const uint8_t direction = field.directions[EntryOf(field, cell)];
    if (direction == kFlowNone) break;
    if (direction == kFlowGoal) return std::ranges::count(goals, AsPoint(cell)) > 0 ? cost : -1;
    if (direction == kFlowLink) {
      const auto link = std::ranges::find(field.links, cell, &FlowLink::from);
      if (link == field.links.end()) return -1;
      const double price = std::ranges::find(map.scene.data.links, link->id, &GridLink::id)->cost;
      const Path hop{
          .cost = price, .points = {AsPoint(cell), AsPoint(link->to)}, .links = {{0, link->id}}};
      if (!map.rules.Walks(hop)) return -1;
      cost += price;
      cell = link->to;
    } else {
      cost += map.rules.CostOfStep(cell, Step(cell, direction - 1));
      cell = Step(cell, direction - 1);
    }
  }
  return kNoWay;
}

TEST(FlowField, TurnsRoundOnceADoorIsShut) {
  for (const Rows& rows : Symmetries({"S...G", ".###.", "....."})) {
    const Scene open = Draw(rows);
    const Direction onward = Towards(open.start, open.goal);
    const Cell reader = Step(open.start, onward);
    const Cell door = Step(open.start, onward, 2);
    const FlowField after = FieldOf(open.With({Wall("door", door, door)}));
    const FlowField before = FieldOf(open);
    EXPECT_EQ(before.directions[EntryOf(before, reader)], onward + 1);
    EXPECT_EQ(before.costs[EntryOf(before, reader)], 3);
    EXPECT_EQ(after.directions[EntryOf(after, reader)], Turn(onward, 4) + 1);
    EXPECT_EQ(after.costs[EntryOf(after, reader)], 9);
    EXPECT_EQ(after.directions[EntryOf(after, door)], kFlowNone);
    EXPECT_EQ(after.costs[EntryOf(after, door)], -1);
  }
}

TEST(FlowField, PricesAnOpenedWallAsGroundForALargeMover) {
  const Scene scene =
      Draw({"..@..", "..@.."},
           R"({"terrain": {"m": {"cost": 3}}, "profiles": {"ogre": {"size": 2}}})")
          .With({{.id = "breach", .min = Point{2, 0}, .max = Point{2, 1}, .terrain = "."}});
  const FlowField field = Ask(scene, &World::GetFlowField, {.goals = {{3, 0}}, .profile = "ogre"});
  EXPECT_EQ(field.costs, std::vector<float>({3, 2, 1, 0, -1, -1, -1, -1, -1, -1}));
}

TEST(FlowField, LargeCostsDoNotWrap) {
  for (const auto& [cost, total] : {std::pair("255", 76'500.0F), std::pair("1e6", 3e8F)}) {
    for (const Rows& rows : Symmetries({"S" + std::string(299, '.') + "G"})) {
      const std::string dear = absl::StrCat(R"({"cost":)", cost, "}");
      const Scene scene =
          Draw(rows, absl::StrCat(R"({"terrain":{".":)", dear, R"(,"G":)", dear, "}}"));
      const FlowField field = FieldOf(scene);
      EXPECT_EQ(field.costs[EntryOf(field, scene.start)], total);
    }
  }
}

TEST(FlowField, TakesAFreeTeleportAndSpeaksWorldUnits) {
  const Scene scene = Draw({std::string(20, '.')}, R"({"cell_size":2,"origin":{"x":-10,"y":-10},
      "links":[{"id":"t","from":{"x":0,"y":0},"to":{"x":18,"y":0}}]})");
  const FlowField field = Ask(scene, &World::GetFlowField, {{{28.1, -9}}});
  EXPECT_EQ(field.costs[2], 6);
  EXPECT_EQ(field.directions[0], kFlowLink);
  EXPECT_EQ(field.directions[19], kFlowGoal);
  ASSERT_EQ(field.links.size(), 1);
  EXPECT_EQ(field.links[0].id, "t");
}

TEST(FlowField, SaysWhyItHasNoGoalOrWindow) {
  const Scene scene = Draw({".#."});
  EXPECT_EQ(Ask(scene, &World::GetFlowField, {{{9, 0}, {1, 0}}}).outcome, Outcome::kGoalBlocked);
  EXPECT_EQ(Ask(scene, &World::GetFlowField, {{{1e30, 0}}}).outcome, Outcome::kOutOfBounds);
  Workspace workspace;
  const FlowQuery outside{{{0, 0}}, Box{{3, 0}, {5, 0}}};
  EXPECT_TRUE(absl::IsInvalidArgument(scene.world->GetFlowField(outside, workspace).status()));
}

TEST(FlowField, KeepsToItsWorkspaceAndStopsWhenTold) {
  // The walls seal off a cell of the window, for which the flood must not wait.
  const Scene scene =
      Draw(Rows(700, std::string(700, '.')))
          .With({{.id = "cell", .min = Point{340, 340}, .rows = {"@@@", "@.@", "@@@"}}});
  const FlowQuery whole{{{350, 350}}};
  for (const size_t cap : {1'000'000, 3'000'000}) {
    Workspace small(cap);
    EXPECT_TRUE(absl::IsResourceExhausted(scene.world->GetFlowField(whole, small).status()));
    EXPECT_LE(small.Bytes(), cap);
    EXPECT_TRUE(scene.world->GetFlowField({whole.goals, Box{{330, 330}, {370, 370}}}, small).ok());
  }
  Workspace stopped;
  stopped.set_should_stop([] { return true; });
  EXPECT_TRUE(absl::IsCancelled(scene.world->GetFlowField(whole, stopped).status()));
}

TEST(FlowField, MatchesDijkstraAndLeadsToAGoal) {
  OnVariedMaps(250, 75, [](VariedMap& map) {
    if (Pick(map.random, 2) == 0) map.AddPatches(true);
    std::vector<Point> goals = {AsPoint(map.FreeCell())};
    if (!map.rules.IsFree(AsCell(goals[0]))) return;
    for (int more = Pick(map.random, 4); more > 0; --more) goals.push_back(AsPoint(map.AnyCell()));
    const FlowField field = Ask(map.scene, &World::GetFlowField, {goals});
    ASSERT_EQ(field.window, map.bounds());
    for (int i = 0; i < 5; ++i) {
      const Cell start = map.AnyCell();
      const std::vector<double> costs = map.rules.CostsFrom(start);
      double least = kNoWay;
      for (const Point& goal : goals) least = std::min(least, costs[EntryOf(field, AsCell(goal))]);
      const double followed = CostOfFollowing(map, field, start, goals);
      if (least == kNoWay) {
        ASSERT_EQ(field.costs[EntryOf(field, start)], -1);
        ASSERT_EQ(field.directions[EntryOf(field, start)], kFlowNone);
      } else {
        ASSERT_NEAR(field.costs[EntryOf(field, start)], least, 1e-6 * (1 + least));
        ASSERT_NEAR(followed, least, 1e-7 * (1 + least));
      }
    }

    const Cell corner = map.AnyCell();
    const Box window{{corner.x - 4, corner.y - 4}, {corner.x + 5, corner.y + 2}};
    const FlowField part = Ask(map.scene, &World::GetFlowField, {goals, window});
    ASSERT_EQ(part.window, window.Intersect(map.bounds()));
    part.window.ForEach([&](Cell cell) {
      ASSERT_EQ(part.costs[EntryOf(part, cell)], field.costs[EntryOf(field, cell)]);
      ASSERT_EQ(part.directions[EntryOf(part, cell)], field.directions[EntryOf(field, cell)]);
    });
  });
}

}  // namespace
}  // namespace jerboa
