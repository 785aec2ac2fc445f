#include "tests/maps/venue/bundles.h"

namespace jerboa::indoor {
namespace {

using ::testing::HasSubstr;

// An anchor. Of its flags, 1 is accessible and 2 is public.
std::string On(const std::string& geometry, const std::string& floor = "f", int flags = 3) {
  return absl::StrFormat(R"({"geometryId":"%s","floorId":"%s","flags":[%d]})", geometry, floor,
                         flags);
}

class Mvf {
 public:
  // From x0 to x1, and 6 m deep.
  Mvf& Storey(const std::string& id, int elevation, double x0 = 0, double x1 = 12) {
    floors_.push_back(Drawn(id, GeoRect(x0, 0, x1, 6), absl::StrCat(R"("elevation":)", elevation)));
    return *this;
  }
  Mvf& Add(const std::string& id, const std::string& geometry, const std::string& floor = "f",
           const std::string& kind = "unknown") {
    shapes_[floor].push_back(Drawn(id, geometry, ""));
    kinds_[floor].push_back(absl::StrFormat(R"("%s":"%s")", id, kind));
    return *this;
  }
  Mvf& File(const std::string& path, const std::string& text) {
    files_[path] = text;
    return *this;
  }

  // With one connection, "c".
  Tour Load(const char* type, const std::vector<std::string>& entrances,
            const std::vector<std::string>& exits) const {
    Files files = files_;
    files["floors.geojson"] = Collection(floors_);
    for (const auto& floor : shapes_) {
      files["geometry/" + floor.first + ".geojson"] = Collection(floor.second);
      files["kinds/" + floor.first + ".json"] =
          "{" + absl::StrJoin(kinds_.at(floor.first), ",") + "}";
    }
    files["navigationFlags.json"] =
        R"({"accessible":{"index":0,"bit":0},"public":{"index":0,"bit":1}})";
    files["connections.json"] =
        absl::StrFormat(R"([{"id":"c","type":"%s","entrances":[%s],"exits":[%s]}])", type,
                        absl::StrJoin(entrances, ","), absl::StrJoin(exits, ","));
    return Tour(ReadWorld(ZipSource(files)));
  }

