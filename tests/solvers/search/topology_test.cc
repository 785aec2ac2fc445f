#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>
#include <tuple>

#include "maps/formats/moving_ai/moving_ai.h"
#include "maps/formats/navmesh/mesh_file.h"
#include "maps/grid/grid_map.h"
#include "solvers/search/best_first.h"
#include "solvers/search/graph/waypoint_topology.h"
#include "solvers/search/grid/cell_flood.h"
#include "solvers/search/grid/grid_regions.h"
#include "solvers/search/landmarks.h"
#include "solvers/surface/mesh/mesh_topology.h"
#include "tests/files.h"
#include "tests/maps/navmesh/tile_maker.h"
#include "tests/solvers/grid/scene.h"

// Every topology is held to the concept's rules, and every algorithm is run on every topology.

namespace jerboa {
namespace {

constexpr int kSeeds = 12;

// A topology's arcs, copied out; as a network, its nodes are numbered and its costs are whole.
struct Copy {
  using Cost = double;
  struct Arc {
    Place from, to;
    double cost;
    auto operator<=>(const Arc&) const = default;
  };

  template <Topology T>
  explicit Copy(const T& map) {
    std::map<Place, Place> number;
    map.ForEachNode([&](Place place) {
      number[place] = places.size();
      places.push_back(place);
    });
    for (const Place place : places) {
      map.ForEachArcFrom(place, [&](Place to, double cost, uint32_t) {
        out.push_back({number.at(place), number.at(to), cost});
      });
      map.ForEachArcInto(place, [&](Place from, double cost, uint32_t) {
        in.push_back({number.at(from), number.at(place), cost});
      });
    }
  }

  // By Bellman and Ford, which shares nothing with the searches.
  std::vector<double> CostsFrom(Place start) const {
    std::vector<double> costs(places.size(), kNoWay);
    costs[start] = 0;
    for (bool lowered = true; std::exchange(lowered, false);) {
      for (const auto& [from, to, cost] : out) {
        if (costs[from] + cost >= costs[to]) continue;
        costs[to] = costs[from] + cost;
        lowered = true;
      }
    }
    return costs;
  }

  Numbered extent() const { return {static_cast<uint32_t>(places.size())}; }
  void ForEachNode(auto visit) const {
    for (Place node = 0; node < places.size(); ++node) visit(node);
  }
  void ForEachArcFrom(Place node, auto visit) const {
    for (const Arc& arc : std::ranges::equal_range(out, node, {}, &Arc::from))
      visit(arc.to, std::floor(arc.cost), 0);
  }
  void ForEachArcInto(Place node, auto visit) const {
    for (const Arc& arc : std::ranges::equal_range(in, node, {}, &Arc::to))
      visit(arc.from, std::floor(arc.cost), 0);
  }
  static bool Joins(Place /*node*/, uint32_t /*via*/) { return true; }

