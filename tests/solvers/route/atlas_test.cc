#include "solvers/world/route/atlas.h"

#include <gmock/gmock.h>

#include <thread>

#include "absl/strings/str_cat.h"
#include "solvers/load/load_world.h"
#include "solvers/world/grid/grid_world.h"
#include "tests/conformance/dijkstra.h"
#include "tests/files.h"
#include "tests/solvers/grid_queries/varied_maps.h"

namespace jerboa {
namespace {

// Some random grids and the warps between them, with a plain model of the whole.
class RandomWorld {
 public:
  static constexpr size_t kMostCells = 20 * 20;

  explicit RandomWorld(uint32_t seed) : random(seed), grids_(2 + Pick(random, 4)) {
    for (GridData& grid : grids_) {
      grid = RandomGrid(random, {4 + Pick(random, 17), 4 + Pick(random, 17)},
                        OneIn(random, 2) ? "." : ".abc");
      grid.profiles[0].diagonal_cost = PickFrom(random, std::array{1.0, 1.4, 2.5});
      if (OneIn(random, 3)) AddWalls(random, grid);
      if (OneIn(random, 2)) AddForcedLinks(random, grid);
      for (GridLink& link : grid.links) link.needs.assign(OneIn(random, 4), "key");
    }
    for (GridData& grid : grids_) {
      for (int more = Pick(random, 7); more > 0; --more) AddWarp(grid);
      maps_.push_back({absl::StrCat(maps_.size()), MakeGridWorld(grid)});
      if (OneIn(random, 2)) maps_.back().world->BuildIndex({}).IgnoreError();
    }
    atlas_.emplace(maps_);
  }

  // Draws a traveller and instances, and holds some routes to Dijkstra. Gives the warps taken.
  int Check(std::mt19937& dice, Workspace& workspace) const {
    Setting setting{.has = std::vector<std::string>(Pick(dice, 2), "key")};
    for (size_t map = 0; map < grids_.size(); ++map) DrawInstance(dice, map, setting);
    const size_t start = AnyPlace(dice, setting);
    const std::vector<double> costs =
        Dijkstra(2 * kMostCells * grids_.size(), {2 * start}, [&](size_t state, auto visit) {
          ForEachMove(setting, state,
                      [&](size_t to, double cost, const std::string&) { visit(to, cost); });
        });
    int warps = 0;
    for (int i = 0; i < 12; ++i) {
      const size_t goal = AnyPlace(dice, setting);
      const Route route = atlas_
                              ->FindRoute({.start = EndOf(setting, start),
                                           .goal = EndOf(setting, goal),
                                           .has = setting.has},
                                          setting.stand_ins, workspace)
                              .value();
      const double least =
          IsFree(setting, start) ? std::min(costs[2 * goal], costs[2 * goal + 1]) : kNoWay;
      EXPECT_EQ(route.outcome == Outcome::kFound, least != kNoWay);
      if (route.outcome != Outcome::kFound) continue;
      EXPECT_NEAR(route.cost, least, 1e-6 * (1 + least));
      EXPECT_NEAR(Rewalk(setting, route, start, goal), least, 1e-6 * (1 + least));
      for (const RouteLeg& leg : route.legs) warps += leg.exit && leg.exit->kind == "warp";
    }
    return warps;
  }

  const Atlas& atlas() const { return *atlas_; }
  std::mt19937 random;

 private:
  struct Setting {
    std::vector<std::string> has;
    std::vector<Reference> rules;
    std::vector<std::string> shut;  // A warp of each map, if any.
    std::vector<std::shared_ptr<const World>> instances;
    std::vector<Atlas::StandIn> stand_ins;
  };

