#include <numbers>
#include <random>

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

TEST(PlainVenue, ALongLoadAsksAllAlongWhetherToGoOn) {
  Sketch hall = Sketch().Add("floor", "f", Rect(0, 0, 100, 100));
  for (int i = 0; i < 400; ++i) {
    const double x = 2 + 4.7 * (i % 20) + 0.1 * (i % 7);
    const double y = 2 + 4.7 * std::floor(i / 20.0);
    hall.Add("obstacle", "o", Rect(x, y, x + 1, y + 1));
  }
  MapSource source = hall.Source();
  for (const int patience : {2, 5, 20}) {
    int asked = 0;
    source.progress = [&](double) { return ++asked < patience; };
    EXPECT_TRUE(absl::IsCancelled(ReadWorld(source).status())) << patience;
    EXPECT_EQ(asked, patience);
  }
}

TEST(PlainVenue, AnIdMayBeAnyNumber) {
  const std::vector<std::string> ids = {"1.5",   "-2", "9007199254740993", "9007199254740992",
                                        "1e+30", "7"};
  std::vector<std::string> rooms;
  for (const std::string& id : ids) {
    const double x = 10.0 * static_cast<double>(rooms.size());
    rooms.push_back(absl::StrFormat(R"({"id":%s,"properties":{"kind":"room"},"geometry":%s})",
                                    id == "7" ? "7.0" : id, Rect(x, 0, x + 4, 4)));
  }
  const Tour tour(ReadWorld(
      MemorySource("v.geojson", {{"v.geojson", Collection(rooms, R"("units":"metres",)")}})));
  for (size_t i = 0; i < ids.size(); ++i) {
    const Route route = tour.Go({ids[i]}, {ids[i]});
    EXPECT_NEAR(route.legs.at(0).points[0].x, 10.0 * static_cast<double>(i) + 2, 1e-9) << ids[i];
  }
}

TEST(PlainVenue, NamesMatchInAnyLanguagesCapitalsAndInAnyUnicodeForm) {
  const std::vector<std::pair<std::string, std::string>> names = {{"Straße", "STRASSE"},
                                                                  {"Çıkış", "ÇIKIŞ"},
                                                                  {"İstasyon", "istasyon"},
                                                                  {"Έξοδος", "ΕΞΟΔΟΣ"},
                                                                  {"Caf\u00e9", "cafe\u0301"},
                                                                  {"Ｇａｔｅ１", "gate1"},
                                                                  {"Shop™ 🍽️", "shop"},
                                                                  {"Año", "AÑO"},
                                                                  {"Ano", "ANO"},
                                                                  {"कल", "कल!"},
                                                                  {"काल", "काल!"},
                                                                  {"Deck -1", "deck \u22121"},
                                                                  {"Deck 1", "deck 1"}};
  Sketch hall = Sketch().Add("room", "hall", Rect(0, 0, 20, 4));
  for (size_t i = 0; i < names.size(); ++i) {
    hall.Add("place", "p", Spot(2 + static_cast<double>(i), 2),
             absl::StrFormat(R"("name":"%s")", names[i].first));
  }
  const Tour tour = hall.Load();
  for (size_t i = 0; i < names.size(); ++i) {
    const absl::StatusOr<Route> route = tour.Try({At(1, 2), {names[i].second}});
    ASSERT_TRUE(route.ok()) << route.status();
    EXPECT_NEAR(route->length, 1 + static_cast<double>(i), 1e-9) << names[i].second;
  }
}

TEST(PlainVenue, AFieldMayBeKilometresWide) {
  std::mt19937_64 random(3);
  std::uniform_real_distribution<double> anywhere(100, 8900);
  Sketch field = Sketch().Add("floor", "f", Rect(0, 0, 9000, 9000));
  for (int i = 0; i < 400; ++i) {
    const double x = anywhere(random);
    const double y = anywhere(random);
    field.Add("obstacle", "o", Rect(x, y, x + 60, y + 60));
  }
  const Tour tour = field.Load();
  EXPECT_EQ(tour.Warnings(), "");
  for (int i = 0; i < 50; ++i) {
    const double from = anywhere(random);
    const double to = anywhere(random);
    const Route route = tour.Go(At(from, 10), At(to, 8990));
    ASSERT_EQ(route.outcome, Outcome::kFound);
    EXPECT_LT(route.length, 1.1 * std::hypot(to - from, 8980));
    EXPECT_GE(static_cast<double>(route.legs[0].points.size()), route.length / 3);
  }
}

TEST(PlainVenue, ADoorMayFollowACurvedWallOrBeDrawnWithItsSwing) {
  std::vector<std::pair<double, double>> ring;
  for (int i = 0; i <= 72; ++i) {
    const double angle = std::numbers::pi * (i % 72) / 36;
    ring.emplace_back(10 + 3 * std::cos(angle), 10 + 3 * std::sin(angle));
  }
  const Tour tower = Sketch()
                         .Add("floor", "f", Rect(0, 0, 20, 20))
                         .Add("wall", "w", Polyline(ring))
                         .Add("door", "arc", Polyline({ring.begin() + 8, ring.begin() + 29}))
                         .Load();
  EXPECT_EQ(tower.Warnings(), "");
  EXPECT_EQ(Via(tower.Go(At(10, 10), At(10, 18))), "arc");
  EXPECT_NEAR(tower.Go(At(10, 10), At(10, 18)).length, 8, 0.3);
  EXPECT_EQ(Via(tower.Shutting("arc").Go(At(10, 10), At(10, 18))), "none");

  const Tour swung =
      TwoRooms().Add("door", "d", Polyline({{6, 2.5}, {7, 2.5}, {6.7, 3.2}, {6, 3.5}})).Load();
  EXPECT_NEAR(swung.Go(At(3, 3), At(9, 3)).length, 6, 0.01);
}

TEST(PlainVenue, TheCutAtTheAntimeridianIsNoWall) {
  const std::string hall =
      R"({"properties":{"kind":"room"},"geometry":{"type":"MultiPolygon","coordinates":[)"
      R"([[[179.9999,0],[180,0],[180,0.0001],[179.9999,0.0001],[179.9999,0]]],)"
      R"([[[-180,0],[-179.9999,0],[-179.9999,0.0001],[-180,0.0001],[-180,0]]]]}})";
  const Tour tour(ReadWorld(MemorySource("v.geojson", {{"v.geojson", Collection({hall})}})));
  EXPECT_NEAR(tour.Go({"", "", 179.99995, 5e-5}, {"", "", -179.99995, 5e-5}).length, 11.13, 0.01);
}

TEST(PlainVenue, WarnsOfALimitOnAKindThatCannotHaveIt) {
  EXPECT_THAT(
      Sketch().Add("corridor", "c", Rect(0, 0, 9, 3), R"("one_way":true)").Load().Warnings(),
      HasSubstr(R"(corridor "c": "one_way" has no effect)"));
}

}  // namespace
}  // namespace jerboa::indoor
