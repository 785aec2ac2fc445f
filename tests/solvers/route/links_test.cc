// Links, floors and Tiled's walls and warps, from their files to the paths that they give.

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "maps/warp.h"
#include "solvers/load/load_world.h"
#include "tests/files.h"
#include "tests/maps/formats/tiled_text.h"
#include "tests/solvers/grid/scene.h"

namespace jerboa {
namespace {

// -1 if there is no way.
double CostOn(const World& world, const PathQuery& query) {
  Workspace workspace;
  Path path;
  EXPECT_EQ(world.FindPath(query, workspace, path), absl::OkStatus());
  return path.outcome == Outcome::kFound ? path.cost : -1;
}

std::shared_ptr<const World> FromTmx(const std::string& text, const std::string& settings = "") {
  return ReadWorld(MemorySource("a.tmx", {{"a.tmx", text}}, settings)).value();
}

TEST(Links, NoPathCrossesAForcedOneButItMayBeginOrEndThere) {
  const auto world =
      GridFromRows({".....", ".###.", "....."}, R"({"profiles": {"monster": {"takes_links": false}},
      "links": [{"id": "pit", "from": {"x": 2, "y": 0}, "to": {"x": 2, "y": 2}, "forced": true}]})")
          .value();
  EXPECT_EQ(CostOn(*world, {{1, 0}, {3, 0}}), 6);
  EXPECT_EQ(CostOn(*world, {.start = {1, 0}, .goal = {3, 0}, .profile = "monster"}), 10);
  EXPECT_EQ(CostOn(*world, {{2, 0}, {3, 0}}), 1);
  EXPECT_EQ(CostOn(*world, {{1, 0}, {2, 0}}), 1);
}

TEST(Links, EachCellOfABoxIsAnEntranceForWhoeverHasAllTheWords) {
  const auto world =
      GridFromRows({"..#.", "..#."}, R"({"links": [{"id": "door", "from": {"x": 1, "y": 0},
      "from_max": {"x": 2, "y": 1}, "to": {"x": 3, "y": 1}, "cost": 2, "needs": ["key", "seal"]}]})")
          .value();
  EXPECT_EQ(CostOn(*world, {.start = {0, 1}, .goal = {3, 1}, .has = {"seal", "hat", "key"}}), 3);
  EXPECT_EQ(CostOn(*world, {.start = {0, 1}, .goal = {3, 1}, .has = {"key"}}), -1);
}

TEST(Links, BadOnesAreNamed) {
  for (const auto& [link, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("to_map": "b", "to": {"x": 1, "y": 1}, "two_way": true)", "a warp leads one way"},
           {R"("to": {"x": 1, "y": 0}, "from_max": {"x": -1, "y": 0})", "links[0].from_max.x"},
           {R"("to": {"x": 1, "y": 0, "z": 1})", "links[0].to.z"},
           {R"("to": {"x": 1, "y": 0}, "needs": "key")", "links[0].needs"},
           {R"("to_map": "b")", "links[0].to"}}) {
    const auto world = GridFromRows(
        {"..."}, R"({"links": [{"id": "a", "from": {"x": 0, "y": 0}, )" + link + "}]}");
    EXPECT_THAT(world.status().ToString(), HasSubstr(message));
  }
}

TEST(Floors, AreTheRowsInTurnAndPatchesNameThem) {
  const auto world =
      GridFromRows({"...", "...", "...", ".#."}, R"({"floors": 2, "moves": 4, "links": [
      {"id": "up", "from": {"x": 0, "y": 0, "z": 0}, "to": {"x": 0, "y": 1, "z": 1}}]})")
          .value();
  EXPECT_EQ(CostOn(*world, {{0, 1, 0}, {2, 1, 1}}), 5);
  EXPECT_EQ(CostOn(*world->Change({}, {{.id = "a", .min = Point{1, 0, 0}}}).value(),
                   {{0, 1, 0}, {2, 1, 1}}),
            5);
  EXPECT_EQ(CostOn(*world->Change({}, {{.id = "a", .min = Point{1, 0, 1}}}).value(),
                   {{0, 1, 0}, {2, 1, 1}}),
            -1);
  EXPECT_THAT(GridFromRows({".", ".", "."}, R"({"floors": 2})").status().ToString(),
              HasSubstr("not a multiple"));
}