 private:
  Files files_;
  std::vector<std::string> floors_;
  std::map<std::string, std::vector<std::string>> shapes_;
  std::map<std::string, std::vector<std::string>> kinds_;
};

RouteEnd Along(double x, const std::string& floor = "f") { return {"", floor, x * kM, 3 * kM}; }

// Which of the two directions have a route: "<>", "<", ">" or "".
std::string Directions(const Tour& tour, const RouteEnd& a = Along(2),
                       const RouteEnd& b = Along(10), bool accessible = false,
                       bool allow_restricted = false) {
  return absl::StrCat(Via(tour.Go(b, a, accessible, allow_restricted)) == "c" ? "<" : "",
                      Via(tour.Go(a, b, accessible, allow_restricted)) == "c" ? ">" : "");
}

// A wall at x = 6, with a line and a point on it, and a point to each side.
Mvf Parted(bool gap = false) {
  return Mvf()
      .Storey("f", 0)
      .Add("south", GeoLine({{6, 0}, {6, gap ? 2.4 : 3.6}}), "f", "wall")
      .Add("north", GeoLine({{6, 3.6}, {6, 6}}), "f", "wall")
      .Add("line", GeoLine({{6, 2.4}, {6, 3.6}}))
      .Add("on", GeoSpot(6, 3))
      .Add("w", GeoSpot(5.8, 3))
      .Add("e", GeoSpot(6.2, 3));
}

Mvf TwoStoreys() {
  return Mvf()
      .Storey("f", 0)
      .Storey("g", 1)
      .Add("car", GeoSpot(6, 3))
      .Add("car", GeoSpot(6, 3), "g");
}

TEST(MvfAnchors, AreToldApartByTheirFloors) {
  const Tour tour = TwoStoreys().Load("escalator", {On("car")}, {On("car", "g")});
  EXPECT_EQ(tour.Warnings(), "");
  EXPECT_EQ(Directions(tour, Along(2), Along(2, "g")), ">");
}

TEST(MvfAnchors, EachHaveTheirOwnFlags) {
  const std::vector<std::string> both = {On("car"), On("car", "g")};
  const auto lift = [&](const std::vector<std::string>& exits, bool accessible, bool staff) {
    return Directions(TwoStoreys().Load("elevator", both, exits), Along(2), Along(2, "g"),
                      accessible, staff);
  };
  EXPECT_EQ(lift({On("car"), On("car", "g", 1)}, false, false), "<");
  EXPECT_EQ(lift({On("car"), On("car", "g", 1)}, false, true), "<>");
  EXPECT_EQ(lift({On("car"), On("car", "g", 2)}, true, true), "<");
  // One way out is for the public, and another for wheelchairs.
  const std::vector<std::string> two_ways = {On("car"), On("car", "g", 1), On("car", "g", 2)};
  EXPECT_EQ(lift(two_ways, false, false), "<>");
  EXPECT_EQ(lift(two_ways, true, true), "<>");
  EXPECT_EQ(lift(two_ways, true, false), "<");
}

TEST(MvfDoors, LeadFromTheirEntrancesToTheirExits) {
  for (const bool gap : {false, true}) {
    const auto door = [&](const std::vector<std::string>& entrances,
                          const std::vector<std::string>& exits) {
      const Tour tour = Parted(gap).Load("door", entrances, exits);
      EXPECT_EQ(tour.Warnings(), "");
      EXPECT_EQ(Via(tour.Shutting("c").Go(Along(2), Along(10))), "none");
      return Directions(tour);
    };
    SCOPED_TRACE(gap);
    EXPECT_EQ(door({On("line")}, {}), "<>");
    EXPECT_EQ(door({On("line")}, {On("line")}), "<>");
    EXPECT_EQ(door({On("line")}, {On("w"), On("e")}), "<>");
    EXPECT_EQ(door({On("line")}, {On("e")}), ">");
    EXPECT_EQ(door({On("line")}, {On("w")}), "<");
    EXPECT_EQ(door({On("line")}, {On("w"), On("e", "f", 1)}), "<");
    EXPECT_EQ(door({On("w")}, {On("line")}), ">");
    EXPECT_EQ(door({On("w"), On("e")}, {On("w"), On("e")}), "<>");
    EXPECT_EQ(door({On("e")}, {On("w")}), "<");
    EXPECT_EQ(door({On("w", "f", 1), On("e")}, {On("w"), On("e")}), "<");
  }
  EXPECT_EQ(Directions(Parted().Load("door", {On("on")}, {})), "<>");
  EXPECT_EQ(Directions(Parted().Load("door", {On("on")}, {On("w"), On("e")})), "<>");
  EXPECT_THAT(Parted().Load("door", {On("line")}, {On("on")}).Warnings(),
              HasSubstr("taken as two-way"));
}

TEST(MvfDoors, BetweenPointsAreWalkedThroughWithinOneLeg) {
  const Route route = Parted().Load("door", {On("w")}, {On("e")}).Go(Along(2), Along(10));
  ASSERT_EQ(route.legs.size(), 1);
  EXPECT_NEAR(route.legs[0].doors.at(0).x, 6 * kM, 0.1 * kM);
  EXPECT_NEAR(route.length, 8, 0.1);
  EXPECT_NEAR(route.cost, route.length, 1e-6);
}

TEST(MvfDoors, MayJoinTwoFloorsOfOneElevation) {
  const std::string line = GeoLine({{6, 2.4}, {6, 3.6}});
  const Mvf wings = Mvf()
                        .Storey("f", 0, 0, 6)
                        .Storey("g", 0, 6, 12)
                        .Add("line", line)
                        .Add("line", line, "g")
                        .Add("side", GeoSpot(5.5, 3))
                        .Add("side", GeoSpot(6.5, 3), "g");
  const std::vector<std::string> sides = {On("side"), On("side", "g")};
  const std::vector<std::string> lines = {On("line"), On("line", "g")};
  for (const Tour& tour :
       {wings.Load("door", sides, sides), wings.Load("door", lines, lines),
        wings.Load("door", lines, {}), wings.Load("door", {On("line")}, sides)}) {
    EXPECT_EQ(tour.Warnings(), "");
    EXPECT_EQ(Directions(tour, Along(2), Along(10, "g"), /*accessible=*/true), "<>");
    EXPECT_NEAR(tour.Go(Along(2), Along(10, "g")).length, 8, 0.2);
    EXPECT_EQ(Directions(tour.Shutting("c"), Along(2), Along(10, "g")), "");
  }
  EXPECT_EQ(
      Directions(wings.Load("door", {On("line")}, {On("side", "g")}), Along(2), Along(10, "g")),
      ">");
}

TEST(MvfGround, IsWalkableAsItsListsSay) {
  const auto across = [](const char* kind, const std::string& list) {
    return Parted()
        .Add("x", GeoRect(7, 0, 9, 6), "f", kind)
        .File(list + "/f.json", R"({"x":{}})")
        .Load("door", {On("line")}, {});
  };
  EXPECT_EQ(Directions(across("object", "walkable")), "<>");
  EXPECT_EQ(Directions(across("room", "nonwalkable")), "");
  EXPECT_EQ(Via(across("room", "nonwalkable").Go(Along(2), {"x"})), "c");
}

TEST(MvfLimits, ThatAreNotHonouredAreWarnedOf) {
  EXPECT_THAT(Parted().Load("door", {On("line", "f", 1)}, {}).Warnings(),
              HasSubstr(R"(flag "public")"));
  EXPECT_THAT(Parted().Load("slide", {On("w")}, {On("e")}).Warnings(),
              HasSubstr(R"(type is "slide")"));
  const std::string nodes =
      Collection({Drawn("", GeoSpot(1, 1), R"("id":"n1","neighbors":[{"id":"n2"}])"),
                  Drawn("", GeoSpot(2, 1), R"("id":"n2","neighbors":[])")});
  EXPECT_THAT(Parted().File("nodes/f.geojson", nodes).Load("door", {On("line")}, {}).Warnings(),
              HasSubstr(R"(from "n1" to "n2")"));
}

}  // namespace
}  // namespace jerboa::indoor
