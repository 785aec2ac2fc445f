#include "tests/maps/venue/bundles.h"

namespace jerboa::indoor {
namespace {

using ::testing::HasSubstr;

// `more` is further properties, as JSON members after a comma.
class Imdf {
 public:
  Imdf& Add(const std::string& type, const std::string& id, const std::string& geometry,
            const std::string& members) {
    features_[type].push_back(Drawn(id, geometry, members));
    return *this;
  }
  Imdf& Level(const std::string& id, int ordinal = 0, const std::string& more = "") {
    return Add("level", id, "null", absl::StrCat(R"("ordinal":)", ordinal, more));
  }
  // From x0 to x1, and 6 m deep.
  Imdf& Room(const std::string& id, double x0, double x1, const std::string& level = "l",
             const std::string& category = "room") {
    return Add("unit", id, GeoRect(x0, 0, x1, 6),
               absl::StrFormat(R"("level_id":"%s","category":"%s")", level, category));
  }
  Imdf& Opening(const std::string& id, double x, const std::string& level = "l",
                const std::string& more = "") {
    return Add("opening", id, GeoLine({{x, 2.5}, {x, 3.5}}),
               absl::StrFormat(R"("level_id":"%s"%s)", level, more));
  }
  Imdf& Relate(const std::string& category, const std::vector<std::string>& way,
               const std::string& more = R"(,"direction":"directed")") {
    std::vector<std::string> steps;
    steps.reserve(way.size());
    for (const std::string& id : way) steps.push_back(absl::StrFormat(R"({"id":"%s"})", id));
    return Add("relationship", "r", "null",
               absl::StrFormat(
                   R"("category":"%s","origin":%s,"intermediary":[%s],"destination":%s%s)",
                   category, steps.front(), absl::StrJoin(steps.begin() + 1, steps.end() - 1, ","),
                   steps.back(), more));
  }

  Tour Load() const {
    Files files;
    for (const auto& type : features_)
      files["v/" + type.first + ".geojson"] = Collection(type.second);
    return Tour(ReadWorld(MemorySource("v", files)));
  }

