#include "absl/strings/str_replace.h"
#include "maps/formats/obj/obj_reader.h"
#include "tests/maps/navmesh/mesh_checks.h"

namespace jerboa::navmesh {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kSquare[] = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n";

std::string ObjError(const std::string& text, const std::string& settings = "") {
  return ErrorOf(LoadObj(text, settings).status());
}

TEST(Obj, ReadsTheSameHoweverItWasSaved) {
  const Recipe recipe{.terrains = {"ground"}};
  const Level clean = Must(ReadObj(kSquare, "a.obj", recipe));
  ASSERT_EQ(clean.triangles.size(), 2);
  const auto with = [](const char* old, const char* now) {
    return absl::StrReplaceAll(kSquare, {{old, now}});
  };
  for (const std::string& text :
       {with("\n", "\r\n"), with("\n", "\r"), with(" ", " \t"), with("\n", " # note\n\n"),
        with("20", "+2.0e1"), with("1 2 3 4\n", "1/1/1 2//2 3/3 4"), with("1 2 3 4", "-4 -3 -2 -1"),
        with("2 3", "2 \\\n 3"), with("2 3", "2\\\n3"), with("2 3 4", "2\\ \r\n3\\\n4"),
        with("v 0", "v\\\n0"), with("f", "g C:\\a\\\nfo"), with("4\n", "4# a\\\n"),
        with("v 0 0 0", "# a \\\nv 0 0 0"), with("v 0 0 0", "v 0 0 0 0.5 0.5 0.5"),
        "\xEF\xBB\xBF" + with("f", "vn 0 1 0\ng a\nusemtl b\nf"),
        "mtllib absent.mtl\n# from C:\\levels\\\n" + std::string(kSquare)}) {
    const Level level = Must(ReadObj(text, "a.obj", recipe));
    EXPECT_EQ(level.vertices, clean.vertices) << text;
    EXPECT_THAT(level.report.warnings, IsEmpty()) << text;
    ASSERT_EQ(level.triangles.size(), 2) << text;
    EXPECT_EQ(level.triangles[1].corners, clean.triangles[1].corners) << text;
  }
}

TEST(Obj, NamesTheLineOfAFault) {
  EXPECT_THAT(ObjError("v 0 0 0\nv 1,5 0 0\n"),
              HasSubstr("a.obj: line 2: \"1,5\" is not a number"));
  EXPECT_THAT(ObjError("v nan 0 0\n"), HasSubstr("line 1"));
  EXPECT_THAT(ObjError("v 1e30 0 0\n"), HasSubstr("1e30"));
  EXPECT_THAT(ObjError("v 0 0\n"), HasSubstr("x, y and z"));
  for (const char* face : {"f 1 2 5", "f 0 1 2", "f -5 1 2", "f 1 2", "f 1 2 x"}) {
    EXPECT_THAT(ObjError(kSquare + std::string(face)), HasSubstr("line 6")) << face;
  }
  EXPECT_THAT(ObjError("v 0 \\\n0 0\nv 1 1 1 v 2 2 2\n"),
              HasSubstr("line 3: \"v\" is not a number"));
  EXPECT_THAT(ObjError(""), HasSubstr("no faces"));
}

TEST(Obj, NoticesAFileThatIsCutShort) {
  const std::string whole = absl::StrCat(
      kSquare,
      "v 0 5 0\nv 0 5 20\nv 20 5 20\nv 20 5 0\nvn 0 1 0\nusemtl a\nf 5//1 6//1 7//1 8//1\n");
  // A cut between two objects, or of the last line break alone, leaves a whole file.
  for (size_t size = std::size(kSquare); size + 1 < whole.size(); ++size) {
    const auto level = ReadObj(whole.substr(0, size), "a.obj", {.terrains = {"ground"}});
    if (!level.ok()) continue;
    EXPECT_TRUE(whole[size - 1] == '\n' || level->report.may_be_cut) << size;
    EXPECT_THAT(level->report.warnings, ElementsAre(HasSubstr("cut short"))) << size;
  }
  // A whole file may end in loose vertices too, so it still opens.
  EXPECT_TRUE(ReadObj(whole.substr(0, whole.find("vn")), "a.obj", {.terrains = {"ground"}})
                  ->report.may_be_cut);
  EXPECT_THAT(ObjError(kSquare + std::string(99, '\0')), HasSubstr("zero byte"));
  EXPECT_THAT(ObjError(kSquare + std::string("f 1 2 3 \\\n")), HasSubstr("cut short"));
}

TEST(Obj, NamesWhatItLeavesOut) {
  const std::string text = absl::StrCat(
      kSquare, "cstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 4\nend\nsurf 0 1 0 1 4 3 2 1\nend\n",
      "call walls.obj\nF 1 2 3\nusemtl Lava.001\nv 0 1 0\nv 0 2 0\nv 0 3 0\nl 5 6 7\n");
  const MapReport report = Must(ReadObj(text, "a.obj", {.terrains = {"ground", "lava"}})).report;
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("line 8: \"surf\" is left out"),
                                           HasSubstr("\"call\" is not run"),
                                           HasSubstr("\"F\" is not an OBJ statement"),
                                           HasSubstr("\"Lava.001\" is not the terrain \"lava\"")));
  EXPECT_THAT(report.notes, ElementsAre(HasSubstr("\"l\" is left out")));
  EXPECT_THAT(Must(LoadObj(text))->info().report.warnings, Contains(HasSubstr("\"surf\"")));
  EXPECT_THAT(ObjError("v 0 0 0\nsurf 0 1 0 1 1 1 1 1\n"), HasSubstr("free-form"));
}