  std::vector<Place> places;
  std::vector<Arc> out;
  std::vector<Arc> in;
};

testing::Matcher<double> About(double cost) {
  return testing::DoubleNear(cost, cost == kNoWay ? 0 : 1e-5 * cost);
}

template <Topology T>
void CheckRules(const T& map, Copy copy) {
  for (const Place place : copy.places) ASSERT_EQ(map.NodeAt(map.PositionOf(place)), place);
  const Place goal = copy.places.back();
  ASSERT_EQ(map.LowerBound(goal, goal), 0);
  for (const auto& [from, to, cost] : copy.out) {
    ASSERT_LE(map.LowerBound(copy.places[from], goal),
              (cost + map.LowerBound(copy.places[to], goal)) * (1 + 1e-5));
  }
  std::ranges::sort(copy.out);
  std::ranges::sort(copy.in);
  ASSERT_TRUE(copy.out == copy.in) << "the arcs in are not the arcs out";
}

// `exact` says whether regions tell all that can be reached, and no more.
template <class Marks, Topology T>
void CheckAlgorithms(const T& map, double width, bool exact) {
  const Copy copy(map);
  ASSERT_GT(copy.out.size(), 20);
  CheckRules(map, copy);
  const Regions regions(map);
  const auto region_of = [&](Place place) { return regions.Of(map.extent().NumberOf(place)); };
  const std::vector<uint32_t> islands = regions.crossings().Islands(regions.count());
  const auto island_of = [&](Place node) { return islands[region_of(copy.places[node])]; };
  Surveyor<NodeMarks<double>, decltype(island_of)> surveyor(copy.places.size(), islands.size(),
                                                            island_of, [] { return false; });
  copy.ForEachNode([&](Place node) { surveyor.sites[island_of(node)] = {node, 0}; });
  Landmarks<false> landmarks(copy.places.size(), 1);
  for (size_t lane = 0; lane < landmarks.lanes(); ++lane)
    ASSERT_TRUE(surveyor.Measure(copy, width, lane, landmarks));

  Workspace workspace;
  FloodSpace<Marks> space;
  Reachable reachable;
  double bounds = 0;
  for (Place start = 0; start < copy.places.size(); start += 1 + copy.places.size() / 6) {
    const std::vector<double> costs = copy.CostsFrom(start);
    Flood flood(map, space, width);
    flood.AddStart(copy.places[start]);
    ASSERT_TRUE(flood.Spread([] { return false; }));
    reachable.Reset(regions.crossings(), region_of(copy.places[start]));
    for (Place node = 0; node < costs.size(); ++node) {
      const Place goal = copy.places[node];
      ASSERT_THAT(space.marks.CostAt(goal).value_or(kNoWay), About(costs[node]));
      if (exact || costs[node] != kNoWay) {
        ASSERT_EQ(reachable.Contains(region_of(goal)), costs[node] != kNoWay);
      }
      if (costs[node] != kNoWay) {
        Landmarks<false>::Goals heights;
        landmarks.AddGoal(node, 0, heights);
        ASSERT_LE(landmarks.Bound(start, heights), costs[node]);
        bounds += landmarks.Bound(start, heights);
      }
      if (node % 9 != 0) continue;
      auto rule = RuleOver(
          map, [&](Place place) { return place == goal; },
          [&](Place place) { return map.LowerBound(place, goal); });
      BestFirst search(rule, workspace);
      search.AddStart(copy.places[start]);
      const SearchResult result = search.Run();
      ASSERT_THAT(result.end == SearchEnd::kGoal ? search.nodes()[result.goal].g : kNoWay,
                  About(costs[node]));
    }
  }
  EXPECT_GT(bounds, 0);
}

TEST(Topologies, Grid) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    GridData data =
        GridDataFromRows(RandomRows(random, 40, 12, ".m"), R"({"terrain": {"m": {"cost": 3}}})")
            .value();
    const auto any_cell = [&] { return Cell{Pick(random, 40), Pick(random, 12)}; };
    for (int i = 0; i < seed % 2 * 8; ++i)
      data.links.push_back({"link", any_cell(), any_cell(), 1.0 * (i % 3), i % 4 == 0});
    for (size_t i = 0; seed % 3 == 0 && i < data.symbols.size(); ++i)
      data.walls.push_back(random() & Pick(random, 256) & 0x55);
    const GridMap map(std::move(data));
    const GridTopology<> cells(map.layer(0), {1024});
    CheckAlgorithms<CellMarks>(cells, 1024, true);

    // The quicker labelling by runs gives the same regions, under other numbers.
    const Regions plain(cells);
    const GridRegions quick(map.layer(0), nullptr);
    std::set<std::pair<uint32_t, uint32_t>> pairs;
    cells.ForEachNode([&](Place place) {
      pairs.emplace(plain.Of(cells.extent().NumberOf(place)), quick.Of(CellOf(place)));
    });
    EXPECT_EQ(pairs.size(), plain.count());
    EXPECT_EQ(quick.count(), plain.count());
  }
}

TEST(Topologies, Waypoints) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<GraphNode> nodes;
    std::vector<PointTree::Entry> entries;
    std::vector<GraphEdge> edges;
    for (uint32_t i = 0; i < 80; ++i) {
      nodes.push_back({{1.0 * i, 1.0 * Pick(random, 50)}});
      entries.push_back({nodes.back().position, i});
      for (int more = 0; more < 2; ++more)
        edges.push_back({i, static_cast<uint32_t>(Pick(random, 80)),
                         1.0 * (seed % 2 * 60 + Pick(random, 400))});
    }
    const Waypoints map{Graph(nodes, edges), PointTree(entries)};
    const std::vector<uint32_t> shut = {Waypoints::FeatureOf(5), Waypoints::FeatureOf(17)};
    std::vector<PointTree::Hit> hits;
    CheckAlgorithms<NodeMarks<double>>(WaypointTopology(map, shut, hits), 30, false);
  }
}

TEST(Topologies, Mesh) {
  using namespace navmesh;
  for (int seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto any_middle = [&] {
      return Vec{10.0F * Pick(random, 14) + 5, 0, 10.0F * Pick(random, 10) + 5};
    };
    std::vector<TileLink> links(6);
    for (unsigned i = 0; i < 6; ++i) links[i] = {any_middle(), any_middle(), i % 3 == 0, i};
    Rows rows = RandomRows(random, 14, 10, ".1");
    const std::string file = SaveAsRecastDemo(DrawTiles(rows, 10, 8, links));
    const MapSource source =
        MemorySource("a.navmesh", {{"a.navmesh", file}}, R"({"terrain": {"water": {"cost": 3}}})");
    NavMesh mesh;
    ASSERT_EQ(Assemble(ReadNavMesh(source).value(), mesh), absl::OkStatus());
    ShutSet shut;
    shut.Add(3);
    const CutSurface uncut(mesh.surfaces[0]);
    CheckAlgorithms<NodeMarks<float>>(MeshTopology(mesh, mesh.movers[0], shut, uncut), 10, true);
  }
}

}  // namespace
}  // namespace jerboa