 private:
  std::map<std::string, std::vector<std::string>> features_;
};

// The rooms a, m and b in a row, with the openings p and q.
Imdf ThreeUnits(const std::string& middle = "room", const std::string& more_of_q = "") {
  return Imdf()
      .Level("l")
      .Room("a", 0, 6)
      .Room("m", 6, 12, "l", middle)
      .Room("b", 12, 18)
      .Opening("p", 6)
      .Opening("q", 12, "l", more_of_q);
}

Imdf HallAndDeck(double gap = 0) {
  return Imdf()
      .Level("in")
      .Level("out")
      .Room("hall", 0, 6, "in")
      .Room("deck", 6 + gap, 12 + gap, "out");
}

TEST(ImdfLevels, OfOneOrdinalJoinAtAnOpeningOnEitherOrBoth) {
  for (const double gap : {0.0, 0.2}) {
    for (const Imdf& venue :
         {HallAndDeck(gap).Opening("o", 6, "in"), HallAndDeck(gap).Opening("o", 6 + gap, "out"),
          HallAndDeck(gap).Opening("o", 6, "in").Opening("twin", 6 + gap, "out")}) {
      const Tour tour = venue.Load();
      EXPECT_EQ(tour.Warnings(), "");
      const Route route = tour.Go({"hall"}, {"deck"}, /*accessible=*/true);
      ASSERT_EQ(Via(route), "o");
      EXPECT_EQ(route.legs.at(1).floor, "out");
      EXPECT_NEAR(route.length, 6 + gap, 0.05);
      EXPECT_NEAR(route.cost, route.length, 1e-6);
      EXPECT_EQ(tour.Go({"deck"}, {"hall"}).outcome, Outcome::kFound);
      EXPECT_EQ(Via(tour.Shutting("o").Go({"deck"}, {"hall"})), "none");
    }
  }
}

TEST(ImdfLevels, DoNotJoinWithoutAnOpeningOrAcrossOrdinals) {
  EXPECT_EQ(Via(HallAndDeck().Load().Go({"hall"}, {"deck"})), "none");
  const Tour tour = Imdf()
                        .Level("in")
                        .Level("up", 1)
                        .Room("hall", 0, 6, "in")
                        .Room("deck", 6, 12, "up")
                        .Opening("o", 6, "in")
                        .Opening("p", 6, "up")
                        .Load();
  EXPECT_EQ(Via(tour.Go({"hall"}, {"deck"})), "none");
}

TEST(ImdfLevels, JoinOneWayIfARelationshipSaysSo) {
  const Tour tour =
      HallAndDeck().Opening("o", 6, "in").Relate("traversal", {"deck", "o", "hall"}).Load();
  EXPECT_EQ(Via(tour.Go({"deck"}, {"hall"})), "o");
  EXPECT_EQ(Via(tour.Go({"hall"}, {"deck"})), "none");
}

TEST(ImdfLevels, KeepTheirRestrictionUnlessAllHaveOne) {
  const std::string staff = R"(,"restriction":"employeesonly")";
  const auto tower = [&](const std::string& low, const std::string& high) {
    return Imdf()
        .Level("0", 0, low)
        .Level("1", 1, high)
        .Room("low", 0, 6, "0", "elevator")
        .Room("high", 0, 6, "1", "elevator")
        .Add("building", "annex", "null", R"("restriction":"restricted")")
        .Load();
  };
  for (const Tour& tour : {tower("", staff), tower("", R"(,"building_ids":["annex"])")}) {
    EXPECT_EQ(Via(tour.Go({"low"}, {"high"})), "none");
    EXPECT_EQ(Via(tour.Go({"low"}, {"high"}, false, /*allow_restricted=*/true)), "low");
  }
  EXPECT_EQ(Via(tower(staff, staff).Go({"low"}, {"high"})), "low");
}

TEST(ImdfRelationships, AreOneWayWithinALevelHoweverTheyAreSpelt) {
  const std::vector<std::vector<std::string>> ways = {
      {"p", "m", "q"},           {"a", "m", "b"}, {"a", "p", "q", "b"},
      {"a", "p", "m", "q", "b"}, {"p", "q"},      {"m", "b"}};
  for (const char* category : {"movingwalkway", "ramp", "escalator", "traversal"}) {
    for (const std::vector<std::string>& way : ways) {
      SCOPED_TRACE(absl::StrCat(category, " ", absl::StrJoin(way, " ")));
      const Tour tour = ThreeUnits(category).Relate(category, way).Load();
      EXPECT_EQ(Via(tour.Go({"a"}, {"b"})), "p q");
      EXPECT_EQ(Via(tour.Go({"b"}, {"a"})), "none");
    }
  }
}

TEST(ImdfRelationships, AreOneWayBetweenLevelsThoughTheyNameOnlyOpenings) {
  Imdf store;
  for (const std::string n : {"0", "1"}) {
    store.Level(n, n == "1" ? 1 : 0)
        .Room("sales" + n, 0, 6, n)
        .Room("e" + n, 6, 12, n, "escalator")
        .Opening("o" + n, 6, n);
  }
  const Tour tour = store.Relate("escalator", {"o0", "o1"}).Load();
  EXPECT_EQ(Via(tour.Go({"sales0"}, {"sales1"})), "o0 e0 o1");
  EXPECT_EQ(Via(tour.Go({"sales1"}, {"sales0"})), "none");
}

TEST(ImdfRelationships, LeaveAnOpeningTwoWayIfAnotherLeadsBack) {
  for (const char* more : {R"(,"direction":"directed")", R"(,"direction":"undirected")"}) {
    const Tour tour = ThreeUnits()
                          .Relate("traversal", {"p", "m", "q"})
                          .Relate("traversal", {"q", "m", "p"}, more)
                          .Load();
    EXPECT_EQ(Via(tour.Go({"b"}, {"a"})), "q p");
    EXPECT_EQ(Via(tour.Go({"a"}, {"b"})), "p q");
  }
}

TEST(ImdfRelationships, WarnOfWhatIsNotHonoured) {
  EXPECT_THAT(ThreeUnits().Relate("traversal", {"a", "b"}).Load().Warnings(),
              HasSubstr(R"(relationship "r": its direction is not honoured)"));
  EXPECT_THAT(ThreeUnits()
                  .Relate("traversal", {"a", "p", "m"}, R"(,"hours":"Mo 09:00-17:00")")
                  .Load()
                  .Warnings(),
              HasSubstr(R"(relationship "r": its hours are not honoured)"));
}

TEST(ImdfOpenings, MayBendRoundACorner) {
  const Tour tour =
      Imdf()
          .Level("l")
          .Room("shop", 0, 6)
          .Add("unit", "mall", GeoRect(0, 0, 12, 12), R"("level_id":"l","category":"walkway")")
          .Add("opening", "o", GeoLine({{6, 4}, {6, 6}, {4, 6}}), R"("level_id":"l")")
          .Relate("traversal", {"shop", "o", "mall"})
          .Load();
  EXPECT_EQ(tour.Warnings(), "");
  for (const RouteEnd& goal : {At(9 * kM, 5 * kM), At(5 * kM, 9 * kM)}) {
    const Route route = tour.Go(At(5 * kM, 5 * kM), goal);
    EXPECT_EQ(Via(route), "o");
    EXPECT_NEAR(route.length, 4, 0.3);
    EXPECT_EQ(Via(tour.Go(goal, {"shop"})), "none");
  }
}

TEST(ImdfOpenings, KeepOutWhomTheyAreNotFor) {
  // For anyone, in a wheelchair, and for staff.
  const auto passes = [](const std::string& more) {
    const Tour tour = ThreeUnits("room", "," + more).Load();
    const auto found = [&](bool accessible, bool staff) {
      return tour.Go({"m"}, {"b"}, accessible, staff).outcome == Outcome::kFound ? "y" : "n";
    };
    return absl::StrCat(found(false, false), found(true, false), found(false, true));
  };
  EXPECT_EQ(passes(R"("category":"emergencyexit")"), "nny");
  EXPECT_EQ(passes(R"("access_control":["badgereader"])"), "nny");
  EXPECT_EQ(passes(R"("access_control":["outofservice"])"), "nnn");
  EXPECT_EQ(passes(R"("door":{"type":"turnstile.waistheight"})"), "yny");
  EXPECT_EQ(passes(R"("door":{"type":"revolving"},"accessibility":["wheelchair"])"), "yyy");
  EXPECT_THAT(ThreeUnits("room", R"(,"category":"automobile")").Load().Warnings(),
              HasSubstr(R"(opening "q")"));
}

TEST(ImdfOpenings, ThatAreLockedLetThroughWhoeverIsBoundForTheRoomBehind) {
  Imdf hotel = Imdf().Level("l").Room("0", 0, 6);
  for (int i = 1; i < 12; ++i) {
    hotel.Room(absl::StrCat(i), 6 * i, 6 * i + 6)
        .Opening(absl::StrCat("o", i), 6 * i, "l",
                 i == 11 ? R"(,"access_control":["keyaccess"])" : "");
  }
  EXPECT_EQ(Via(hotel.Load().Go({"10"}, {"11"})), "o11");
}

TEST(ImdfSections, ThatAreRestrictedAreNotCrossedAndGeofencesAreWarnedOf) {
  const std::string members = R"("level_id":"l","restriction":"restricted")";
  const Tour tour = ThreeUnits()
                        .Add("section", "s", GeoRect(8, 0, 10, 6), members)
                        .Add("geofence", "g", GeoRect(0, 0, 2, 2), members)
                        .Load();
  EXPECT_EQ(Via(tour.Go({"a"}, {"b"})), "none");
  EXPECT_EQ(Via(tour.Go({"a"}, {"b"}, false, /*allow_restricted=*/true)), "p q");
  EXPECT_THAT(tour.Warnings(), HasSubstr(R"(geofence "g": is not honoured)"));
}

}  // namespace
}  // namespace jerboa::indoor