  void AddWarp(GridData& grid) {
    const size_t target = Pick(random, grids_.size() + 1);  // The last is not there.
    if (&grid == grids_.data() + target) return;
    const Cell from{Pick(random, grid.width - 2), Pick(random, grid.height - 1)};
    const GridData& other = grids_[target % grids_.size()];
    const Warp& warp = grid.exits.warps.emplace_back(
        Warp{.id = absl::StrCat("warp", grid.exits.warps.size()),
             .from = {AsPoint(from)},
             .entrances = {1 + Pick(random, 3), 1 + Pick(random, 2)},
             .to_map = absl::StrCat(target),
             .to = {AsPoint({Pick(random, other.width), Pick(random, other.height)})},
             .cost = PickFrom(random, std::array{0.0, 0.0, 6.5}),
             .needs = std::vector<std::string>(OneIn(random, 5), "key")});
    if (OneIn(random, 4)) return;
    for (uint32_t i = 0; i < warp.entrance_count(); ++i)
      grid.forced.push_back(AsCell(warp.EntranceAt(i)));
  }

  void DrawInstance(std::mt19937& dice, size_t map, Setting& setting) const {
    Reference& rules = setting.rules.emplace_back(grids_[map], "", setting.has);
    std::string& shut = setting.shut.emplace_back();
    if (!OneIn(dice, 3)) return;
    std::vector<Patch> patches = {RandomPatch(dice, rules, "#.")};
    rules.Paint(patches[0]);
    if (!grids_[map].exits.warps.empty())
      patches.push_back(
          {.id = "shut", .feature = shut = PickFrom(dice, grids_[map].exits.warps).id});
    setting.instances.push_back(maps_[map].world->Change({}, patches).value());
    setting.stand_ins.push_back({maps_[map].name, setting.instances.back().get()});
  }

  static size_t PlaceOf(const Setting& setting, size_t map, Cell cell) {
    return map * kMostCells + setting.rules[map].IndexOf(cell);
  }
  static Cell CellOf(const Setting& setting, size_t place) {
    return setting.rules[place / kMostCells].CellOf(place % kMostCells);
  }
  static bool IsFree(const Setting& setting, size_t place) {
    return setting.rules[place / kMostCells].IsFree(CellOf(setting, place));
  }
  static size_t AnyPlace(std::mt19937& dice, const Setting& setting) {
    const size_t map = Pick(dice, setting.rules.size());
    return PlaceOf(setting, map, RandomCell(dice, setting.rules[map]));
  }
  static RouteEnd EndOf(const Setting& setting, size_t place) {
    const Point at = AsPoint(CellOf(setting, place));
    return {.x = at.x, .y = at.y, .map = absl::StrCat(place / kMostCells)};
  }

  // A state is twice a place, plus one for a mover that has stepped on to a forced entrance there.
  void ForEachMove(const Setting& setting, size_t state,
                   const std::function<void(size_t, double, const std::string&)>& visit) const {
    const size_t map = state / 2 / kMostCells;
    const Cell cell = CellOf(setting, state / 2);
    const Reference& rules = setting.rules[map];
    rules.ForEachMove(cell, [&](Cell to, double cost, const std::string& link) {
      if (state % 2 == 0 || !link.empty())
        visit(2 * PlaceOf(setting, map, to) + (link.empty() && rules.IsEntrance(to)), cost, link);
    });
    for (const Warp& warp : grids_[map].exits.warps) {
      const size_t target = std::stoi(warp.to_map);
      const Box box{AsCell(warp.from.at), AsCell(warp.EntranceAt(warp.entrance_count() - 1))};
      if (target < grids_.size() && box.Contains(cell) && warp.id != setting.shut[map] &&
          warp.needs.size() <= setting.has.size() &&
          setting.rules[target].IsFree(AsCell(warp.to.at)))
        visit(2 * PlaceOf(setting, target, AsCell(warp.to.at)), warp.cost, warp.id);
    }
  }

