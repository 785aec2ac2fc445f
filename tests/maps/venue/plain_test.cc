#include "absl/strings/str_replace.h"
#include "tests/maps/venue/sketch.h"

namespace jerboa::indoor {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(PlainVenue, ACleanPlanHasNoWarnings) {
  EXPECT_EQ(Tour(ReadWorld(DiskSource("demo/guildhall.geojson"))).Warnings(), "");
}

TEST(PlainVenue, MovesADoorOntoItsWallAndSaysSo) {
  const Tour tour = TwoRooms().Add("door", "d", Stroke(6.08, 2.5, 6.08, 3.5)).Load();
  EXPECT_EQ(tour.Warnings(), R"(v.geojson: door "d": moved 8 cm onto its wall)");
  EXPECT_NEAR(tour.Go(At(3, 3), At(9, 3)).legs.at(0).doors.at(0).x, 6, 1e-9);
}

TEST(PlainVenue, RefusesADoorFarFromAnyWall) {
  EXPECT_THAT(TwoRooms().Add("door", "lost", Stroke(3, 2, 3, 3)).Error(),
              HasSubstr(R"(v.geojson: door "lost": no wall is within 0.25 m)"));
}

TEST(PlainVenue, ADoorMayBeAPointAndAWallMayBeThick) {
  const Tour tour = Sketch()
                        .Add("floor", "f", Rect(0, 0, 12, 6))
                        .Add("wall", "w", Rect(5.85, 0, 6.15, 6))
                        .Add("door", "d", Spot(6, 3), R"("width":0.8)")
                        .Load();
  const Route route = tour.Go(At(3, 3), At(9, 3));
  EXPECT_EQ(Via(route), "d");
  EXPECT_NEAR(route.length, 6, 0.01);
}

TEST(PlainVenue, CorridorsThatAllButTouchAreOne) {
  const Tour tour = Sketch()
                        .Add("corridor", "a", Rect(0, 0, 6, 2))
                        .Add("corridor", "b", Rect(6.02, 0, 12, 2))
                        .Load();
  EXPECT_NEAR(tour.Go(At(1, 1), At(11, 1)).length, 10, 1e-9);
}

TEST(PlainVenue, RepairsRingsAndSaysSo) {
  const Tour tour =
      Sketch()
          .Add("room", "open", R"({"type":"Polygon","coordinates":[[[0,0],[6,0],[6,6],[0,6]]]})")
          .Add("room", "knot",
               R"({"type":"Polygon","coordinates":[[[10,0],[20,8],[20,0],[10,8],[10,0]]]})")
          .Load();
  EXPECT_THAT(tour.Warnings(),
              AllOf(HasSubstr(R"("open": repaired an invalid polygon (ring not closed))"),
                    HasSubstr(R"("knot": repaired an invalid polygon (self-intersection))")));
  EXPECT_EQ(tour.Go(At(18, 4), At(19, 4)).outcome, Outcome::kFound);
}

TEST(PlainVenue, ReportsRoomsWithNoDoorLoneConnectorsAndPieces) {
  EXPECT_THAT(
      TwoRooms().Add("lift", "l", Spot(2, 2)).Load().Warnings(),
      AllOf(HasSubstr(R"(room "east": has no door)"), ::testing::Not(HasSubstr(R"(room "west")")),
            HasSubstr(R"(lift "l": has no partner)"), HasSubstr("2 separate pieces")));
}

TEST(PlainVenue, RefusesWhatHasNoOneMeaningByFileAndId) {
  const auto error = [](const char* kind, const std::string& geometry, const char* more = "") {
    return TwoRooms().Add(kind, "bad", geometry, more).Error();
  };
  for (const std::string& message : {
           error("rom", Rect(0, 0, 1, 1)),
           error("room", Stroke(0, 0, 1, 1)),
           error("room", Rect(1, 1, 1, 1)),
           error("room", "null"),
           error("place", "null"),
           error("room", Rect(0, 0, 1, 1), R"("cost":-1)"),
           error("room", Rect(0, 0, 1, 1), R"("restricted":"perhaps")"),
           error("room", Rect(0, 0, 1, 1), R"("name":["a"])"),
           error("room", Rect(0, 0, 1e8, 1)),
           error("wall", R"({"type":"LineString","coordinates":[[0,0]]})"),
           error("wall", R"({"type":"LineString","coordinates":[[0,0],["a",1]]})"),
           error("wall", R"({"type":"Curve","coordinates":[]})"),
           error("door", Rect(5, 2, 7, 3)),
           error("door", Stroke(6, 2, 6, 3), R"("one_way":true)"),
           error("door", Stroke(6, 2, 6, 3), R"("from":"north")"),
           error("stairs", Spot(1, 1), R"("direction":"left")"),
       }) {
    EXPECT_THAT(message, AllOf(HasSubstr("v.geojson: "), HasSubstr("\"bad\"")));
  }
}

TEST(PlainVenue, TellsOfMetresThatWereTakenForDegrees) {
  const std::string text =
      absl::StrReplaceAll(ReadWhole("demo/guildhall.geojson"), {{R"("units": "metres",)", ""}});
  EXPECT_THAT(ReadWorld(MemorySource("v.geojson", {{"v.geojson", text}})).status().ToString(),
              HasSubstr(R"(put "units": "metres")"));
}

TEST(PlainVenue, TakesNumbersAndFlagsAsAGisToolWritesThem) {
  const std::string text = absl::StrReplaceAll(
      ReadWhole("demo/guildhall.geojson"),
      {{R"("floor": 1)", R"("floor": "1")"}, {"true", "\"TRUE\""}, {"\"room\"", "\"Room \""}});
  const Tour typed(ReadWorld(MemorySource("v.geojson", {{"v.geojson", "\xEF\xBB\xBF" + text}})));
  const Tour clean(ReadWorld(DiskSource("demo/guildhall.geojson")));
  EXPECT_EQ(typed.Go({"Forge"}, {"Vault"}).cost, clean.Go({"Forge"}, {"Vault"}).cost);
}

TEST(PlainVenue, MeasuresDegreesInMetresEvenAcrossTheAntimeridian) {
  // On the equator, a thousandth of a degree of longitude is 111.319 m.
  const std::string hall = absl::StrCat(R"({"properties":{"kind":"room"},"geometry":)",
                                        Rect(179.999, -0.001, -179.999, 0.001), "}");
  const Tour tour(ReadWorld(MemorySource("v.geojson", {{"v.geojson", Collection({hall})}})));
  const Route route = tour.Go({"", "", 179.9995, 0}, {"", "", -179.9995, 0});
  EXPECT_NEAR(route.length, 111.319, 0.001);
  EXPECT_NEAR(route.legs.at(0).points.back().x, -179.9995, 1e-10);
}

TEST(VenueSettings, NameWhatIsWrong) {
  EXPECT_THAT(TwoRooms().Error(R"({"clearance":1})"), HasSubstr("unknown key \"clearance\""));
  EXPECT_THAT(TwoRooms().Error(R"({"vertical_cost":-1})"), HasSubstr("vertical_cost"));
  EXPECT_THAT(TwoRooms().Load(R"({"area_costs":{"north":2}})").Warnings(), HasSubstr("\"north\""));
}

TEST(VenueSettings, TheCostOfARoomWinsOverThatOfItsCategory) {
  const Tour tour = TwoRooms().Load(R"({"area_costs":{"room":2,"east":5}})");
  EXPECT_NEAR(tour.Go(At(1, 3), At(5, 3)).cost, 8, 1e-9);
  EXPECT_NEAR(tour.Go(At(7, 3), At(11, 3)).cost, 20, 1e-9);
}

TEST(PlainVenue, ALoadCanBeGivenUp) {
  MapSource source = TwoRooms().Source();
  source.progress = [](double) { return false; };
  EXPECT_TRUE(absl::IsCancelled(ReadWorld(source).status()));
}

}  // namespace
}  // namespace jerboa::indoor
