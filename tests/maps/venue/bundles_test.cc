#include "tests/maps/venue/bundles.h"

#include "absl/strings/str_replace.h"

namespace jerboa::indoor {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// Two floors. On each, a wall with a door parts the west from the stairs and the lift.
Files SmallMvf() {
  Files files;
  std::vector<std::string> floors;
  for (const std::string n : {"1", "0"}) {
    const auto shape = [&](const char* id, const std::string& geometry) {
      return Drawn("", geometry, absl::StrCat(R"("id":")", id, n, "\""));
    };
    floors.push_back(Drawn("", Rect(0, 0, 20 * kM, 6 * kM),
                           absl::StrFormat(R"("id":"f%1$s","elevation":%1$s)", n)));
    files["geometry/f" + n + ".geojson"] =
        Collection({shape("wall", Stroke(6 * kM, 0, 6 * kM, 2 * kM)),
                    shape("door", Stroke(6 * kM, 2 * kM, 6 * kM, 3 * kM)),
                    shape("glass", Stroke(6 * kM, 3 * kM, 6 * kM, 6 * kM)),
                    shape("desk", Rect(kM, kM, 3 * kM, 2 * kM)),
                    shape("stairs", Spot(8 * kM, 3 * kM)), shape("lift", Spot(18 * kM, 3 * kM))});
    files["kinds/f" + n + ".json"] =
        absl::StrFormat(R"({"wall%1$s":"wall","glass%1$s":"window","desk%1$s":"object"})", n);
    files["nonwalkable/f" + n + ".json"] = absl::StrFormat(R"({"door%s":{}})", n);
  }
  files["floors.geojson"] = Collection(floors);
  files["navigationFlags.json"] = R"({"accessible":{"index":0,"bit":2}})";
  files["locations.json"] = R"([
      {"id":"a","details":{"name":"Low desk"},"geometryAnchors":[{"geometryId":"desk0"}]},
      {"id":"b","details":{"name":"High desk"},"geometryAnchors":[{"geometryId":"desk1"}]}])";
  files["connections.json"] = R"([
      {"id":"d0","type":"door","entryCost":100,"entrances":[{"geometryId":"door0","flags":[4]}]},
      {"id":"d1","type":"door","entrances":[{"geometryId":"door1","flags":[4]}],"exits":[]},
      {"id":"up","type":"escalator","entryCost":5,"floorCostMultiplier":20,
       "entrances":[{"geometryId":"stairs0"}],"exits":[{"geometryId":"stairs1"}]},
      {"id":"lift","type":"elevator","entryCost":3000,
       "entrances":[{"geometryId":"lift0","flags":[4]},{"geometryId":"lift1","flags":[5]}],
       "exits":[{"geometryId":"lift0","flags":[4]},{"geometryId":"lift1","flags":[4]}]}])";
  return files;
}

// Two levels, each a room and a stairwell off a walkway.
Files SmallImdf() {
  std::vector<std::string> levels;
  std::vector<std::string> units;
  std::vector<std::string> openings;
  for (const std::string n : {"0", "1"}) {
    const std::string level = absl::StrFormat(R"("level_id":"l%s")", n);
    const auto unit = [&](const std::string& category, double x0, double x1) {
      units.push_back(Drawn(category + n, Rect(x0 * kM, 0, x1 * kM, 6 * kM),
                            absl::StrFormat(R"(%s,"category":"%s")", level, category)));
    };
    levels.push_back(Drawn("l" + n, Rect(0, 0, 20 * kM, 6 * kM), R"("ordinal":)" + n));
    unit("office", 0, 6);
    unit("walkway", 6, 12);
    unit("stairs", 12, 16);
    unit("opentobelow", 16, 20);
    openings.push_back(Drawn("o" + n, Stroke(6.1 * kM, 2 * kM, 6.1 * kM, 3 * kM), level));
    openings.push_back(Drawn("s" + n, Stroke(12 * kM, 2 * kM, 12 * kM, 3 * kM), level));
  }
  return {
      {"level.geojson", Collection(levels)},
      {"unit.geojson", Collection(units)},
      {"opening.geojson", Collection(openings)},
      {"anchor.geojson", Collection({Drawn("a", Spot(2 * kM, 2 * kM), R"("unit_id":"office1")")})},
      {"occupant.geojson",
       Collection({Drawn("c", "null", R"("anchor_id":"a","name":{"en":"Bank","ru":"Банк"})")})}};
}

std::string Relationship(const char* category, const char* from, const char* by, const char* to) {
  return Drawn("r", "null",
               absl::StrFormat(R"("category":"%s","direction":"directed","origin":{"id":"%s"},)"
                               R"("intermediary":[{"id":"%s"}],"destination":{"id":"%s"})",
                               category, from, by, to));
}

TEST(Mvf, JoinsFloorsAsItsConnectionsSay) {
  const Tour tour(ReadWorld(ZipSource(SmallMvf())));
  EXPECT_EQ(tour.Warnings(), "");
  EXPECT_EQ(Via(tour.Go({"Low desk"}, {"High desk"})), "d0 up d1");
  EXPECT_EQ(Via(tour.Go({"High desk"}, {"Low desk"})), "d1 lift d0");
  EXPECT_EQ(Via(tour.Go({"Low desk"}, {"High desk"}, /*accessible=*/true)), "d0 lift d1");
}

