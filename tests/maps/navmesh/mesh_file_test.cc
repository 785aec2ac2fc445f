#include "maps/formats/navmesh/mesh_file.h"

#include <recastnavigation/DetourNavMesh.h>

#include <cstring>
#include <random>

#include "solvers/world/make_world.h"
#include "tests/maps/navmesh/mesh_checks.h"

namespace jerboa::navmesh {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kYardSettings[] =
    R"({"tile_size": 32, "terrain": {"ground": {"cost": 2}}, "profiles": {"ogre": {"radius": 1.5}}})";

std::string YardLevel() {
  return LevelMaker().Floor(0, 0, 20, 16).Block(9, 0, 10, 8).Ramp(20, 0, 28, 16, 0, 3).text();
}

std::string BakedYard() {
  MapReport report;
  return Must(BakeMeshFile(MemorySource("a.obj", {{"a.obj", YardLevel()}}, kYardSettings), report));
}

std::string TilesError(const std::string& bytes, const std::string& settings = "") {
  return ErrorOf(LoadTiles(bytes, settings).status());
}

TEST(MeshFile, AnswersAsTheLevelThatItWasBakedFrom) {
  const std::string bytes = BakedYard();
  EXPECT_EQ(bytes, BakedYard());
  for (const char* profile : {"", "ogre"}) {
    const PathQuery query{.start = {3, 0, 3}, .goal = {15, 0, 3}, .profile = profile};
    const Path direct = Find(Must(LoadObj(YardLevel(), kYardSettings)), query);
    const Path loaded = Find(Must(LoadTiles(bytes)), query);
    EXPECT_EQ(direct.outcome, Outcome::kFound);
    EXPECT_EQ(loaded.points, direct.points);
    EXPECT_EQ(loaded.cost, direct.cost);
  }
}

TEST(MeshFile, TakesNewCostsButNotNewShapes) {
  const std::string bytes = BakedYard();
  const PathQuery query{.start = {3, 0, 3}, .goal = {15, 0, 3}, .profile = "ogre"};
  const double ogre = Find(Must(LoadTiles(bytes)), query).cost;
  const WorldPtr ogres_only = Must(LoadTiles(bytes, R"({"tile_size": 32, "radius": 1.5})"));
  EXPECT_DOUBLE_EQ(Find(ogres_only, {query.start, query.goal}).cost, ogre / 2);
  EXPECT_THAT(TilesError(bytes, "{}"), HasSubstr("differ in tile_size"));
  EXPECT_THAT(TilesError(bytes, R"({"tile_size": 32, "radius": 1})"), HasSubstr("bake it again"));
}

TEST(MeshFile, RefusesAnyChangeOrCut) {
  const std::string bytes = BakedYard();
  for (size_t i = 0; i < bytes.size(); i += i < 64 ? 1 : 37) {
    std::string changed = bytes;
    changed[i] ^= 4;
    EXPECT_FALSE(ReadMeshFile(changed).ok()) << i;
    EXPECT_FALSE(ReadMeshFile(bytes.substr(0, i)).ok()) << i;
  }
  EXPECT_THAT(TilesError(bytes + "x"), HasSubstr("a.navmesh: the checksum is wrong"));
  EXPECT_THAT(TilesError(std::string(bytes).replace(8, 1, "\x03")), HasSubstr("format version 3"));
}

TEST(RecastDemo, KeepsAreasFlagsAndLinks) {
  const std::string bytes = SaveAsRecastDemo(DrawTiles(
      {".1.-.#.........#."}, 1, 4,
      {{{4.5, 0, 0.5}, {6.5, 0, 0.5}, true, 1000}, {{6.5, 0, 0.5}, {16.5, 0, 0.5}, false, 1001}}));
  const WorldPtr world = Must(LoadTiles(bytes, R"({"terrain": {"water": {"cost": 10}},
      "profiles": {"cart": {"terrain": {"jump": {"blocked": true}}}}})"));
  EXPECT_NEAR(Find(world, {Mid(0, 0), Mid(2, 0)}).cost, 11, 1e-4);
  EXPECT_EQ(Find(world, {Mid(0, 0), Mid(4, 0)}).outcome, Outcome::kUnreachable);
  EXPECT_THAT(Find(world, {Mid(4, 0), Mid(16, 0)}).links,
              ElementsAre(LinkUse{0, "1000"}, LinkUse{1, "1001"}));
  EXPECT_EQ(Find(world, {Mid(6, 0), Mid(4, 0)}).outcome, Outcome::kFound);
  EXPECT_EQ(Find(world, {Mid(16, 0), Mid(6, 0)}).outcome, Outcome::kUnreachable);
  EXPECT_EQ(Find(world, {.start = Mid(4, 0), .goal = Mid(6, 0), .profile = "cart"}).outcome,
            Outcome::kUnreachable);
  EXPECT_THAT(TilesError(bytes, R"({"radius": 1})"), HasSubstr("unknown key \"radius\""));
}

TEST(RecastDemo, MayHaveWideReferences) {
  const std::string bytes =
      SaveAsRecastDemo(DrawTiles({".#..", "...."}, 1, 2), /*wide_references=*/true);
  EXPECT_NEAR(Find(Must(LoadTiles(bytes)), {Mid(0, 0), Mid(2, 0)}).cost, 1 + std::sqrt(2), 1e-6);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(LoadTiles(bytes.substr(0, size)).ok()) << size;
}

TEST(RecastDemo, MayHaveMoreTilesAndPolygonsThan22BitsCanNumber) {
  // One tile of 65 x 65 polygons, and 1,024 of a row each: 13 bits and 11.
  std::vector<std::string> rows(65, std::string(65, '.'));
  rows[0].append(size_t{65} * 1024, '.');
  for (std::string& row : rows) row.resize(rows[0].size(), '#');
  const WorldPtr world = Must(LoadTiles(SaveAsRecastDemo(DrawTiles(rows, 1, 65))));
  EXPECT_NEAR(Find(world, {Mid(0, 0), Mid(66'000, 0)}).cost, 66'000, 0.01);
}

TEST(RecastDemo, AnswersInTheGamesOwnAxes) {
  const std::string bytes = SaveAsRecastDemo(DrawTiles({".#.", "..."}));
  const Path flipped = Find(Must(LoadTiles(bytes, R"({"axes": ["x", "-y", "-z"]})")),
                            {{0.5, -0.3, -0.5}, {2.5, 0, -0.5}});
  EXPECT_THAT(flipped.points, ElementsAre(Point{0.5, 0, -0.5}, Point{1, 0, -1}, Point{2, 0, -1},
                                          Point{2.5, 0, -0.5}));
  const WorldPtr turned = Must(LoadTiles(bytes, R"({"axes": ["Z", "+x", "y"]})"));
  EXPECT_EQ(Find(turned, {{0.5, 0.5, 0}, {0.5, 2.5, 0}}).points[2], (Point{1, 2, 0}));
  EXPECT_FALSE(Must(turned->View({})).y_up);
  for (const std::string axes : {R"(["x", "y"])", R"(["x", "-x", "z"])", R"(["x", "y", "up"])",
                                 R"(["x", "y", "z", "-x"])"}) {
    EXPECT_THAT(ErrorOf(LoadTiles(bytes, R"({"axes": )" + axes + "}").status()),
                HasSubstr("axes: must name each"));
  }
  EXPECT_THAT(ErrorOf(LoadTiles(bytes, R"({"areas": {"water": 9}})").status()),
              HasSubstr("another area"));
}

TEST(MeshFile, ABakeMakesAgainOnlyTheTilesThatChanged) {
  const auto bake = [](const LevelMaker& level, const std::string& settings,
                       const std::string& earlier, MapReport& report) {
    return Must(BakeMeshFile(
        MemorySource("a.obj", {{"a.obj", level.text()}}, R"({"tile_size": 32)" + settings + "}"),
        report, earlier));
  };
  const LevelMaker yard = LevelMaker().Floor(0, 0, 38, 38).Block(3, 3, 5, 5);
  MapReport report;
  const std::string first = bake(yard, "", "", report);
  const auto expect = [&](const LevelMaker& level, const std::string& settings, int tiles) {
    const std::string fresh = bake(level, settings, "", report);
    EXPECT_EQ(bake(level, settings, first, report), fresh);
    EXPECT_EQ(report.notes.back(), "tiles baked again: " + std::to_string(tiles) + " of 16");
  };
  expect(yard, "", 0);
  expect(LevelMaker(yard).Block(23, 23, 24, 24), "", 1);
  expect(yard,
         R"(, "doors": [{"id": "d", "min": {"x":14,"y":0,"z":14}, "max": {"x":15,"y":2,"z":15}}])",
         1);
  expect(yard, R"(, "radius": 0.5)", 16);
}

TEST(RecastDemo, RefusesWhatDetourCouldNotRead) {
  TileSet set = DrawTiles({"....", "...."}, 1, 2);
  const std::string bytes = SaveAsRecastDemo(set);

  EXPECT_THAT(TilesError("MSET" + bytes.substr(4)), HasSubstr("little-endian"));
  EXPECT_THAT(TilesError("TEST" + bytes.substr(4)), HasSubstr("tile cache"));
  EXPECT_THAT(TilesError(YardLevel()), HasSubstr("neither"));
  EXPECT_THAT(TilesError(SaveAsRecastDemo({{}, 1, 1})), HasSubstr("no walkable surface"));
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(LoadTiles(bytes.substr(0, size)).ok()) << size;
  }
  set.tiles[1] = set.tiles[0];
  EXPECT_THAT(TilesError(SaveAsRecastDemo(set)), HasSubstr("tile 1: another is in its place"));
  set.tiles[1][4] = 6;
  EXPECT_THAT(TilesError(SaveAsRecastDemo(set)), HasSubstr("tile version 6"));
}

TEST(RecastDemo, PutsStrayHeightsBackOnTheGround) {
  // A ridge, whose crest only the height samples know of.
  const std::string level =
      LevelMaker().Ramp(0, 0, 5, 10, 0, 1.5).Ramp(5, 0, 10, 10, 1.5, 0).text();
  MapReport report;
  const TileSet sound =
      Must(ReadMeshFile(Must(BakeMeshFile(MemorySource("a.obj", {{"a.obj", level}}), report))))
          .mesh.surfaces[0];
  EXPECT_THAT(Must(LoadTiles(SaveAsRecastDemo(sound)))->info().report.warnings, ElementsAre());
  dtMeshHeader h{};
  std::memcpy(&h, sound.tiles[0].data(), sizeof(h));
  ASSERT_GT(h.detailVertCount, 0);
  const size_t samples = sizeof(h) + sizeof(Vec) * h.vertCount + sizeof(dtPoly) * h.polyCount +
                         sizeof(dtLink) * h.maxLinkCount + sizeof(dtPolyDetail) * h.detailMeshCount;
  for (const float stray : {13107.0F, 40.0F, -900.0F}) {
    TileSet set = sound;
    for (int i = 0; i < h.detailVertCount; ++i) {
      std::memcpy(&set.tiles[0][samples + i * sizeof(Vec) + offsetof(Vec, y)], &stray,
                  sizeof(stray));
    }
    const WorldPtr world = Must(LoadTiles(SaveAsRecastDemo(set)));
    EXPECT_THAT(world->info().report.warnings, ElementsAre(HasSubstr("height samples")));
    EXPECT_NEAR(Find(world, {{1.5, 0.5, 5}, {8.5, 0.5, 5}}).cost, 7, 0.5) << stray;
  }
}

// Asks for everything, and expects answers that are numbers.
void ExerciseMesh(const WorldPtr& map) {
  const WorldPtr world = Must(map->Change({}, {{"a", Point{2, 0, 6}, Point{3, 1, 7}}}));
  Workspace& workspace = SharedWorkspace();
  const Point from{1.5, 0, 1.5};
  for (const Point& to : {Point{4.5, 0, 2.5}, Point{25, 2, 9}}) {
    Path path;
    ASSERT_EQ(world->FindPath({.start = from, .goal = to, .snap_radius = 9, .allow_partial = true},
                              workspace, path),
              absl::OkStatus());
    EXPECT_TRUE(std::isfinite(path.cost));
    EXPECT_TRUE(std::isfinite(Apart(Must(world->Raycast({from, to}, workspace)).last, {})));
    EXPECT_TRUE(std::isfinite(Apart(Must(world->Slide({from, to}, workspace)).end, {})));
    EXPECT_TRUE(std::isfinite(Apart(Must(world->NearestWalkable({to}, workspace)).point, {})));
    EXPECT_TRUE(std::isfinite(Apart(Must(world->RandomPoint({from, 4}, workspace)).point, {})));
  }
  Must(world->View({}));
}

TEST(MeshFile, DamagePastTheChecksumIsRefusedOrHarmless) {
  const std::string files[] = {
      BakedYard(), SaveAsRecastDemo(DrawTiles({"..1...", "..#...", "...#.."}, 1, 3,
                                              {{{0.5, 0, 0.5}, {4.5, 0, 2.5}, true, 7}}))};
  constexpr uint32_t kTelling[] = {0,          1,          0xffff,     0x8000,     0x7fffffff,
                                   0x80000000, 0xffffffff, 0x7f800000, 0x49000000, 0x3c23d70b};
  std::mt19937 random(8);
  int refused = 0;
  int loaded = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string bytes = files[round % 2];
    for (auto changes = random() % 3 + 1; changes > 0; --changes) {
      const uint32_t value =
          random() % 2 == 0 ? kTelling[random() % std::size(kTelling)] : random();
      std::memcpy(&bytes[random() % (bytes.size() - 3)], &value, size_t{1} << random() % 3);
    }
    SealMeshFile(bytes);
    const absl::StatusOr<WorldPtr> world = LoadTiles(bytes);
    ++(world.ok() ? loaded : refused);
    if (world.ok()) ExerciseMesh(*world);
  }
  EXPECT_GT(refused, 1000);
  EXPECT_GT(loaded, 1000);
}

}  // namespace
}  // namespace jerboa::navmesh
