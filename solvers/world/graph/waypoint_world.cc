#include <random>

#include "absl/strings/str_cat.h"
#include "base/checkpoint.h"
#include "base/serial.h"
#include "base/status_macros.h"
#include "solvers/queries/flee.h"
#include "solvers/queries/own_ends.h"
#include "solvers/queries/reach.h"
#include "solvers/queries/surround.h"
#include "solvers/world/graph/feature_world.h"
#include "solvers/world/graph/waypoint_board.h"
#include "solvers/world/make_world.h"
#include "solvers/world/planner.h"

namespace jerboa {
namespace {

struct WaypointMap : Waypoints {
  explicit WaypointMap(Waypoints waypoints)
      : Waypoints(std::move(waypoints)),
        landmarks(graph),
        info{.kind = MapKind::kGraph,
             .report = Describe(),
             .exits = std::make_shared<MapExits>(MapExits{std::move(warps)})} {}

  MapReport Describe() const {
    constexpr uint32_t kMostListed = 20;
    const Regions& regions = landmarks.regions;
    MapReport report{{absl::StrCat("waypoint graph: ", graph.size(), " nodes, ",
                                   graph.edges().size(), " directed edges")}};
    if (regions.count() == 1) return report;
    std::string text = absl::StrCat(regions.count(), " separate pieces, beginning at the nodes");
    uint32_t listed = 0;
    for (Place node = 0; node < graph.size() && listed < kMostListed; ++node) {
      if (regions.Of(node) <= listed) continue;
      absl::StrAppend(&text, listed++ > 0 ? ", \"" : " \"", ids[FeatureOf(node)], "\"");
    }
    report.warnings.push_back(listed < regions.count() ? text + " and others" : text);
    return report;
  }

  std::span<const uint32_t> FeaturesNamed(const std::string& id) const {
    const auto found = features.find(id);
    return found != features.end() ? std::span(&found->second, 1) : std::span<const uint32_t>();
  }
  static std::string NoSuchFeature(const std::string& id) {
    return absl::StrCat("no node or edge has the id \"", id.substr(0, 100), "\"");
  }
  size_t Bytes() const { return Waypoints::Bytes() + landmarks.Bytes(); }
  const Graph& network() const { return graph; }

  GraphLandmarks landmarks;
  mutable Published<Hierarchy> index;
  WorldInfo info;
  const uint64_t serial = NextSerial();
};

double OrAnywhere(double radius) { return radius > 0 ? radius : PointTree::kAnywhere; }

class WaypointWorld final : public FeatureWorld<WaypointWorld, WaypointMap> {
 public:
  using FeatureWorld::FeatureWorld;

  absl::StatusOr<MapView> View(const ViewQuery& query) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    const Graph& graph = map().graph;
    const GraphNetwork network{graph, {.shut = shut(), .nodes_are_features = true}};
    MapView view{.floors = {{}}, .y_up = map().y_up};
    std::vector<Figure>& figures = view.floors[0].figures;
    for (const GraphEdge& edge : graph.edges()) {
      const auto is_twin = [&](const GraphEdge& back) {
        return back.to == edge.from && back.feature == edge.feature;
      };
      const bool two_way = std::ranges::any_of(graph.EdgesFrom(edge.to), is_twin);
      if (edge.from > edge.to && two_way) continue;
      figures.push_back({.kind = edge.feature != kNoFeature ? "link" : "edge",
                         .id = map().ids[edge.feature],
                         .points = {network.PositionOf(edge.from), network.PositionOf(edge.to)},
                         .shut = !network.IsOpen(edge.from) || !network.barriers.Allow(edge),
                         .region = query.regions ? map().landmarks.regions.Of(edge.from) : 0,
                         .one_way = !two_way});
    }
    for (uint32_t node = 0; node < graph.size(); ++node) {
      const NodeKind kind = graph.node(node).kind;
      figures.push_back({.kind = kind >= NodeKind::kDoor ? NameOf(kind) : "node",
                         .id = map().ids[Waypoints::FeatureOf(node)],
                         .name = map().names[node],
                         .points = {network.PositionOf(node)},
                         .shut = !network.IsOpen(node),
                         .region = query.regions ? map().landmarks.regions.Of(node) : 0});
    }
    return view;
  }

