// Drawn queries and the workloads, on each kind of map.

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <map>

#include "absl/strings/str_cat.h"
#include "loadtest/bench/generated.h"
#include "loadtest/bench/report.h"
#include "loadtest/bench/workloads.h"
#include "loadtest/navmesh/level_maker.h"
#include "maps/formats/table.h"
#include "solvers/load/load_world.h"
#include "tests/files.h"

namespace jerboa {
namespace {

using ::testing::HasSubstr;

// One place in three states: as it is, without the wall down its middle, and cut in two by it.
struct Place {
  std::string extension;
  std::string real;
  std::string open;
  std::string cut;
};

Place GridPlace() {
  const auto with = [](int walled_rows) {
    std::string text = "width 13\nheight 8\nmap\n";
    for (int y = 0; y < 8; ++y) text += y < walled_rows ? "......@......\n" : ".............\n";
    return text;
  };
  return {".map", with(6), with(0), with(8)};
}

Place MeshPlace() {
  using navmesh::LevelMaker;
  const auto with = [](double z) {
    return LevelMaker().Floor(0, 0, 14, 10).Block(6.5, 0, 7.5, z).text();
  };
  return {".obj", with(6), LevelMaker().Floor(0, 0, 14, 10).text(), with(10)};
}

Place GraphPlace() {
  const auto with = [](const char* edges) {
    return absl::StrCat(R"({"nodes": [{"id": 1, "x": 0, "y": 0}, {"id": 2, "x": 0, "y": 400},
                                      {"id": 3, "x": 300, "y": 400}, {"id": 4, "x": 300, "y": 0}],
        "edges": [{"from": 1, "to": 2, "cost": 4}, {"from": 3, "to": 4, "cost": 4})",
                        edges, "]}");
  };
  return {".graph.json", with(R"(, {"from": 2, "to": 3, "cost": 3})"),
          with(R"(, {"from": 1, "to": 4, "cost": 3})"), with("")};
}

Place VenuePlace() {
  const auto with = [](double from, double to) {
    return absl::StrCat(R"({"type": "FeatureCollection", "units": "metres", "features": [
        {"type": "Feature", "properties": {"kind": "floor", "id": "0", "floor": 0}, "geometry":
         {"type": "Polygon", "coordinates": [[[0, 0], [12, 0], [12, 8], [0, 8], [0, 0]]]}},
        {"type": "Feature", "properties": {"kind": "wall", "id": "w", "floor": 0}, "geometry":
         {"type": "LineString", "coordinates": [[6, )",
                        from, "], [6, ", to, "]]}}]}");
  };
  return {".geojson", with(0, 6), with(0, 0.1), with(0, 8)};
}

class DrawnBench : public ::testing::Test {
 protected:
  DrawnBench() { options_.selection.random = 40; }

  void Use(const std::string& name, const std::string& content) {
    options_.maps = folder_.path() / name;
    WriteWhole(options_.maps, content);
  }

  absl::StatusOr<Workload> Make(const std::string& workload) {
    subject_ = Subject::Open(ListMaps(options_).value().at(0), options_).value();
    return MakeWorkload(workload, *subject_);
  }

  std::vector<std::string> Names() {
    std::vector<std::string> names;
    const Workload paths = Make("paths").value();
    names.reserve(paths.trips.size());
    for (const Trip& trip : paths.trips) names.push_back(trip.name);
    return names;
  }

  // How a solver fares that takes the map for `content`.
  BenchRow Believing(const std::string& content, const Workload& workload) {
    const SharedWorld world = LoadWorld(options_.maps, {.content = content}).value().world;
    return TimePass(*world, workload, {}, [](double) { return true; }).value();
  }

  TempFolder folder_;
  BenchOptions options_;
  std::unique_ptr<Subject> subject_;
};

class EachKind : public DrawnBench, public ::testing::WithParamInterface<MapKind> {
 protected:
  EachKind() { Use("place" + place_.extension, place_.real); }

  const Place place_ = std::array{GridPlace, MeshPlace, GraphPlace, VenuePlace}.at(
      static_cast<int>(GetParam()) - 1)();
};

INSTANTIATE_TEST_SUITE_P(Bench, EachKind,
                         ::testing::Values(MapKind::kGrid, MapKind::kNavMesh, MapKind::kGraph,
                                           MapKind::kVenue),
                         [](const auto& kind) { return NameOf(kind.param); });

TEST_P(EachKind, TheSeedDecidesTheQueries) {
  const std::vector<std::string> first = Names();
  EXPECT_EQ(first.size(), 40);
  EXPECT_EQ(Names(), first);
  options_.selection.seed = 2;
  EXPECT_NE(Names(), first);
}

TEST_P(EachKind, EveryLengthIsWithinTheBounds) {
  options_.selection.min_length = 3.5;
  options_.selection.max_length = 4.5;
  const Workload paths = Make("paths").value();
  EXPECT_EQ(paths.trips.size(), 40);
  Player player{subject_->world()};
  for (const Trip& trip : paths.trips) {
    Sample sample;
    ASSERT_TRUE(paths.ask(trip, player, sample).ok());
    EXPECT_NEAR(sample.length, 4, 0.5) << trip.name;
  }
}

TEST_P(EachKind, SaysSoIfThereIsNoSuchQuery) {
  options_.selection.min_length = 1000;
  EXPECT_THAT(RunBench(options_).status().ToString(),
              HasSubstr("place: found no query with a length from 1000"));
}

TEST_P(EachKind, CatchesAPathThroughAWallAndAPathThatIsMissed) {
  const Workload paths = Make("paths").value();
  EXPECT_EQ(Believing(place_.real, paths).first_wrong, "");
  EXPECT_THAT(Believing(place_.open, paths).first_wrong,
              ::testing::ContainsRegex("wall|corner|cannot be walked"));
  EXPECT_THAT(Believing(place_.cut, paths).first_wrong, HasSubstr("no path"));
}

TEST_P(EachKind, RunsOnSeveralThreads) {
  options_.threads = 3;
  const std::vector<BenchRow> rows = RunBench(options_).value();
  EXPECT_TRUE(BenchVerdict(rows).ok()) << BenchVerdict(rows);
  EXPECT_EQ(rows.at(1).solved, 120);
  const bool mesh = GetParam() == MapKind::kNavMesh;
  EXPECT_EQ(rows[0].bake_ms.has_value(), mesh);
  EXPECT_EQ(rows[0].speedup_over_best_peer.has_value(), mesh);
}

TEST_F(DrawnBench, CatchesAWayToAnUnreachableGoal) {
  for (const Place& place : {GridPlace(), MeshPlace(), GraphPlace()}) {
    Use("place" + place.extension, place.cut);
    const Workload sealed = Make("unreachable").value();
    const BenchRow right = Believing(place.cut, sealed);
    EXPECT_EQ(right.queries - right.solved - right.wrong, 40) << place.extension;
    EXPECT_GT(Believing(place.real, sealed).wrong, 0) << place.extension;
  }
}

TEST_F(DrawnBench, CatchesALegalPathThatIsNotTheCheapest) {
  const Place grid = GridPlace();
  Use("place.map", grid.open);
  EXPECT_THAT(Believing(grid.real, Make("fields").value()).first_wrong, HasSubstr("expected"));
  Use("place.graph.json", GraphPlace().real);
  std::string dearer = GraphPlace().real;
  dearer.replace(dearer.find(R"("cost": 3)"), 9, R"("cost": 5)");
  EXPECT_THAT(Believing(dearer, Make("paths").value()).first_wrong, HasSubstr("; expected"));
}

TEST_F(DrawnBench, EachWorkloadOfGridsPassesAndCanFail) {
  const Place grid = GridPlace();
  Use("place.map", grid.real);
  std::string solid = grid.real;
  std::ranges::replace(solid, '.', '@');
  for (const char* name :
       {"doors", "instances", "toggles", "toggles-and-queries", "fields", "field-windows",
        "walk-rays", "sight-rays", "avoid", "reach", "flee", "surround", "costs", "near-costs"}) {
    const Workload workload = Make(name).value();
    const BenchRow right = Believing(grid.real, workload);
    EXPECT_GT(right.solved, 0) << name;
    EXPECT_EQ(right.first_wrong, "") << name;
    EXPECT_EQ(right.instance_bytes.value_or(0) > 0, name == std::string("instances")) << name;
    EXPECT_GT(Believing(solid, workload).wrong, 0) << name;
  }
}

TEST_F(DrawnBench, CatchesASolverThatIgnoresDoorsOrSeesThroughWalls) {
  const Place grid = GridPlace();
  Use("place.map", grid.real);
  Workload doors = Make("doors").value();
  doors.patches.clear();
  EXPECT_GT(Believing(grid.real, doors).wrong, 0);
  for (const char* name : {"walk-rays", "sight-rays"}) {
    Workload rays = Make(name).value();
    rays.trips = {{.query = {.start = {0, 0}, .goal = {12, 1}}, .from = {0, 0}, .to = {12, 1}}};
    EXPECT_THAT(Believing(grid.open, rays).first_wrong, HasSubstr("is blocked at 6,"));
  }
}

TEST_F(DrawnBench, FindsNothingWrongAmongWarpsFloorsAndHexagons) {
  std::filesystem::copy("demo/world", folder_.path());
  for (const std::string orientation : {"hexagonal", "staggered"}) {
    Use(orientation + ".tmx", absl::StrCat(R"(<map orientation=")", orientation, R"(" width="7"
        height="6" tilewidth="16" tileheight="16" hexsidelength="8" staggeraxis="y"
        staggerindex="odd"><tileset firstgid="1" name="t" tilecount="2"/>
        <layer name="collision" width="7" height="6"><data encoding="csv">
        0,0,0,0,0,0,0, 0,0,2,0,0,0,0, 0,0,2,0,0,2,0, 0,0,2,0,0,0,0, 0,0,0,0,2,0,0, 0,0,0,0,0,0,0
        </data></layer></map>)"));
  }
  options_.maps = folder_.path();
  options_.selection.random = 500;
  options_.workloads = {"paths", "doors", "range"};
  std::map<std::string, int64_t> solved;
  const std::vector<BenchRow> rows = RunBench(options_).value();
  for (const BenchRow& row : rows) {
    EXPECT_EQ(row.first_wrong, "") << row.map << " " << row.workload;
    if (row.workload == "paths") solved[row.map] = row.solved;
    if (row.map == "tower" && row.workload == "doors") {
      EXPECT_THAT(row.error, HasSubstr("plain grids"));
    }
  }
  for (const char* map : {"town", "tower", "hexagonal", "staggered"}) EXPECT_EQ(solved[map], 500);
}

TEST_F(DrawnBench, AMapThatLacksAWorkloadIsToldInItsRow) {
  options_.maps = "demo";
  options_.workloads = {"accessible", "places", "one-floor"};
  options_.selection.random = 10;
  std::vector<BenchRow> rows = RunBench(options_).value();
  EXPECT_TRUE(BenchVerdict(rows).ok()) << BenchVerdict(rows);
  EXPECT_EQ(rows.at(0).error, "a navmesh has no workload accessible");
  std::erase_if(rows, [](const BenchRow& row) { return row.map != "guildhall"; });
  ASSERT_EQ(rows.size(), 3);
  for (const BenchRow& row : rows) EXPECT_EQ(row.solved, 10) << row.workload;
  EXPECT_FALSE(rows[0].suboptimality.has_value());
  EXPECT_GT(rows[2].suboptimality.value_or(0), 1);
}

TEST_F(DrawnBench, AVariantChangesCostsOrSize) {
  options_.maps = "open:16";
  options_.selection.max_length = 60;
  options_.variants = VariantNames();
  options_.solvers = {Solver::kDijkstra};
  const std::vector<BenchRow> rows = RunBench(options_).value();
  EXPECT_EQ(rows.at(1).map, "open:16+diagonal-1");
  for (const BenchRow& row : rows) {
    EXPECT_EQ(row.solved, 40) << row.variant;
    EXPECT_EQ(row.first_wrong, "") << row.variant;
  }

  const GridData grid = GridDataFromRows({"....@", "....."}, "").value();
  const GridData tiled = VariantOf(grid, "tiled").value();
  EXPECT_FALSE(Referee(tiled).CostAt({19, 6}).has_value());
  EXPECT_EQ(Referee(tiled).CostAt({19, 7}), 1);
  const GridData noise = VariantOf(grid, "noise").value();
  EXPECT_FALSE(Referee(noise).CostAt({4, 0}).has_value());
  EXPECT_GT(Referee(noise).Shortest({0, 0}, {3, 0}).value(), 3);
}

TEST(Variants, CombineInOrder) {
  const GridData open = GridDataFromRows({100, std::string(100, '.')}, "").value();
  const GridData grid = VariantOf(open, "diagonal-1+diagonal-2.5+corners-always+links+mud").value();
  EXPECT_EQ(grid.profiles[0].diagonal_cost, 2.5);
  EXPECT_EQ(grid.profiles[0].corners, CornerRule::kAlways);
  EXPECT_EQ(grid.links.size(), 100);
  EXPECT_EQ(std::ranges::count(grid.links, false, &GridLink::two_way), 34);
  EXPECT_EQ(std::ranges::count(grid.links, 0, &GridLink::cost), 25);
  const Referee referee(grid);
  EXPECT_EQ(std::ranges::count(referee.FreeCells(), 3, [&](Cell c) { return referee.CostAt(c); }),
            100);
  EXPECT_NE(VariantOf(open, "mud", 1).value().symbols, VariantOf(open, "mud", 2).value().symbols);
  for (const char* bad : {"", "mud+", "links+lava"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(CheckVariantName(bad))) << bad;
  }
}

// Sixteen rooms, each with a doorway to the east and one to the south.
std::string Rooms() {
  std::string text = "width 80\nheight 80\nmap\n";
  Box{{0, 0}, {79, 79}}.ForEach([&](Cell cell) {
    const bool wall = cell.x % 20 == 19 ? cell.y % 20 > 5 : cell.y % 20 == 19 && cell.x % 20 > 5;
    text.append(wall ? "@" : ".").append(cell.x == 79 ? "\n" : "");
  });
  return text;
}

TEST_F(DrawnBench, CatchesASolverThatMissesGapsRangesGoalsOrAnIgnoredPatch) {
  Use("rooms.map", Rooms());
  const auto expect_caught = [&](const char* name, const auto& spoil) {
    Workload workload = Make(name).value();
    EXPECT_EQ(Believing(Rooms(), workload).first_wrong, "") << name;
    spoil(workload);
    EXPECT_THAT(Believing(Rooms(), workload).first_wrong, HasSubstr("; expected")) << name;
  };
  expect_caught("doors-and-gaps", [](Workload& workload) {
    EXPECT_EQ(std::erase_if(workload.patches, [](auto& patch) { return patch.terrain == "."; }),
              10);
    EXPECT_EQ(workload.patches.size(), 10);
  });
  expect_caught("range", [](Workload& workload) {
    for (Trip& trip : workload.trips) trip.query.range.value().max = 29;
  });
  expect_caught("goals", [](Workload& workload) {
    for (Trip& trip : workload.trips) trip.query.other_goals.pop_back();
  });
  expect_caught("ignore-patch", [](Workload& workload) { workload.ask = workload.plain->ask; });

  Workload range = Make("range").value();
  for (Trip& trip : range.trips) trip.query.range.value().max = 31;
  EXPECT_THAT(Believing(Rooms(), range).first_wrong, HasSubstr("does not end"));
}

TEST_F(DrawnBench, EachCaseIsTimedAgainstThePlainMapAndHasAMeanOfItsOwn) {
  Use("a.map", Rooms());
  Use("b.map", Rooms());
  options_.maps = folder_.path();
  options_.selection.random = 10;
  options_.variants = {"four-moves", "diagonal-1.4+links"};
  options_.workloads = {"paths", "doors-and-gaps"};
  options_.solvers = {Solver::kAuto, Solver::kAStar};
  options_.vs_plain = true;
  const std::vector<BenchRow> rows = RunBench(options_).value();
  EXPECT_TRUE(BenchVerdict(rows).ok()) << BenchVerdict(rows);
  ASSERT_EQ(rows.size(), 3 * 8);
  const BenchRow& mean = rows.at(16);
  EXPECT_EQ(mean.variant, "four-moves");
  EXPECT_EQ(mean.maps, 2);
  EXPECT_NEAR(mean.times_plain.value(),
              std::sqrt(rows[0].times_plain.value() * rows[8].times_plain.value()), 1e-6);
  EXPECT_EQ(mean.speedup_over_best_search, mean.speedup_over_astar);
  EXPECT_THAT(BenchTable(rows), HasSubstr("diagonal-1.4+links, doors-and-gaps: auto"));

  const auto target = [&](double factor) {
    return CheckTarget(rows, absl::StrCat("mean:four-moves:paths:auto:times_plain<",
                                          factor * mean.times_plain.value()));
  };
  EXPECT_TRUE(target(1.001).ok());
  EXPECT_THAT(target(0.999).ToString(), HasSubstr("the mean of 2 maps+four-moves missed"));
  EXPECT_TRUE(absl::IsNotFound(CheckTarget(rows, "mean:mud:times_plain<3")));
}

TEST_F(DrawnBench, IgnoringAPatchIsTimedAgainstHeedingIt) {
  Use("rooms.map", Rooms());
  options_.workloads = {"paths", "ignore-patch"};
  const std::vector<BenchRow> rows = RunBench(options_).value();
  ASSERT_EQ(rows.size(), 2);
  EXPECT_FALSE(rows[0].times_plain.has_value());
  EXPECT_EQ(rows[1].solved, 40);
  EXPECT_NEAR(rows[1].mean_length, 23, 5);
  EXPECT_TRUE(CheckTarget(rows, "mean:times_plain>0").ok());
}

}  // namespace
}  // namespace jerboa
