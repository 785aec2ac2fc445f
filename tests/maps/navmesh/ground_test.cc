// Where a bake puts ground, and of what terrain.

#include "absl/strings/str_cat.h"
#include "tests/maps/navmesh/mesh_checks.h"
#include "tests/maps/navmesh/shapes.h"

namespace jerboa::navmesh {
namespace {

bool Stands(const WorldPtr& world, const Point& point) {
  return Find(world, {point, point}).outcome == Outcome::kFound;
}

Shapes Field() { return Shapes().Slab({0, 0, 0}, {30, 0, 30}); }

TEST(BakedTerrain, IsThatOfTheTopFaceWhateverTheOrderOrTheNames) {
  for (const char* below : {"acid", "water"}) {
    for (const double gap : {0.01, 0.15, 0.7}) {
      // The cellar shifts the cells, so that one can hold both floors.
      const std::string pool =
          Shapes().Of(below).Slab({0, 0, 0}, {30, 0, 30}).Slab({0, -4.03, 0}, {1, -4.03, 1}).text();
      const std::string deck = Shapes().Of("road").Slab({0, gap, 8}, {30, gap, 12}).text();
      const std::string settings = absl::StrCat(R"({"terrain": {"road": {"cost": 2}, ")", below,
                                                R"(": {"blocked": true}}})");
      for (const std::string& text : {pool + deck, deck + pool}) {
        const WorldPtr world = Must(LoadObj(text, settings));
        EXPECT_NEAR(Find(world, {{5, gap, 10}, {25, gap, 10}}).cost, 40, 0.1) << below << gap;
        EXPECT_FALSE(Stands(world, {15, 0, 20}));
      }
    }
  }
}

TEST(BakedTerrain, OfFlushFacesIsThatOfTheLesser) {
  const std::string sea = Shapes().Of("water").Slab({0, 0, 0}, {30, 0, 20}).text();
  const std::string ford = Shapes().Of("road").Slab({0, 0, 8}, {30, 0, 12}).text();
  const std::string bed = Shapes().Of("ground").Slab({0, 0, 0}, {30, 0, 6}).text();
  for (const std::string& text : {absl::StrCat(sea, ford, bed), absl::StrCat(bed, ford, sea)}) {
    const WorldPtr world =
        Must(LoadObj(text, R"({"terrain": {"road": {}, "water": {"blocked": true}}})"));
    EXPECT_NEAR(Find(world, {{5, 0, 10}, {25, 0, 10}}).cost, 20, 0.1);
    EXPECT_FALSE(Stands(world, {15, 0, 3}));
  }
}

TEST(BakedTerrain, LeavesNoHoleForASmallPatch) {
  for (const double at : {1.2, 5.0, 14.0, 22.3}) {
    const WorldPtr world =
        Must(LoadObj(Field().Of("rug").Slab({at, 0, at}, {at + 1.5, 0, at + 1.5}).text(),
                     R"({"terrain": {"rug": {"cost": 2}}})"));
    EXPECT_NEAR(Find(world, {{at + 0.5, 0, at + 0.7}, {at + 1, 0, at + 0.7}}).cost, 1, 0.01) << at;
  }
}

TEST(BakedGround, IsNotOnASteepRoofThatWallsJoinToTheFloor) {
  // So close together, the fins make one block to the cells. The floor comes last.
  Shapes level;
  for (int i = 0; i < 40; ++i) {
    const double x = 10 + 0.2 * i;
    level.Quad({x, 0, 10}, {x, 0, 20}, {x, 4, 20}, {x, 4, 10});
  }
  EXPECT_FALSE(Stands(Must(LoadObj(level.text() + Field().text())), {14, 4, 15}));
}

TEST(BakedGround, WarnsOfMoreStoreysThanRecastJoins) {
  LevelMaker tower;
  for (int storey = 0; storey < 270; ++storey) tower.Floor(0, 0, 6, 6, 3 * storey);
  const WorldPtr world = Must(LoadObj(tower.text()));
  EXPECT_THAT(world->info().report.warnings,
              testing::ElementsAre(testing::HasSubstr("over 63 floors")));
  for (const double y : {0, 3 * 62}) {
    EXPECT_NEAR(Find(world, {{2, y, 2}, {4, y, 2}}).cost, 2, 0.01);
  }
}