 private:
  using World::Answer;

  WaypointTopology TopologyIn(Workspace& workspace) const {
    return {map(), shut(), workspace.Get<WaypointScratch>().hits};
  }

  // With the query's areas and crowd.
  template <class Query>
  WaypointTopology TopologyFor(const Query& query, Workspace& workspace) const {
    WaypointTopology topology = TopologyIn(workspace);
    if (!IsHindered(query)) return topology;
    const auto for_each_in = [&](const AvoidedArea& area, auto visit) {
      const Point min = area.center ? *area.center : *area.min;
      const BoundsOf<Point> box{min, area.max.value_or(min)};
      const Point middle = box.min * 0.5 + box.max * 0.5;
      map().tree.Nearest(middle, map().tree.size(),
                         area.center ? area.radius : Distance(middle, min) * (1 + 1e-9),
                         topology.hits);
      for (const PointTree::Hit& hit : topology.hits) {
        if (area.center || box.Contains(hit.entry->at)) visit(hit.entry->id);
      }
    };
    const auto for_each_under = [&](const Point& body, auto visit) {
      map().tree.Nearest(body, topology.IsOnMap(body) ? 1 : 0, PointTree::kAnywhere, topology.hits);
      if (!topology.hits.empty()) visit(topology.hits[0].entry->id);
    };
    PlaceTolls& tolls = workspace.Get<PlaceTolls>();
    tolls.Reset(query.avoid, query.crowd, map().serial, for_each_in, for_each_under);
    for (const PointList ends : OwnEndsOf(query)) {
      for (size_t i = 0; i < ends.size() && query.crowd != nullptr; ++i) {
        if (i % 256 == 255) Checkpoint();
        for_each_under(ends[i],
                       [&](Place node) { tolls.Exempt(node, [](const Point&) { return true; }); });
      }
    }
    topology.barriers.tolls = &tolls;
    return topology;
  }

  template <class Query, class Result>
  absl::Status OnBoard(const Query& query, Workspace& workspace, Result& result) const {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    WaypointBoard board(map(), TopologyFor(query, workspace), map().landmarks, index(), workspace);
    return AnswerOn(board, query, workspace, result);
  }

  absl::Status Answer(const ReachQuery& query, Workspace& workspace,
                      ReachResult& result) const override {
    return OnBoard(query, workspace, result);
  }
  absl::Status Answer(const FleeQuery& query, Workspace& workspace, Path& path) const override {
    return OnBoard(query, workspace, path);
  }
  absl::Status Answer(const SurroundQuery& query, Workspace& workspace,
                      std::span<Path> paths) const override {
    PathPlan unused;
    JERBOA_RETURN_IF_ERROR(
        PlanOnGraph({.shape = query.shape, .range = query.range}, false, unused));
    return OnBoard(query, workspace, paths);
  }
  absl::Status Answer(const CostsQuery& query, Workspace& workspace,
                      std::span<double> costs) const override {
    return OnBoard(query, workspace, costs);
  }

  absl::Status Answer(const PathQuery& query, PathPlan& plan) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    return PlanOnGraph(query, index() != nullptr, plan);
  }

  absl::Status Answer(const PathQuery& query, Workspace& workspace, Path& path) const override {
    PathPlan plan;
    JERBOA_RETURN_IF_ERROR(Answer(query, plan));
    path.solver = plan.solver;
    const WaypointTopology topology = TopologyFor(query, workspace);
    WaypointGround ground(map(), topology, map().landmarks, index(), query, plan, workspace, path);
    return PathFinder(ground, query, workspace, path).Run();
  }