TEST(Obj, FindsAMaterialsNameBesideAComment) {
  const Recipe recipe{.terrains = {"ground", "lava", "Material #2"}};
  for (const auto& [line, terrain] : {std::pair("usemtl lava # hot\n", 1),
                                      {"usemtl \\\nlava\n", 1},
                                      {"usemtl Material #2\n", 2}}) {
    EXPECT_EQ(Must(ReadObj(line + std::string(kSquare), "a.obj", recipe)).triangles[0].terrain,
              terrain)
        << line;
  }
}

TEST(Obj, LeavesTheNotchOfAConcaveFaceOpen) {
  // A fan from the first corner would cover part of the notch, which is x < 20 and z > 10.
  const WorldPtr world = Must(
      LoadObj(LevelMaker()
                  .Face({{0, 0, 10}, {20, 0, 10}, {20, 0, 30}, {30, 0, 30}, {30, 0, 0}, {0, 0, 0}})
                  .text()));
  EXPECT_GT(Find(world, {{2, 0, 5}, {25, 0, 28}}).cost, 2 * std::hypot(18, 5));
  EXPECT_EQ(Find(world, {{2, 0, 5}, {17, 0, 15}}).outcome, Outcome::kGoalBlocked);
}

TEST(Bake, SuggestsTheWindingOrTheAxis) {
  EXPECT_THAT(ObjError(absl::StrReplaceAll(kSquare, {{"1 2 3 4", "4 3 2 1"}})),
              AllOf(HasSubstr("no walkable surface"), HasSubstr("winding may be reversed")));
  const std::string z_up =
      LevelMaker().Face({{0, 0, 3}, {20, 0, 3}, {20, 20, 3}, {0, 20, 3}}).text();
  EXPECT_THAT(ObjError(z_up), AllOf(HasSubstr("no walkable surface"), HasSubstr(R"("up": "z")")));
  EXPECT_THAT(ObjError(kSquare, R"({"up": "z"})"), HasSubstr(R"("up": "y")"));
  EXPECT_THAT(ObjError(kSquare, R"({"profiles": {"dragon": {"radius": 12}}})"),
              HasSubstr("no walkable surface for profile \"dragon\""));
}

TEST(Bake, AnswersInTheMapsOwnAxes) {
  const std::string text =
      LevelMaker().Face({{0, 0, 3}, {20, 0, 3}, {20, 40, 3}, {0, 40, 3}}).text();
  const WorldPtr world = Must(LoadObj(text, R"({"up": "z"})"));
  const Path path = Find(world, {{2, 3, 3.3}, {18, 35, 3}});
  ASSERT_EQ(path.points.size(), 2);
  EXPECT_LT(Apart(path.points[0], {2, 3, 3}), 0.01);
  EXPECT_LT(Apart(path.points[1], {18, 35, 3}), 0.01);
  EXPECT_FALSE(Must(world->View({})).y_up);
  const WorldPtr shut = Must(world->Change({}, {{"a", Point{0, 19, 3}, Point{20, 21, 5}}}));
  EXPECT_NE(Find(shut, {{2, 3, 3}, {18, 35, 3}}).outcome, Outcome::kFound);
}