  // Step by step. kNoWay if one is not legal.
  double Rewalk(const Setting& setting, const Route& route, size_t start, size_t goal) const {
    size_t state = 2 * start;
    double sum = 0;
    const auto move = [&](size_t place, const std::string& id) {
      double cost = kNoWay;
      ForEachMove(setting, state, [&](size_t to, double price, const std::string& link) {
        if (to / 2 == place && link == id) std::tie(state, cost) = std::pair(to, price);
      });
      sum += cost;
    };
    for (const RouteLeg& leg : route.legs) {
      const size_t map = std::stoi(leg.map);
      if (leg.entry) move(PlaceOf(setting, map, AsCell(leg.points[0])), leg.entry->id);
      for (size_t i = 1; i < leg.points.size(); ++i) {
        for (const Cell cell : CellsAfter(AsCell(leg.points[i - 1]), AsCell(leg.points[i])))
          move(PlaceOf(setting, map, cell), "");
      }
    }
    return state / 2 == goal ? sum : kNoWay;
  }

  std::vector<GridData> grids_;
  std::vector<Atlas::Named> maps_;
  std::optional<Atlas> atlas_;
};

TEST(Atlas, RoutesCostWhatDijkstraFindsOverTheWholeWorld) {
  Workspace workspace;
  int warps = 0;
  for (uint32_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    RandomWorld world(seed);
    if (seed % 2 == 0) {
      ASSERT_EQ(world.atlas().Prepare(workspace), absl::OkStatus());
    }
    for (int i = 0; i < 4; ++i) warps += world.Check(world.random, workspace);
  }
  EXPECT_GT(warps, 500);
}

TEST(Atlas, ThreadsShareWhatItWorksOut) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    const RandomWorld world(seed);
    std::vector<std::jthread> threads;
    threads.reserve(3);
    for (uint32_t i = 0; i < 3; ++i) {
      threads.emplace_back([&, i] {
        std::mt19937 dice(i / 2);
        Workspace workspace;
        for (int round = 0; round < 3; ++round) world.Check(dice, workspace);
      });
    }
  }
}

TEST(Atlas, JoinsMapsOfEveryKind) {
  const auto load = [](const std::string& file, const std::string& link) {
    return ReadWorld(DiskSource("demo/" + file, R"({"links": [)" + link + "]}")).value();
  };
  const auto mesh =
      ReadWorld(
          MemorySource(
              "yard.obj", {{"yard.obj", "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n"}},
              R"({"links": [{"id": "road", "from": {"x": 15, "y": 0, "z": 5}, "to_map": "roads", "to": {"x": 0, "y": 0}, "cost": 2}]})"))
          .value();
  const auto graph =
      ReadWorld(
          MemorySource(
              "roads.graph.json",
              {{"roads.graph.json",
                R"({"nodes": [{"id": "a", "x": 0, "y": 0}, {"id": "b", "x": 30, "y": 0}], "edges": [{"from": "a", "to": "b"}]})"}},
              R"({"links": [{"id": "porch", "from": {"x": 30, "y": 0}, "to_map": "../hall", "to": {"place": "Reception"}}]})"))
          .value();
  const auto grid = GridFromRows({"...."}, R"({"cell_size": 2, "links": [
      {"id": "gate", "from": {"x": 3, "y": 0}, "to_map": "out/yard", "to": {"x": 5, "y": 0, "z": 5}, "cost": 1}]})")
                        .value();
  const auto hall = load("guildhall.geojson", "");
  const Atlas atlas({{"field", grid}, {"hall", hall}, {"out/roads", graph}, {"out/yard", mesh}});
  Workspace workspace;
  const Route route =
      atlas
          .FindRoute({{.x = 1, .y = 1, .map = "field"}, {.place = "Armoury", .map = "hall"}}, {},
                     workspace)
          .value();
  ASSERT_GE(route.legs.size(), 4);
  EXPECT_NEAR(route.cost,
              6 + 2 + 10 + 2 + 30 + hall->FindRoute({{"Reception"}, {"Armoury"}}, workspace)->cost,
              0.05);
  EXPECT_EQ(route.legs[1].map, "out/yard");
  EXPECT_EQ(route.legs[2].exit.value().id, "porch");
  EXPECT_EQ(route.legs[3].entry.value().kind, "warp");
  EXPECT_TRUE(absl::IsNotFound(
      atlas.FindRoute({{.map = "field"}, {.map = "moon"}}, {}, workspace).status()));
}

}  // namespace
}  // namespace jerboa
