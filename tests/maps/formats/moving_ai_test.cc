#include "maps/formats/moving_ai/scenario.h"
#include "tests/maps/formats/grid_text.h"

namespace jerboa {
namespace {

TEST(MovingAi, FilesAsPeopleSaveThemReadLikeCleanOnes) {
  for (const char* text : {
           "type octile\nheight 2\nwidth 3\nmap\n.@G\nTS.\n",
           "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.O.\r\nW..\r\n",
           "type octile\rheight 2\rwidth 3\rmap\r.@.\r@..",
           "\xEF\xBB\xBFtype octile\nheight 2\nwidth 3\nmap\n.#.\n#..",
           "type octile \nheight\t2\t\n  width   3\nmap \n.@.  \n@..\t\n\n \n",
           "\nWIDTH 3\nHeight 2\nType OCTILE\n\nMap\n\n.@.\n@..\n",
           "height 2\nwidth 3\nmap\n.@.\n@..\n",
       }) {
    EXPECT_EQ(Drawn(ReadText("a.map", text)), ".#./#..") << text;
  }
}

TEST(MovingAi, RefusalsGiveFileLineAndCause) {
  const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {header + "...\n..\n", "line 6: the row at y=1 is too short"},
           {header + "....\n...\n", "line 5: the row at y=0 is too long"},
           {header + "...\n.x.\n", "line 6: unknown symbol \"x\" at x=1, y=1"},
           {header + "...\n.\xff.\n", "line 6: unknown symbol \"\\xff\""},
           {header + "...\n", "line 5: the file ends after 1 rows"},
           {header + "...\n...\n...\n", "line 7: there are more rows"},
           {"height 9000\nwidth 9000\nmap\n",
            "line 2: a map of width 9000 and height 9000 is past"},
           {"height 4294967297\nwidth 4294967296\nmap\n", "line 2: a map of width 4294967296"},
           {"height 0\nwidth 3\nmap\n", "line 2: a map of width 3 and height 0 has no cells"},
           {"height 2.5\n", "line 1: the height \"2.5\" is not a whole number"},
           {"height 2\nheight 3\n", "line 2: the height is given twice"},
           {"height 2\nmap\n", "line 2: the header gives no width"},
           {"type hex\n", "line 1: the type is \"hex\""},
           {"...\n", "line 1: expected \"type octile\""},
           {"", "line 1: the file ends before"},
       }) {
    EXPECT_THAT(Drawn(ReadText("a.map", text)), HasSubstr("INVALID_ARGUMENT: a.map: " + message));
  }
}

TEST(MovingAi, NoPartOfAFileIsAMap) {
  const std::string text = "type octile\nheight 2\nwidth 3\nmap\n.@.\n@..";
  for (size_t size = 0; size < text.size(); ++size) {
    EXPECT_FALSE(ReadText("a.map", text.substr(0, size)).ok()) << size;
  }
}

TEST(MovingAi, RowsInMemoryAreCheckedLikeAFile) {
  EXPECT_EQ(Drawn(GridDataFromRows({"S#", "9G"}, R"({"terrain": {"9": {"cost": 9}}})")), ".#/9.");
  EXPECT_THAT(Drawn(GridDataFromRows({"..", "."})),
              HasSubstr("row 1 has 1 symbols, but row 0 has 2"));
  EXPECT_THAT(Drawn(GridDataFromRows({})), HasSubstr("no cells"));
}

TEST(MovingAi, TakesAsManyCellsAsTheLimitAndNoMore) {
  MapSource source = MemorySource("a.map", {{"a.map", "height 2\nwidth 2\nmap\n..\n..\n"}});
  source.limits.max_cells = 4;
  EXPECT_EQ(Drawn(ReadMovingAi(source)), "../..");
  source.limits.max_cells = 3;
  EXPECT_THAT(Drawn(ReadMovingAi(source)), HasSubstr("limit of 3"));
}

TEST(Scenario, ReadsTabsSpacesAndNamesWithSpaces) {
  const auto scenario = ParseScenario(
      "\xEF\xBB\xBFversion 1.0\r\n0\tmaps/a.map\t9\t8\t1\t2\t3\t4\t2.82843\r\n"
      "5 my maps/a.map 9 8 8 7 0 0 10.90\r\n\r\n\r\n",
      "a.scen");
  ASSERT_TRUE(scenario.ok()) << scenario.status();
  EXPECT_EQ(scenario->width, 9);
  EXPECT_EQ(scenario->height, 8);
  ASSERT_EQ(scenario->queries.size(), 2);
  const ScenarioQuery& first = scenario->queries[0];
  EXPECT_EQ(first.start, (Cell{1, 2}));
  EXPECT_EQ(first.goal, (Cell{3, 4}));
  EXPECT_EQ(first.length, 2.82843);
  EXPECT_NEAR(first.tolerance, 1e-5, 5e-6);
  EXPECT_EQ(scenario->queries[1].bucket, 5);
  EXPECT_NEAR(scenario->queries[1].tolerance, 0.005, 1e-3);
}

TEST(Scenario, RefusalsGiveFileLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"version 2\n", "line 1: only \"version 1\""},
           {"version 1\n", "line 1: the file has no queries"},
           {"version 1\n0 m 9 9 1 1 2 2\n", "line 2: expected bucket"},
           {"0 m 9 9 1 1 2 2 1,41\n", "line 1: \"1,41\" is not a length"},
           {"0 m 9 9 1 1 2 2 nan\n", "line 1: \"nan\" is not a length"},
           {"0 m 9 9 -1 1 2 2 1\n", "line 1: \"-1\" is not a whole number"},
           {"0 m 9 9 1 1 9 2 1\n", "line 1: the start or goal lies outside"},
           {"0 m 9 9 1 1 1 2 1\n0 m 8 9 1 1 1 2 1\n", "line 2: this query is for a 8x9 map"},
       }) {
    EXPECT_THAT(ParseScenario(text, "a.scen").status().ToString(), HasSubstr("a.scen: " + message));
  }
}

TEST(Scenario, PublishedFilesFitTheirMaps) {
  SKIP_WITHOUT_TEST_DATA();
  int maps = 0;
  for (const auto& entry : std::filesystem::directory_iterator(TestData() / "grids")) {
    if (entry.path().extension() != ".map") continue;
    const auto grid = ReadMap<GridData>(DiskSource(entry.path()));
    const auto scenario = ParseScenario(ReadWhole(entry.path().string() + ".scen"), "scenario");
    ASSERT_TRUE(grid.ok() && scenario.ok()) << grid.status() << scenario.status();
    ASSERT_EQ(grid->width, scenario->width);
    ASSERT_EQ(grid->height, scenario->height);
    for (const ScenarioQuery& query : scenario->queries) {
      ASSERT_EQ(grid->symbols[query.goal.y * grid->width + query.goal.x], '.') << entry.path();
    }
    ++maps;
  }
  EXPECT_GT(maps, 0);
}

}  // namespace
}  // namespace jerboa