TEST(TiledWalls, APolylineStandsBetweenCellsAndStopsSight) {
  const auto world = FromTmx(Tmx(InObjectLayer(
      "<object type='collision-line' x='20' y='0'><polyline points='0,0 0,20'/></object>")));
  EXPECT_EQ(CostOn(*world, {{1, 0}, {2, 0}}), 5);
  EXPECT_EQ(CostOn(*world, {{2, 0}, {1, 0}}), 5);
  Workspace workspace;
  EXPECT_FALSE(world->Raycast({{0, 0}, {3, 0}, RayMode::kSight}, workspace)->clear);
}

TEST(TiledWalls, ALedgeIsEnteredAndLeftOnlyByItsSides) {
  const auto world = FromTmx(
      Tmx(InObjectLayer(R"(<object type='collision' x='0' y='10' width='40' height='10'><properties>
      <property name='enter_from' value='up'/><property name='exit_from' value='down'/></properties></object>)")));
  EXPECT_EQ(CostOn(*world, {{1, 0}, {1, 2}}), 2);
  EXPECT_EQ(CostOn(*world, {{1, 2}, {1, 0}}), -1);
  EXPECT_EQ(CostOn(*world, {{1, 1}, {1, 0}}), -1);
}

// Those that one step reaches from a cell of a map with no walls.
std::string NeighboursOn(const std::string& header, const Point& from,
                         const std::string& settings = "") {
  const auto world = FromTmx(
      "<map width='5' height='5' tilewidth='10' tileheight='10' " + header + "/>", settings);
  Workspace workspace;
  ReachResult reach;
  EXPECT_EQ(world->Reach({from, 1}, workspace, reach), absl::OkStatus());
  std::set<std::string> cells;
  for (const Point& point : std::span(reach.points).subspan(1))
    cells.insert(absl::StrCat(point.x, point.y));
  return absl::StrJoin(cells, " ");
}

TEST(TiledLattices, NeighboursAreThoseThatTiledDrawsSideBySide) {
  const auto header = [](const char* orientation, const char* axis, const char* index) {
    return absl::StrCat("orientation='", orientation, "' hexsidelength='5' staggeraxis='", axis,
                        "' staggerindex='", index, "'");
  };
  EXPECT_EQ(NeighboursOn(header("hexagonal", "y", "odd"), {2, 2}), "11 12 13 21 23 32");
  EXPECT_EQ(NeighboursOn(header("hexagonal", "y", "odd"), {2, 1}), "11 20 22 30 31 32");
  EXPECT_EQ(NeighboursOn(header("hexagonal", "y", "even"), {2, 2}), "12 21 23 31 32 33");
  EXPECT_EQ(NeighboursOn(header("hexagonal", "x", "odd"), {2, 2}), "11 12 21 23 31 32");
  EXPECT_EQ(NeighboursOn(header("staggered", "y", "odd"), {2, 2}), "11 13 21 23");
  EXPECT_EQ(NeighboursOn(header("staggered", "x", "even"), {2, 2}), "12 13 32 33");
}

std::string WarpObject(const std::string& place, const std::string& map) {
  return absl::StrCat("<object name='door' type='Warp' ", place,
                      "><properties><property name='dest_map' value='", map,
                      "'/><property name='dest_x' value='3'/><property name='dest_y' "
                      "value='2'/></properties></object>");
}

TEST(TiledWarps, AreForcedLinksFromTheCellsWhoseCentresTheyHold) {
  const std::string text =
      Tmx(InObjectLayer(WarpObject("x='10' y='0' width='10' height='21'", "cave") +
                        WarpObject("x='0' y='20' width='10' height='10'", "a")));
  const auto world = FromTmx(
      text,
      R"({"tiled": {"warps": {"class": "warp", "map": "dest_map", "x": "dest_x", "y": "dest_y"}}})");
  ASSERT_EQ(world->info().exits->warps.size(), 1);
  EXPECT_EQ(world->info().exits->warps[0].to_map, "cave");
  EXPECT_EQ(world->info().exits->warps[0].entrances, (Cell{1, 2}));
  EXPECT_EQ(CostOn(*world, {{0, 0}, {3, 2}}), 2) << "by the one that stays on the map";
  EXPECT_THAT(FromTmx(text)->info().report.warnings,
              testing::Contains(HasSubstr("the setting tiled.warps")));
}

}  // namespace
}  // namespace jerboa
