#include "base/json_reader.h"
#include "tests/maps/formats/grid_text.h"

namespace jerboa {
namespace {

Terrain Meaning(bool blocked, bool opaque, double cost = 1) {
  return {true, blocked, opaque, cost};
}

TEST(GridSettings, SightFollowsWalkingUnlessStated) {
  const auto grid = GridDataFromRows({"."}, R"({"terrain": {
      "r": {"cost": 0.1}, "~": {"blocked": true, "opaque": false}, "*": {"opaque": true},
      "X": {"blocked": true}, "T": {"cost": 4}, "W": {"opaque": false}}})");
  ASSERT_TRUE(grid.ok()) << grid.status();
  const TerrainTable& terrain = grid->profiles[0].terrain;
  EXPECT_EQ(terrain['r'], Meaning(false, false, 0.1));
  EXPECT_EQ(terrain['~'], Meaning(true, false));
  EXPECT_EQ(terrain['*'], Meaning(false, true));
  EXPECT_EQ(terrain['X'], Meaning(true, true));
  EXPECT_EQ(terrain['T'], Meaning(false, false, 4));
  EXPECT_EQ(terrain['W'], Meaning(true, false));
  EXPECT_FALSE(grid->frame.has_value());
}

TEST(GridSettings, AProfileChangesOnlyWhatItStates) {
  const auto grid = GridDataFromRows({".L"}, R"({"corner_rule": "one_free",
      "terrain": {"r": {"cost": 0.5}},
      "profiles": {"ghost": {"terrain": {"@": {"blocked": false}, "L": {"cost": 2}}, "moves": 4},
                   "ogre": {"size": 2, "terrain": {"r": {"blocked": true}},
                            "corner_rule": "always", "diagonal_cost": 1}}})");
  ASSERT_TRUE(grid.ok()) << grid.status();
  ASSERT_EQ(grid->profiles.size(), 3);
  const Profile& ghost = grid->profiles[1];
  const Profile& ogre = grid->profiles[2];
  EXPECT_EQ(ghost.name, "ghost");
  EXPECT_EQ(ghost.moves, 4);
  EXPECT_EQ(ghost.corners, CornerRule::kOneFree);
  EXPECT_EQ(ghost.terrain['@'], Meaning(false, true));
  EXPECT_EQ(ghost.terrain['r'], Meaning(false, false, 0.5));
  EXPECT_EQ(ghost.terrain['L'], Meaning(false, false, 2));
  EXPECT_EQ(ogre.size, 2);
  EXPECT_EQ(ogre.corners, CornerRule::kAlways);
  EXPECT_EQ(ogre.diagonal_cost, 1);
  EXPECT_EQ(ogre.terrain['r'], Meaning(true, false, 0.5));
  EXPECT_EQ(ogre.terrain['L'], Meaning(true, true));
  EXPECT_EQ(Drawn(grid), ".#");
}

TEST(GridSettings, ReadsTheFrameAndTheLinks) {
  const auto grid = GridDataFromRows({"..#"},
                                     "\xEF\xBB\xBF"
                                     R"({
      "cell_size": 2, "origin": {"x": -10, "y": 5},
      "links": [{"id": "a", "from": {"x": 0, "y": 0}, "to": {"x": 1, "y": 0}},
                {"id": "b", "from": {"x": 0, "y": 0}, "to": {"x": 2, "y": 0}, "cost": 3,
                 "two_way": true}]})");
  ASSERT_TRUE(grid.ok() && grid->frame && grid->links.size() == 2) << grid.status();
  EXPECT_EQ(grid->frame->cell_size, 2);
  EXPECT_EQ(grid->frame->origin, (Point{-10, 5}));
  EXPECT_FALSE(grid->links[0].two_way);
  EXPECT_TRUE(grid->links[1].two_way);
  EXPECT_EQ(grid->links[1].to, (Cell{2, 0}));
  EXPECT_EQ(grid->links[1].cost, 3);
  EXPECT_THAT(WarningsOf(grid), HasSubstr("link \"b\" ends in a wall at 2,0"));
}

TEST(GridSettings, NullLeavesAKeyOutUnlessItIsACost) {
  EXPECT_EQ(WarningsOf(GridDataFromRows({"."}, R"({"links": null, "profiles": null})")), "");
  const auto grid = GridDataFromRows({".@"}, R"({"terrain": {"@": {"blocked": null}}})");
  EXPECT_EQ(Drawn(grid), ".#");
  EXPECT_THAT(WarningsOf(grid), HasSubstr("left out: \"terrain.@.blocked\""));
  EXPECT_TRUE(Json::Parse(R"({"cost": null})", "data").status().ok());
}

TEST(GridSettings, RefusalsNameThePlace) {
  const std::string link = R"({"id": "a", "from": {"x": 0, "y": 0}, "to": )";
  const std::string links = R"({"links": [)" + link;
  for (const auto& [settings, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"cellsize": 2})", "unknown key \"cellsize\""},
           {R"({"cell_size": 0})", "cell_size: 0 is not between"},
           {R"({"terrain": {"r": {"cost": -1}}})", "terrain.r.cost: -1 is not between"},
           {R"({"terrain": {"r": {"cost": "2"}}})", "terrain.r.cost: must be a number"},
           {R"({"terrain": {"r": {"cost": null}}})", "terrain.r.cost: must be a number, not null"},
           {R"({"profiles": {"a": {"diagonal_cost": null}}})", "profiles.a.diagonal_cost: must be"},
           {links + R"({"x": 1, "y": 0}, "cost": null}]})", "links[0].cost: must be a number"},
           {R"({"terrain": {"r": {"price": 2}}})", "terrain.r: unknown key \"price\""},
           {R"({"terrain": {"r": 2}})", "terrain.r: must be an object"},
           {R"({"terrain": {"road": {}}})", "one visible ASCII character"},
           {R"({"profiles": {"a": {"moves": 6}}})", "profiles.a.moves: must be 4 or 8"},
           {R"({"profiles": {"a": {"size": 0}}})", "profiles.a.size: 0 is not between"},
           {R"({"profiles": {"": {}}})", "a name must have"},
           {R"({"corner_rule": "cut"})", "corner_rule: \"cut\" is not"},
           {R"({"tiled": {}})", "only a Tiled map"},
           {"[]", "must be an object"},
           {"{\n,", "line 2"},
           {links + R"({"x": 2, "y": 0}}]})", "links[0].to.x: 2 is not between 0 and 1"},
           {links + R"({"x": 0, "y": 0}}]})", "links[0]: \"from\" and \"to\" are the same"},
           {links + R"({"x": 1}}]})", "links[0].to.y: is missing"},
           {links + R"({"x": 1, "y": 0}, "cost": -1}]})", "links[0].cost: -1"},
           {(links + R"({"x": 1, "y": 0}},)").append(link).append(R"({"x": 1, "y": 0}}]})"),
            "links[1].id: \"a\" is given twice"},
       }) {
    EXPECT_THAT(Drawn(ReadText("a.map", "height 1\nwidth 2\nmap\n..", settings)),
                AllOf(HasSubstr("INVALID_ARGUMENT: settings: "), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace jerboa
