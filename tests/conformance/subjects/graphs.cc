#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "solvers/load/load_world.h"
#include "tests/conformance/dice.h"
#include "tests/conformance/models/graph_model.h"
#include "tests/conformance/subject.h"
#include "tests/files.h"

namespace jerboa::conformance {
namespace {

// Nodes near the points of a lattice, most of them joined to their neighbours, in a few regions.
// `odd` adds edges that are one-way, parallel, far, free, or dearer or cheaper than their length.
GraphSketch RandomGraph(std::mt19937& random, bool odd) {
  const size_t across = 2 + Pick(random, 11);
  const size_t count = across * (2 + Pick(random, 11));
  const auto jitter = [&] { return Pick(random, 1 << 10) / 2048.0; };
  GraphSketch graph;
  for (size_t i = 0; i < count; ++i) {
    const size_t row = i / across;
    graph.nodes.push_back({static_cast<double>(i % across) + jitter(),
                           static_cast<double>(row) + jitter(), jitter()});
  }
  const auto join = [&](Place from, Place to) {
    if (from == to || to >= count) return;
    GraphSketch::Edge edge{from, to};
    if (OneIn(random, 2)) std::swap(edge.from, edge.to);
    if (OneIn(random, 5)) edge.id = absl::StrCat("e", graph.edges.size());
    if (odd && OneIn(random, 3)) edge.cost = PickFrom(random, std::array{0.0, 0.25, 2.0, 9.5});
    edge.one_way = odd && OneIn(random, 3);
    graph.edges.push_back(edge);
  };
  const size_t gaps = 3 + Pick(random, 4);
  for (Place node = 0; node < count; ++node) {
    if ((node + 1) % across != 0 && !OneIn(random, gaps)) join(node, node + 1);
    if (!OneIn(random, gaps)) join(node, node + across);
    if (odd && OneIn(random, 8)) join(node, node + 1);
    if (odd && OneIn(random, 25)) join(node, Pick(random, count));
  }
  return graph;
}

std::set<std::string> SomeFeatures(std::mt19937& random, const GraphSketch& graph) {
  std::set<std::string> features;
  for (Place node = 0; node < graph.nodes.size(); ++node) {
    if (OneIn(random, 5)) features.insert(std::to_string(node));
  }
  for (const GraphSketch::Edge& edge : graph.edges) {
    if (!edge.id.empty() && OneIn(random, 3)) features.insert(edge.id);
  }
  return features;
}

Subject Graphs(std::string name, bool odd) {
  const auto draw = [odd](std::mt19937& random, const Examine& examine) {
    const GraphSketch graph = RandomGraph(random, odd);
    const std::string json = graph.Json();
    const auto world = ReadWorld(MemorySource("g.graph.json", {{"g.graph.json", json}})).value();
    const bool indexed = !OneIn(random, 3);
    if (indexed) {
      ASSERT_EQ(world->BuildIndex({}), absl::OkStatus());
    }
    examine({*world, GraphModel(graph, {}, indexed), json});
    const std::set<std::string> shut = SomeFeatures(random, graph);
    examine({*Shutting(*world, shut), GraphModel(graph, shut, indexed),
             absl::StrCat(json, "\nshut: ", absl::StrJoin(shut, " "))});
  };
  return {std::move(name),
          {"FindPath", "FindRoute", "CheckPath", "NearestWalkable", "RandomPoint", "Reach", "Flee",
           "Surround", "GetCosts"},
          40,
          draw};
}

const Enrolment kGraphs({Graphs("RoadGraphs", false), Graphs("GraphsWithOddEdges", true)});

}  // namespace
}  // namespace jerboa::conformance