TEST(Solids, HoldNoGround) {
  const std::pair<const char*, Shapes> levels[] = {
      {"standing", Field().Box({10, 0, 10}, {20, 6, 20})},
      {"sunk", Field().Box({10, -2, 10}, {20, 6, 20})},
      {"askew",
       Shapes({15, 0, 15}, 0.5).Slab({-15, 0, -15}, {15, 0, 15}).Box({-5, 0, -5}, {5, 6, 5})},
      {"stacked", Field().Box({10, 0, 10}, {20, 3, 20}).Box({10, 3, 10}, {20, 6, 20})},
      {"overlapping", Field().Box({10, 0, 10}, {20, 6, 20}).Box({8, 3, 8}, {22, 4, 22})},
      {"twice", Field().Box({10, 0, 10}, {20, 6, 20}).Box({10, 0, 10}, {20, 6, 20})},
      {"welded to the ground", Field().Box({10, 0, 10}, {20, 6, 20}).Slab({0, 0, 10}, {10, 0, 20})},
      {"in a room", Shapes().Box({0, 0, 0}, {30, 9, 30}, true).Box({10, 0, 10}, {20, 6, 20})}};
  for (const auto& [name, level] : levels) {
    for (const char* settings : {"", R"({"tile_size": 16})"}) {
      const WorldPtr world = Must(LoadObj(level.text(), settings));
      EXPECT_FALSE(Stands(world, {15, 0, 15})) << name;
      EXPECT_FALSE(Stands(world, {15, 3, 15})) << name;
      EXPECT_TRUE(Stands(world, {15, 6, 15})) << name;
      const Path path = Find(world, {.start = {15, 0, 4}, .goal = {11.5, 0, 15}, .snap_radius = 4});
      ASSERT_EQ(path.outcome, Outcome::kFound) << name;
      EXPECT_LT(path.points.back().x, 10) << name;
    }
  }
}

TEST(Solids, LeaveRoomsTheirGround) {
  const Shapes block = Field().Box({10, -1, 10}, {20, 6, 20});
  const std::pair<const char*, Shapes> levels[] = {
      {"facing in", Field().Box({10, 0, 10}, {20, 6, 20}, true)},
      {"in a block", Shapes(block).Box({11, 0, 11}, {19, 5, 19}, true)},
      {"with a ceiling", Shapes(block).Quad({10, 4, 10}, {20, 4, 10}, {20, 4, 20}, {10, 4, 20})},
      {"two-sided", Shapes(block).Box({10, -1, 10}, {20, 6, 20}, true)},
      {"under a slab", Field().Box({10, 4, 10}, {20, 5, 20}).Slab({10, 5, 10}, {20, 5, 20})},
      {"under a sky", Field().Box({-1, -1, -1}, {31, 20, 31})}};
  for (const auto& [name, level] : levels) {
    EXPECT_TRUE(Stands(Must(LoadObj(level.text())), {15, 0, 15})) << name;
  }
}

TEST(Solids, AreRoomsIfALinkEndsInThem) {
  const WorldPtr world =
      Must(LoadObj(Field().Box({10, 0, 10}, {20, 6, 20}).Box({22, 0, 10}, {28, 6, 20}).text(),
                   R"({"tile_size": 16, "links": [
          {"id": "in", "from": {"x":2,"y":0,"z":2}, "to": {"x":12,"y":0,"z":12}},
          {"id": "up", "from": {"x":2,"y":0,"z":4}, "to": {"x":25,"y":6,"z":15}}]})"));
  EXPECT_EQ(Find(world, {{4, 0, 4}, {18, 0, 18}}).outcome, Outcome::kFound);
  EXPECT_FALSE(Stands(world, {25, 0, 15}));
}

}  // namespace
}  // namespace jerboa::navmesh