TEST(Mvf, ADoorWithoutTheAccessibleFlagIsNotAccessible) {
  Files files = SmallMvf();
  absl::StrReplaceAll({{R"("door1","flags":[4])", R"("door1","flags":[1])"}},
                      &files["connections.json"]);
  EXPECT_EQ(Via(Tour(ReadWorld(ZipSource(files))).Go({"Low desk"}, {"High desk"}, true)), "none");
}

TEST(Mvf, UsesItsOwnCostsOnlyIfAsked) {
  const auto extra = [](const char* settings) {
    const Route route = Tour(ReadWorld(ZipSource(SmallMvf(), settings))).Go({"a"}, {"b"});
    return route.cost - route.length;
  };
  EXPECT_NEAR(extra(""), 8, 1e-9);
  EXPECT_NEAR(extra(R"({"mvf_costs":true})"), 125, 1e-9);
}

TEST(Mvf, NamesAMissingFileAndAMissingGeometry) {
  Files files = SmallMvf();
  absl::StrReplaceAll({{"stairs1", "gone"}}, &files["connections.json"]);
  EXPECT_THAT(Refusal(ZipSource(files)),
              AllOf(HasSubstr("v.zip/connections.json"), HasSubstr("\"up\"")));
  files.erase("geometry/f0.geojson");
  EXPECT_THAT(Refusal(ZipSource(files)),
              HasSubstr("v.zip/geometry/f0.geojson: the file is missing"));
}

TEST(Imdf, IsTheSameAsAFolderAZipAndAZippedFolder) {
  Files nested = {{"__MACOSX/v/._level.geojson", "?"}};
  for (const auto& file : SmallImdf()) nested["v/" + file.first] = file.second;
  for (const MapSource& source :
       {MemorySource("v", nested), ZipSource(SmallImdf()), ZipSource(nested)}) {
    const Tour tour(ReadWorld(source));
    EXPECT_EQ(Via(tour.Go({"office0"}, {"БАНК"})), "o0 s0 stairs0 s1 o1");
    EXPECT_EQ(tour.Go({"Bank"}, {"", "l0", 18 * kM, 3 * kM}).outcome, Outcome::kGoalBlocked);
  }
}

TEST(Imdf, DirectedRelationshipsAreOneWay) {
  Files files = SmallImdf();
  files["relationship.geojson"] =
      Collection({Relationship("traversal", "office0", "o0", "walkway0"),
                  Relationship("stairs", "s1", "stairs0", "s0")});
  const Tour tour(ReadWorld(ZipSource(files)));
  EXPECT_EQ(Via(tour.Go({"office0"}, {"walkway0"})), "o0");
  EXPECT_EQ(Via(tour.Go({"walkway0"}, {"office0"})), "none");
  EXPECT_EQ(tour.Go({"walkway1"}, {"walkway0"}).outcome, Outcome::kFound);
  EXPECT_EQ(Via(tour.Go({"walkway0"}, {"walkway1"})), "none");
}

TEST(Imdf, RefusesAUnitOnNoLevel) {
  Files files = SmallImdf();
  absl::StrReplaceAll({{R"("l1","category":"office")", R"("l7","category":"office")"}},
                      &files["unit.geojson"]);
  EXPECT_THAT(Refusal(ZipSource(files)),
              AllOf(HasSubstr("unit.geojson"), HasSubstr("\"office1\"")));
}

TEST(VenueZip, MayNotNameAPathOutsideItself) {
  for (const char* path : {"../x", "a/../../x", "/x", "..\\x", "C:\\x"}) {
    Files files = SmallImdf();
    files[path] = "x";
    EXPECT_THAT(Refusal(ZipSource(files)), HasSubstr("lies outside the zip")) << path;
  }
}

TEST(VenueZip, MayNotExpandPastTheLimitEvenByLying) {
  Files files = {{"level.geojson", std::string(200'000, ' ')}};
  MapSource source = ZipSource(files);
  source.limits.max_file_bytes = 100'000;
  EXPECT_THAT(Refusal(source), HasSubstr("expands past the limit of 100000 bytes"));

  const std::string true_size("\x40\x0d\x03\x00", 4);
  const std::string lying =
      absl::StrReplaceAll(Zipped(files), {{true_size, std::string("\x10\0\0\0", 4)}});
  EXPECT_THAT(Refusal(MemorySource("v.zip", {{"v.zip", lying}})),
              HasSubstr("not what the zip declares"));
}

TEST(VenueZip, SaysWhatElseItIs) {
  const std::string cut = Zipped(SmallImdf()).substr(0, 300);
  EXPECT_THAT(Refusal(MemorySource("v.zip", {{"v.zip", cut}})),
              HasSubstr("cannot be opened as a zip"));
  EXPECT_THAT(Refusal(ZipSource({{"notes.txt", "x"}})), HasSubstr("not a venue"));
}

}  // namespace
}  // namespace jerboa::indoor
