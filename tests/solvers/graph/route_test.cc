#include "tests/maps/venue/sketch.h"

namespace jerboa::indoor {
namespace {

using ::testing::HasSubstr;

// The rooms "west" and "east" have a door between them, and a door each onto a long corridor.
Sketch RoomsOffACorridor(const std::string& door = "", const std::string& corridor = "") {
  return TwoRooms()
      .Add("corridor", "hall", Rect(0, 6, 12, 8), corridor)
      .Add("door", "direct", Stroke(6, 2.5, 6, 3.5), door)
      .Add("door", "w", Stroke(1, 6, 2, 6))
      .Add("door", "e", Stroke(10, 6, 11, 6));
}

// Four floors, with stairs and a lift at the same point of each.
Sketch Tower(const char* stairs = "stairs", const std::string& more = "") {
  Sketch sketch;
  for (int floor = 0; floor < 4; ++floor) {
    sketch.Add("floor", absl::StrCat("f", floor), Rect(0, 0, 8, 8), "", floor)
        .Add(stairs, absl::StrCat("s", floor), Spot(4, 4), more, floor)
        .Add("lift", absl::StrCat("l", floor), Spot(4, 4), R"("connector":"car")", floor);
  }
  return sketch;
}

TEST(Routes, PriceALiftByBoardingAndFloors) {
  const Tour tour =
      Tower().Load(R"({"vertical_cost":10,"lift_boarding_cost":15,"lift_floor_cost":2})");
  EXPECT_DOUBLE_EQ(tour.Go(At(4, 4, 0), At(4, 4, 1)).cost, 10);
  EXPECT_DOUBLE_EQ(tour.Go(At(4, 4, 0), At(4, 4, 3)).cost, 21);
  EXPECT_DOUBLE_EQ(tour.Go(At(4, 4, 3), At(4, 4, 0)).cost, 21);
  EXPECT_DOUBLE_EQ(tour.Go(At(4, 4, 0), At(4, 4, 1), /*accessible=*/true).cost, 17);
  EXPECT_DOUBLE_EQ(tour.Shutting("car").Go(At(4, 4, 0), At(4, 4, 3)).cost, 30);
  EXPECT_EQ(Via(tour.Shutting("l2").Go(At(4, 4, 0), At(4, 4, 1), true)), "none");
}

TEST(Routes, HaveALegForEachFloorWalkedOn) {
  const Route route = Tower().Load().Go(At(1, 4, 0), At(4, 6, 2), /*accessible=*/true);
  ASSERT_EQ(route.legs.size(), 2);
  EXPECT_EQ(route.legs[0].floor, "0");
  EXPECT_EQ(route.legs[0].exit.value().id, "l0");
  EXPECT_EQ(route.legs[1].entry.value().id, "l2");
  EXPECT_EQ(route.legs[1].entry.value().kind, "lift");
  EXPECT_FALSE(route.legs[0].entry || route.legs[1].exit);
  EXPECT_DOUBLE_EQ(route.length, 5);
  EXPECT_DOUBLE_EQ(route.cost, 5 + 2 * 8);
}

TEST(Routes, TakeAnEscalatorOnlyItsOwnWay) {
  const Tour tour = Tower("escalator", R"("direction":"up")").Load(R"({"lift_boarding_cost":50})");
  EXPECT_EQ(Via(tour.Go(At(1, 1, 0), At(1, 1, 1))), "s0");
  EXPECT_EQ(Via(tour.Go(At(1, 1, 1), At(1, 1, 0))), "l1");
  EXPECT_EQ(Via(tour.Go(At(1, 1, 0), At(1, 1, 1), /*accessible=*/true)), "l0");
}

TEST(Routes, FromAPointToItselfAreOnePoint) {
  const Route route = TwoRooms().Load().Go(At(0.1, 3), At(0.1, 3));
  EXPECT_EQ(route.cost, 0);
  EXPECT_EQ(route.legs.at(0).points, std::vector<Point>({{0.1, 3}}));
}

TEST(Routes, PassANarrowDoorThroughItsMiddle) {
  for (const double width : {0.7, 0.8, 1.0}) {
    const Route route =
        TwoRooms().Add("door", "d", Stroke(6, 0, 6, width)).Load().Go(At(3, 5), At(9, 5));
    ASSERT_EQ(Via(route), "d") << width;
    EXPECT_NEAR(route.legs[0].doors[0].y, width / 2, 1e-9);
  }
}

TEST(Routes, DoNotPassADoorBelowTheLeastWidth) {
  const Sketch sketch = TwoRooms().Add("door", "d", Stroke(6, 2, 6, 2.6));
  EXPECT_EQ(sketch.Load().Go({"west"}, {"east"}).outcome, Outcome::kUnreachable);
  EXPECT_THAT(sketch.Load().Warnings(), HasSubstr(R"(door "d": treated as wall, as it is 0.60 m)"));
  EXPECT_EQ(Via(sketch.Load(R"({"min_door_width":0.6})").Go({"west"}, {"east"})), "d");
}

TEST(Routes, SqueezeThroughAGapOfTheLeastDoorWidthAndNoLess) {
  const auto through = [](double gap) {
    return Sketch()
        .Add("room", "r", Rect(0, 0, 20, 6))
        .Add("obstacle", "o", Rect(6, gap, 14, 6))
        .Load()
        .Go(At(2, 3), At(18, 3))
        .outcome;
  };
  for (const double gap : {0.7, 0.71, 0.75, 0.9, 1.0, 1.1})
    EXPECT_EQ(through(gap), Outcome::kFound) << gap;
  EXPECT_EQ(through(0.65), Outcome::kUnreachable);
}

TEST(Routes, DoNotSqueezeToSaveAFewSteps) {
  const Route route = Sketch()
                          .Add("room", "r", Rect(0, 0, 12, 8))
                          .Add("obstacle", "o", Rect(5, 0.8, 7, 3))
                          .Load()
                          .Go(At(2, 0.6), At(10, 0.6));
  EXPECT_GE(std::ranges::max(route.legs.at(0).points, {}, &Point::y).y, 3.5);
}

TEST(Routes, FollowATightCorridorRoundItsBends) {
  const Tour tour = Sketch()
                        .Add("corridor", "a", Rect(0, 0, 20, 0.8))
                        .Add("corridor", "b", Rect(19.2, 0, 20, 10))
                        .Add("corridor", "c", Rect(10, 9.2, 20, 10))
                        .Add("room", "closet", Rect(9.1, 9.1, 10, 10))
                        .Add("door", "d", Stroke(10, 9.2, 10, 10))
                        .Load();
  EXPECT_NEAR(tour.Go(At(1, 0.4), {"closet"}).length, 37.5, 0.5);
  EXPECT_NEAR(tour.Go(At(1, 0.4), At(19.6, 5)).length, 23, 0.3);
}

TEST(Routes, GoThroughAOneWayDoorOneWay) {
  for (const char* way : {R"("from":"west")", R"("to":"east")"}) {
    const Tour tour = RoomsOffACorridor(way).Load();
    EXPECT_EQ(Via(tour.Go({"west"}, {"east"})), "direct");
    EXPECT_EQ(Via(tour.Go({"east"}, {"west"})), "e w");
  }
}

TEST(Routes, SeeADoorShutInTheirOwnInstanceOnly) {
  const Tour open = RoomsOffACorridor().Load();
  const Tour shut = open.Shutting("direct");
  EXPECT_EQ(Via(shut.Go({"west"}, {"east"})), "w e");
  EXPECT_EQ(Via(shut.Shutting("w").Go({"west"}, {"east"})), "none");
  EXPECT_EQ(Via(open.Go({"west"}, {"east"})), "direct");
  const std::vector<std::string> lifted = {"direct"};
  EXPECT_EQ(Via(Tour(shut.world->Change(lifted, {})).Go({"west"}, {"east"})), "direct");
  // A reload keeps the door shut, and one that has lost the door does not mind.
  EXPECT_EQ(Via(Tour(open.world->Under(shut.world->patches())).Go({"west"}, {"east"})), "w e");
  EXPECT_EQ(Via(Tour(Tower().Load().world->Under(shut.world->patches())).Go(At(1, 1), At(2, 2))),
            "");

  EXPECT_THAT(open.world->Change({}, {{.id = "p", .feature = "gate"}}).status().ToString(),
              HasSubstr("\"gate\""));
  EXPECT_FALSE(open.world->Change({}, {{.id = "p", .min = Point{}}}).ok());
  const MapView view = shut.world->View({}).value();
  EXPECT_EQ(std::ranges::count(view.floors.at(0).figures, true, &Figure::shut), 1);
}

TEST(Routes, EndInARestrictedRoomButDoNotCrossOne) {
  const Tour tour = RoomsOffACorridor("", R"("restricted":true)").Load().Shutting("direct");
  EXPECT_EQ(Via(tour.Go({"west"}, {"east"})), "none");
  EXPECT_EQ(Via(tour.Go({"west"}, {"east"}, false, /*allow_restricted=*/true)), "w e");
  EXPECT_EQ(Via(tour.Go({"west"}, {"hall"})), "w");
  EXPECT_EQ(Via(RoomsOffACorridor(R"("restricted":true)").Load().Go({"west"}, {"east"})), "w e");
}

TEST(Routes, ReachASmallRoomThatLiesBehindARestrictedOne) {
  Sketch sketch = TwoRooms()
                      .Add("area", "staff", Rect(0, 0, 6, 6), R"("restricted":true)")
                      .Add("corridor", "hall", Rect(-60, 0, 0, 6))
                      .Add("door", "front", Stroke(0, 2, 0, 3))
                      .Add("door", "back", Stroke(6, 2, 6, 3));
  for (int x = -56; x < -4; x += 8) sketch.Add("obstacle", "column", Rect(x, 2, x + 1, 3));
  EXPECT_EQ(Via(sketch.Load().Go({"hall"}, {"east"})), "front back");
  EXPECT_EQ(Via(sketch.Load().Go({"east"}, {"hall"})), "back front");
}

TEST(Routes, ReachACupboardThatIsTooShallowToTurnIn) {
  const Tour tour = TwoRooms()
                        .Add("room", "cupboard", Rect(1, 6, 4, 6.6))
                        .Add("door", "d", Stroke(2, 6, 3, 6))
                        .Load();
  EXPECT_EQ(Via(tour.Go({"west"}, {"cupboard"})), "d");
}

TEST(Routes, GoRoundOrAcrossAnOpenAreaByItsCostAndAccess) {
  const auto cross = [](const char* more, bool allow_restricted = false) {
    return Sketch()
        .Add("floor", "f", Rect(0, 0, 20, 12))
        .Add("area", "a", Rect(8, 2, 12, 10), more)
        .Load()
        .Go(At(5, 6), At(15, 6), false, allow_restricted);
  };
  EXPECT_NEAR(cross(R"("cost":1.5)").cost, 12, 0.5);
  EXPECT_NEAR(cross(R"("cost":1.5)").length, 10, 0.4);
  EXPECT_NEAR(cross(R"("cost":9)").cost, 14, 0.3);
  EXPECT_NEAR(cross(R"("restricted":true)").length, 14, 0.3);
  EXPECT_NEAR(cross(R"("restricted":true)", true).length, 10, 0.4);
}

TEST(Routes, GoToTheNearestOfPlacesThatShareAName) {
  // By the way there, and not as the crow flies.
  const Tour tour = RoomsOffACorridor()
                        .Add("place", "behind", Spot(6.6, 1), R"("name":"Café ☕")")
                        .Add("place", "across", Spot(1, 1), R"("name":"Café ☕")")
                        .Load()
                        .Shutting("direct");
  EXPECT_EQ(tour.Go(At(5, 1), {" CAFÉ"}).legs.at(0).points.back(), (Point{1, 1}));
  EXPECT_EQ(tour.Go({"café"}, At(5, 1)).legs.at(0).points.front(), (Point{1, 1}));
  EXPECT_THAT(
      tour.Try({{"cafe"}, {"west"}}).status().ToString(),
      HasSubstr(R"(NOT_FOUND: start: no place named "cafe"; the nearest names are "Café ☕")"));
}

TEST(Routes, ReachAPlaceOnFurnitureFromItsOwnRoom) {
  const Route route = RoomsOffACorridor()
                          .Add("obstacle", "desk", Rect(3, 0, 6, 2))
                          .Add("place", "lamp", Spot(5.9, 0.2))
                          .Load()
                          .Go({"east"}, {"lamp"});
  EXPECT_EQ(Via(route), "direct");
}

TEST(Routes, SayWhyAnEndWillNotDo) {
  const Tour tour = RoomsOffACorridor().Add("obstacle", "desk", Rect(1, 1, 2, 2)).Load();
  EXPECT_EQ(tour.Go(At(1.5, 1.5), {"east"}).outcome, Outcome::kStartBlocked);
  EXPECT_EQ(tour.Go({"east"}, At(6, 1)).outcome, Outcome::kGoalBlocked);
  EXPECT_EQ(tour.Go({"east"}, At(6, 3)).outcome, Outcome::kFound);  // In the doorway.
  EXPECT_EQ(tour.Go({"east"}, At(-1, 3)).outcome, Outcome::kOutOfBounds);
  EXPECT_EQ(tour.Go(At(1e300, -1e300), {"east"}).outcome, Outcome::kOutOfBounds);
  EXPECT_TRUE(absl::IsInvalidArgument(tour.Try({At(NAN, 0), {"east"}}).status()));
  EXPECT_TRUE(absl::IsNotFound(tour.Try({At(1, 1, 7), {"east"}}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(Tower().Load().Try({{}, At(1, 1)}).status()));
}

}  // namespace
}  // namespace jerboa::indoor