TEST(Bake, JoinsTilesFarFromTheOrigin) {
  for (const double far : {3000.0, -250'000.0}) {
    const WorldPtr world =
        Must(LoadObj(LevelMaker().Floor(far, far, far + 150, far + 20, 700).text()));
    const Path path = Find(world, {{far + 5, 700, far + 10}, {far + 145, 700, far + 10}});
    EXPECT_EQ(path.outcome, Outcome::kFound);
    EXPECT_NEAR(path.cost, 140, 0.01);
  }
}

TEST(Bake, GivesEachProfileItsOwnBody) {
  // Four rooms in a row, joined by a gap of 3, a lintel at 2.6, a step of 0.6 and a slope of 31.
  LevelMaker level;
  level.Floor(0, 0, 30, 12).Block(10, 0, 11, 4.5).Block(10, 7.5, 11, 12);
  level.Face({{20, 2.6, 0}, {21, 2.6, 0}, {21, 2.6, 12}, {20, 2.6, 12}});
  level.Floor(30, 0, 40, 12, 0.6).Ramp(40, 0, 50, 12, 0.6, 6.6).Floor(50, 0, 60, 12, 6.6);
  const WorldPtr world = Must(LoadObj(level.text(), R"({"profiles": {"wide": {"radius": 2},
      "tall": {"height": 3}, "cart": {"climb": 0.4}, "barrel": {"slope": 20}}})"));
  const auto rooms_reached = [&](const char* profile) {
    int count = 0;
    for (const Point& goal : {Point{15, 0, 6}, {25, 0, 6}, {35, 0.6, 6}, {55, 6.6, 6}}) {
      const Path path = Find(world, {.start = {5, 0, 6}, .goal = goal, .profile = profile});
      count += path.outcome == Outcome::kFound ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(rooms_reached("wide"), 0);
  EXPECT_EQ(rooms_reached("tall"), 1);
  EXPECT_EQ(rooms_reached("cart"), 2);
  EXPECT_EQ(rooms_reached("barrel"), 3);
  EXPECT_EQ(rooms_reached(""), 4);
}

TEST(Bake, ReportsProgressAndCanBeStopped) {
  MapSource source = MemorySource("a.obj", {{"a.obj", kSquare}}, R"({"tile_size": 16})");
  std::vector<double> reports;
  source.progress = [&](double done) { return reports.emplace_back(done) >= 0; };
  Must(ReadWorld(source));
  EXPECT_GE(reports.size(), 2);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_EQ(reports.back(), 1);
  source.progress = [](double done) { return done < 0.5; };
  EXPECT_TRUE(absl::IsCancelled(ReadWorld(source).status()));
}

TEST(Bake, CanBeStoppedWhileReadingAndWithinATile) {
  std::string many_lines;
  for (int i = 0; i < 20'000; ++i) many_lines += "vn 0 1 0\n";
  for (const auto& [text, settings] :
       {std::pair(many_lines + "f\n", ""), {kSquare, R"({"tile_size": 1024})"}}) {
    MapSource source = MemorySource("a.obj", {{"a.obj", text}}, settings);
    source.progress = [](double done) { return done > 0; };
    EXPECT_TRUE(absl::IsCancelled(ReadWorld(source).status())) << settings;
  }
}

TEST(Bake, RefusesALevelPastTheLimits) {
  EXPECT_THAT(ErrorOf(LoadObj(LevelMaker().Floor(0, 0, 1e5, 1e5).text()).status(),
                      absl::StatusCode::kResourceExhausted),
              HasSubstr("cell_size"));
  EXPECT_THAT(ObjError(LevelMaker().Floor(0, 0, 9, 9).Floor(0, 0, 9, 9, 5000).text()),
              HasSubstr("cell_height"));
}

TEST(MeshSettings, NameTheirFaults) {
  const std::string ends = R"("from": {"x":2,"y":0,"z":2}, "to": {"x":9,"y":0,"z":9})";
  const std::pair<std::string, const char*> cases[] = {
      {R"({"moves": 4})", "unknown key \"moves\""},
      {R"({"up": "x"})", "up: must be"},
      {R"({"cell_size": 0})", "cell_size"},
      {R"({"height": 0.5})", "climb: is 0.9"},
      {R"({"terrain": {"mud": {"cost": -1}}})", "terrain.mud.cost"},
      {R"({"profiles": {"a": {"terrain": {"mud": {}}}}})", "no terrain is named \"mud\""},
      {R"({"doors": [{"id": "a", "min": {"x":0,"y":0}, "max": {"x":1,"y":1}}]})", "min.z"},
      {R"({"links": [{"id": "a", "cost": -1, )" + ends + "}]}", "links[0].cost"},
      {R"({"links": [{"id": "a", )" + ends + R"(}, {"id": "a", )" + ends + "}]}", "given twice"}};
  for (const auto& [settings, message] : cases) {
    EXPECT_THAT(ObjError(kSquare, settings), HasSubstr(message));
  }
}

TEST(MeshSettings, WarnOfWhatMissesTheMesh) {
  const WorldPtr world = Must(LoadObj(kSquare, R"({"terrain": {"watter": {"cost": 2}},
      "links": [{"id": "up", "from": {"x":2,"y":0,"z":2}, "to": {"x":9,"y":9,"z":9}}],
      "doors": [{"id": "far", "min": {"x":50,"y":0,"z":0}, "max": {"x":51,"y":2,"z":3}}]})"));
  const std::vector<std::string>& warnings = world->info().report.warnings;
  EXPECT_THAT(warnings, Contains(HasSubstr("link \"up\" is left out: its \"to\"")));
  EXPECT_THAT(warnings, Contains(HasSubstr("door \"far\"")));
  EXPECT_THAT(warnings, Contains(HasSubstr("terrain \"watter\"")));
}

}  // namespace
}  // namespace jerboa::navmesh
