#include <numbers>

#include "loadtest/venue/audit.h"
#include "solvers/surface/venue/route_finder.h"
#include "tests/conformance/dijkstra.h"
#include "tests/maps/venue/sketch.h"

namespace jerboa::indoor {
namespace {

struct Audited {
  explicit Audited(const MapSource& source)
      : venue(LoadVenue(source).value()), landmarks(venue.graph), audit(venue) {}

  Route Find(const RouteQuery& query, Guidance guidance = Guidance::kLandmarks) {
    return FindRoute(venue, landmarks, nullptr, {}, query, workspace, guidance).value();
  }

  RouteEnd AnyPosition(size_t floor) { return audit.RandomPosition(floor, random); }
  RouteEnd AnyPosition() { return AnyPosition(random() % venue.floors.size()); }

  // What a plain Dijkstra pays between the points where the finder put the ends on the graph.
  double PlainCost(const RouteQuery& query) {
    const GraphSearch& search = workspace.Get<GraphSearch>();
    const size_t outside = venue.graph.size();
    const auto costs = Dijkstra(outside + 1, {outside}, [&](size_t from, auto visit) {
      if (from == outside) {
        for (const Terminal& start : search.starts) visit(start.node, start.cost);
        return;
      }
      for (const GraphEdge& edge : venue.graph.EdgesFrom(from)) {
        if (!query.accessible || !venue.zones[edge.zone].access.steps) visit(edge.to, edge.cost);
      }
    });
    double best = kInfinity;
    for (const Terminal& goal : search.goals) best = std::min(best, costs[goal.node] + goal.cost);
    return best;
  }

  // Audits random routes until `count` were found.
  void CheckRoutes(int count) {
    for (int found = 0, drawn = 0; found < count; ++drawn) {
      ASSERT_LT(drawn, 5 * count) << "too few routes exist";
      const RouteQuery query{AnyPosition(), AnyPosition(), drawn % 4 == 0, true};
      SCOPED_TRACE(absl::StrFormat("%.12g,%.12g,%s %.12g,%.12g,%s", query.start.x, query.start.y,
                                   query.start.floor, query.goal.x, query.goal.y,
                                   query.goal.floor));
      const Route route = Find(query);
      if (route.outcome != Outcome::kFound) {
        ASSERT_EQ(route.outcome, Outcome::kUnreachable);
        ASSERT_EQ(PlainCost(query), kInfinity);
        continue;
      }
      ++found;
      ASSERT_EQ(audit.Fault(route, 0.01), "");
      if (!audit.Fault(route, venue.settings.tight_clearance() - 0.01).empty()) ++out_of_nooks;
      const double plain = PlainCost(query);
      ASSERT_NEAR(std::min(1e9, workspace.Get<GraphSearch>().cost), std::min(1e9, plain), 1e-9);
      // Only ends that see each other may do better, with no node.
      ASSERT_TRUE(std::abs(route.cost - plain) < 1e-9 ||
                  (route.cost < plain && Via(route).empty()));
      ASSERT_NEAR(route.cost, Find(query, Guidance::kOpenGround).cost, 1e-9);
      for (const RouteLeg& leg : route.legs) {
        if (query.accessible && leg.exit) {
          ASSERT_EQ(leg.exit->kind, "lift");
        }
      }
    }
  }

  // The mean of how much longer than the shortest the routes within a floor are.
  double MeanExcess(int count) {
    double sum = 0;
    for (int compared = 0; compared < count;) {
      const size_t floor = random() % venue.floors.size();
      const RouteQuery query{AnyPosition(floor), AnyPosition(floor), false, true};
      const Route route = Find(query);
      const std::optional<double> shortest = audit.Shortest(query.start, query.goal);
      if (!shortest) continue;
      EXPECT_EQ(route.outcome, Outcome::kFound);
      if (route.legs.size() > 1) continue;
      sum += std::max(0.0, route.length / *shortest - 1);
      ++compared;
    }
    return sum / count;
  }