  absl::StatusOr<PointResult> Answer(const NearestQuery& query,
                                     Workspace& workspace) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    const WaypointTopology topology = TopologyIn(workspace);
    if (!topology.IsOnMap(query.point)) return PointResult{Outcome::kOutOfBounds};
    topology.FindNearest(query.point, OrAnywhere(query.radius), [](Place) { return true; });
    if (topology.hits.empty()) return PointResult{};
    return PointResult{Outcome::kFound, topology.hits[0].entry->at};
  }

  absl::StatusOr<PointResult> Answer(const RandomPointQuery& query,
                                     Workspace& workspace) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    const WaypointTopology topology = TopologyIn(workspace);
    if (!topology.IsOnMap(query.center)) return PointResult{Outcome::kOutOfBounds};
    const std::optional<Place> start = topology.NodeAt(query.center);
    if (!start) return PointResult{Outcome::kStartBlocked};
    std::mt19937_64 random(query.seed);
    SearchEnd end = SearchEnd::kExhausted;
    if (query.radius > 0) {
      // Nearly always a node drawn from the circle can be reached, by a short search. If not, that
      // search has met all that can, and a draw among those keeps the whole uniform.
      const Regions& regions = map().landmarks.regions;
      std::vector<PointTree::Hit>& hits = topology.hits;
      map().tree.Nearest(query.center, map().tree.size(), query.radius, hits);
      std::erase_if(hits, [&](const PointTree::Hit& hit) {
        return !topology.IsOpen(hit.entry->id) || regions.Of(hit.entry->id) != regions.Of(*start);
      });
      if (hits.empty()) return PointResult{};
      const PointTree::Entry& drawn = *hits[random() % hits.size()].entry;
      GraphSearch& search = workspace.Get<GraphSearch>();
      search.starts.assign({{*start}});
      search.goals.assign({{drawn.id, 0, drawn.at}});
      end = search.Run(topology, map().landmarks, Guidance::kLandmarks, {}, workspace).end;
      if (end == SearchEnd::kGoal) return PointResult{Outcome::kFound, drawn.at};
    } else {
      end = SearchEverywhere(topology, *start, workspace);
    }
    if (end == SearchEnd::kStopped) return StoppedError();
    std::vector<Place>& near = workspace.Get<WaypointScratch>().nodes;
    near.clear();
    for (const Node<double>& node : workspace.Get<SearchSpace>().nodes<double>()) {
      if (node.place < map().graph.size() &&
          Distance(topology.PositionOf(node.place), query.center) <= OrAnywhere(query.radius))
        near.push_back(node.place);
    }
    if (near.empty()) return PointResult{};
    return PointResult{Outcome::kFound, topology.PositionOf(near[random() % near.size()])};
  }

  absl::StatusOr<CheckPathResult> Answer(const CheckPathQuery& query,
                                         Workspace& workspace) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    const WaypointTopology topology = TopologyIn(workspace);
    std::vector<const LinkUse*> link_into(query.points.size());
    for (const LinkUse& use : query.links) link_into[use.segment + 1] = &use;
    // The nodes that the mover may be on: several may share a position, as on two floors.
    std::vector<Place>& here = workspace.Get<WaypointScratch>().nodes;
    for (uint32_t i = 0; i < query.points.size(); ++i) {
      if (i % 256 == 255) Checkpoint();
      const auto leads_to = [&](Place to) {
        const auto joins = [&](const GraphEdge& edge) {
          return edge.to == to && topology.barriers.Allow(edge) &&
                 (link_into[i] == nullptr || link_into[i]->id == map().ids[edge.feature]);
        };
        return i == 0 || std::ranges::any_of(here, [&](Place from) {
                 return (from == to && link_into[i] == nullptr) ||
                        std::ranges::any_of(map().graph.EdgesFrom(from), joins);
               });
      };
      topology.FindNodesAt(query.points[i], leads_to);
      const uint32_t segment = std::max(i, 1U) - 1;
      if (topology.hits.empty()) return CheckPathResult{false, segment, query.points[segment]};
      here.clear();
      for (const PointTree::Hit& hit : topology.hits) here.push_back(hit.entry->id);
    }
    return CheckPathResult{true, 0, query.points.back()};
  }
};

}  // namespace

std::shared_ptr<const World> MakeWorld(Waypoints waypoints, const MapSource& /*source*/) {
  return std::make_shared<WaypointWorld>(std::make_shared<const WaypointMap>(std::move(waypoints)));
}

}  // namespace jerboa