  Venue venue;
  GraphLandmarks landmarks;
  Audit audit;
  Workspace workspace;
  int out_of_nooks = 0;  // Routes that had less than the tight clearance somewhere.
  std::mt19937_64 random{7};
};

// Two floors of 4x3 rooms, with random doors and furniture.
Sketch RandomBuilding(uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto between = [&](double min, double max) {
    return std::uniform_real_distribution(min, max)(random);
  };
  Sketch sketch;
  for (int floor = 0; floor < 2; ++floor) {
    for (int i = 0; i < 12; ++i) {
      const double x = 7 * (i % 4);
      const double y = 7 * std::floor(i / 4.0);
      const std::string id = absl::StrCat(floor, "-", i);
      const double from = between(0, 4);
      const double to = from + between(0.7, 3);
      sketch.Add("room", id, Rect(x, y, x + 7, y + 7), "", floor);
      if (x > 0) sketch.Add("door", "w" + id, Stroke(x, y + from, x, y + to), "", floor);
      if (y > 0 && i % 3 != 0)
        sketch.Add("door", "s" + id, Stroke(x + from, y, x + to, y), "", floor);
      for (int j = 0; j < 3; ++j) {
        const Vec at{x + between(0.5, 5), y + between(0.5, 5)};
        const Vec size{between(0.3, 1.5), between(0.3, 1.5)};
        sketch.Add("obstacle", "o", Rect(at.x, at.y, at.x + size.x, at.y + size.y), "", floor);
      }
    }
    sketch.Add("stairs", "stairs", Spot(3, 3), "", floor)
        .Add("lift", "lift", Spot(24, 17), "", floor);
  }
  return sketch;
}

MapSource OfficeSample() {
  return DiskSource(TestData() / "indoor/mappedin-office-mvf3/office-demo_mvf-v3.zip");
}

TEST(VenueAudit, FindsAWallThatIsCrossedAndADoorThatIsNotListed) {
  Audited two(TwoRooms().Add("door", "d", Stroke(6, 2.5, 6, 3.5)).Source());
  const auto across = [&](double y) {
    return two.audit.Fault({Outcome::kFound, 2, 2, {{"0", "", {{5, y}, {7, y}}, 2}}}, 0.3);
  };
  EXPECT_THAT(across(1), ::testing::HasSubstr("within 0 of a wall"));
  EXPECT_THAT(across(3), ::testing::HasSubstr("does not list the door d"));
  // Two tangents of 2 m, and half a circle round the door's post.
  EXPECT_NEAR(two.audit.Shortest(At(5.5, 0.5), At(6.5, 0.5)).value(), 4 + std::numbers::pi / 2,
              0.05);
}

TEST(RandomVenues, RoutesKeepClearAndCostWhatDijkstraFinds) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Audited building(RandomBuilding(seed).Source(seed % 2 == 0 ? "" : R"({"vertical_cost":0.5})"));
    building.CheckRoutes(60);
    EXPECT_LE(building.out_of_nooks, 1);
    EXPECT_LT(building.MeanExcess(40), 0.05);
  }
}

TEST(RandomVenues, WhereThereIsRoomRoutesKeepTheWholeClearance) {
  Audited hall(Sketch()
                   .Add("floor", "f", Rect(0, 0, 30, 20))
                   .Add("wall", "w", Stroke(10, 0, 14, 15))
                   .Add("obstacle", "o", Rect(19, 5, 24, 9))
                   .Source(R"({"min_clearance":0.8,"max_edge_length":2})"));
  for (int i = 0; i < 300; ++i) {
    const Route route = hall.Find({hall.AnyPosition(), hall.AnyPosition()});
    ASSERT_EQ(route.outcome, Outcome::kFound);
    ASSERT_EQ(hall.audit.Fault(route, 0.79), "");
  }
  for (const GraphEdge& edge : hall.venue.graph.edges()) EXPECT_LE(edge.cost, 2 + 1e-9);
}

TEST(SampleVenues, Office) {
  SKIP_WITHOUT_TEST_DATA();
  Audited office(OfficeSample());
  office.CheckRoutes(1000);
  EXPECT_LE(office.out_of_nooks, 3);
  EXPECT_LT(office.MeanExcess(12), 0.05);
  for (const PlanPlace& place : office.venue.plan.places) {
    EXPECT_EQ(office.Find({{"Kitchen"}, {place.label.id}}).outcome, Outcome::kFound)
        << place.label.name;
  }
  int rooms = 0;
  for (const PlanFloor& floor : office.venue.plan.floors) {
    for (const Area& room : floor.areas) {
      ++rooms;
      EXPECT_EQ(office.Find({{"Kitchen"}, {room.label.id}}).outcome, Outcome::kFound)
          << room.label.id;
    }
  }
  EXPECT_EQ(rooms, 93);
  EXPECT_EQ(office.landmarks.regions.count(), 1);
}

TEST(SampleVenues, University) {
  SKIP_WITHOUT_TEST_DATA();
  Audited university(DiskSource(TestData() / "indoor/spbstu-imdf"));
  university.CheckRoutes(1000);
  EXPECT_EQ(university.out_of_nooks, 0);
  EXPECT_LT(university.MeanExcess(30), 0.05);

  // Two buildings, and one room with no door.
  EXPECT_EQ(university.landmarks.regions.count(), 3);
  const std::vector<std::string>& warnings = university.venue.plan.report.warnings;
  EXPECT_THAT(warnings, ::testing::Contains(::testing::HasSubstr("has no door")).Times(1));
  EXPECT_THAT(warnings, ::testing::Contains(::testing::HasSubstr("has no partner")).Times(7));
  std::vector<std::string> halls;
  for (const size_t floor : {4, 5}) {
    const std::vector<Area>& areas = university.venue.plan.floors[floor].areas;
    halls.push_back(std::ranges::find(areas, "walkway", &Area::category)->label.id);
  }
  std::vector<std::string> cut_off;
  for (const PlanFloor& floor : university.venue.plan.floors) {
    for (const Area& room : floor.areas) {
      const auto reaches = [&](const std::string& hall) {
        return university.Find({{hall}, {room.label.id}}).outcome == Outcome::kFound;
      };
      if (std::ranges::none_of(halls, reaches)) cut_off.push_back(room.label.id);
    }
  }
  EXPECT_THAT(cut_off, ::testing::SizeIs(1));
}

}  // namespace
}  // namespace jerboa::indoor
