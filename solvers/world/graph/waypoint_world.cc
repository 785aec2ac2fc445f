#include "solvers/world/graph/waypoint_world.h"

#include <random>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/search/graph/graph_search.h"
#include "solvers/world/graph/feature_world.h"

namespace jerboa {
namespace {

struct WaypointMap : Waypoints {
  explicit WaypointMap(Waypoints waypoints)
      : Waypoints(std::move(waypoints)),
        landmarks(graph),
        info{.kind = MapKind::kGraph, .report = std::move(report)} {}

  std::span<const uint32_t> FeaturesNamed(const std::string& id) const {
    const auto found = features.find(id);
    return found != features.end() ? std::span(&found->second, 1) : std::span<const uint32_t>();
  }
  static std::string NoSuchFeature(const std::string& id) {
    return absl::StrCat("no node or edge has the id \"", id.substr(0, 100), "\"");
  }
  size_t Bytes() const { return Waypoints::Bytes() + landmarks.Bytes(); }

  GraphLandmarks landmarks;
  WorldInfo info;
};

struct WaypointScratch final : Workspace::Part {
  size_t Bytes() const override {
    return hits.capacity() * sizeof(hits[0]) + points.capacity() * sizeof(Point);
  }

  std::vector<PointTree::Hit> hits;
  std::vector<Point> points;
};

double OrAnywhere(double radius) { return radius > 0 ? radius : PointTree::kAnywhere; }

absl::StatusOr<Guidance> GuidanceFor(const PathQuery& query) {
  const auto refuse = [](const auto&... what) {
    return absl::InvalidArgumentError(absl::StrCat("a graph cannot honour ", what...));
  };
  if (query.shape == Shape::kSmooth) return refuse("smoothing, as it knows of no walls");
  if (query.range && query.range->needs_sight)
    return refuse("needs_sight, as it knows of no walls");
  if (query.solver == Solver::kDijkstra) return Guidance::kNone;
  if (query.solver != Solver::kAuto && query.solver != Solver::kAStar) {
    return refuse("the solver ", NameOf(query.solver), ": use astar or dijkstra");
  }
  if (query.heuristic == Heuristic::kAuto) return Guidance::kLandmarks;
  if (query.heuristic == Heuristic::kEuclidean) return Guidance::kStraightLine;
  if (query.heuristic == Heuristic::kZero) return Guidance::kNone;
  return refuse("a grid's heuristic: use euclidean or zero");
}

class WaypointWorld final : public FeatureWorld<WaypointWorld, WaypointMap> {
 public:
  using FeatureWorld::FeatureWorld;

  absl::StatusOr<MapView> View(const ViewQuery& query) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    const Graph& graph = map().graph;
    MapView view{.floors = {{}}, .y_up = map().y_up};
    std::vector<Figure>& figures = view.floors[0].figures;
    for (const GraphEdge& edge : graph.edges()) {
      const auto is_twin = [&](const GraphEdge& back) {
        return back.to == edge.from && back.feature == edge.feature;
      };
      if (edge.from > edge.to && std::ranges::any_of(graph.EdgesFrom(edge.to), is_twin)) continue;
      figures.push_back({.kind = edge.feature != kNoFeature ? "link" : "edge",
                         .id = map().ids[edge.feature],
                         .points = {PositionOf(edge.from), PositionOf(edge.to)},
                         .shut = IsShut(edge.from) || !barriers().Allow(edge),
                         .region = query.regions ? graph.piece(edge.from) : 0});
    }
    for (uint32_t node = 0; node < graph.size(); ++node) {
      const NodeKind kind = graph.node(node).kind;
      figures.push_back({.kind = kind >= NodeKind::kDoor ? NameOf(kind) : "node",
                         .id = map().ids[Waypoints::FeatureOf(node)],
                         .name = map().names[node],
                         .points = {PositionOf(node)},
                         .shut = IsShut(node),
                         .region = query.regions ? graph.piece(node) : 0});
    }
    return view;
  }

 private:
  using World::Answer;

  absl::Status Answer(const PathQuery& query, Workspace& workspace, Path& path) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    JERBOA_ASSIGN_OR_RETURN(const Guidance guidance, GuidanceFor(query));
    path.solver = query.solver == Solver::kDijkstra ? Solver::kDijkstra : Solver::kAStar;
    auto& scratch = workspace.Get<WaypointScratch>();
    auto& search = workspace.Get<GraphSearch>();
    if (IsWild(query.start) || IsWild(query.goal) ||
        std::ranges::any_of(query.other_goals, IsWild)) {
      path.outcome = Outcome::kOutOfBounds;
      return absl::OkStatus();
    }
    const std::optional<uint32_t> start = Snap(query.start, query.snap_radius, scratch);
    if (!start) {
      path.outcome = Outcome::kStartBlocked;
      return absl::OkStatus();
    }
    search.starts.assign({{*start}});
    FindGoals(query, scratch, search.goals);
    if (search.goals.empty() && !query.allow_partial) {
      path.outcome = query.range ? Outcome::kUnreachable : Outcome::kGoalBlocked;
      return absl::OkStatus();
    }

    GraphSearch::Options options{barriers(), guidance};
    options.exhaust = query.allow_partial;
    if (query.max_expansions > 0) options.limits.max_expansions = query.max_expansions;
    // An estimate may be over by a rounding error, which must not fail a path of just this cost.
    if (query.max_cost > 0) options.limits.max_f = query.max_cost * (1 + 1e-12);
    const SearchResult result = search.Run(map().graph, map().landmarks, options, workspace);
    if (result.end == SearchEnd::kStopped) return StoppedError();
    path.expanded = result.expanded;
    if (query.trace) {
      search.ForEachExpanded([&](uint32_t node) { path.trace.push_back(PositionOf(node)); });
    }
    if (result.end == SearchEnd::kGoal) {
      path.outcome = Outcome::kFound;
      path.goal_index = search.goal->tag;
    } else {
      const bool partial = query.allow_partial && search.TraceNearest(scratch.points);
      path.outcome = result.end == SearchEnd::kLimit ? Outcome::kLimitReached
                     : partial                       ? Outcome::kPartial
                                                     : Outcome::kUnreachable;
      if (!partial) return absl::OkStatus();
    }
    WritePath(*start, search.edges, query.shape, path);
    return absl::OkStatus();
  }

  absl::StatusOr<PointResult> Answer(const NearestQuery& query,
                                     Workspace& workspace) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    if (IsWild(query.point)) return PointResult{Outcome::kOutOfBounds};
    const auto node =
        NearestOpen(query.point, OrAnywhere(query.radius), workspace.Get<WaypointScratch>());
    return node ? PointResult{Outcome::kFound, PositionOf(*node)} : PointResult{};
  }

  absl::StatusOr<PointResult> Answer(const RandomPointQuery& query,
                                     Workspace& workspace) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    if (IsWild(query.center)) return PointResult{Outcome::kOutOfBounds};
    auto& scratch = workspace.Get<WaypointScratch>();
    const std::optional<uint32_t> start = Snap(query.center, 0, scratch);
    if (!start) return PointResult{Outcome::kStartBlocked};
    auto& search = workspace.Get<GraphSearch>();
    search.starts.assign({{*start}});
    search.goals.clear();
    const SearchEnd end =
        search
            .Run(map().graph, map().landmarks, {.barriers = barriers(), .exhaust = true}, workspace)
            .end;
    if (end == SearchEnd::kStopped) return StoppedError();
    scratch.points.clear();
    search.ForEachExpanded([&](uint32_t node) {
      if (Distance(PositionOf(node), query.center) > OrAnywhere(query.radius)) return;
      scratch.points.push_back(PositionOf(node));
    });
    if (scratch.points.empty()) return PointResult{};
    return PointResult{Outcome::kFound,
                       scratch.points[std::mt19937_64(query.seed)() % scratch.points.size()]};
  }

  absl::StatusOr<CheckPathResult> Answer(const CheckPathQuery& query,
                                         Workspace& workspace) const override {
    JERBOA_RETURN_IF_ERROR(CheckProfile(query.profile));
    auto& scratch = workspace.Get<WaypointScratch>();
    std::optional<uint32_t> from = Snap(query.points[0], 0, scratch);
    if (!from) return CheckPathResult{false, 0, query.points[0]};
    for (uint32_t segment = 0; segment + 1 < query.points.size(); ++segment) {
      const auto link = std::ranges::find(query.links, segment, &LinkUse::segment);
      const std::optional<uint32_t> to = Snap(query.points[segment + 1], 0, scratch);
      const auto joins = [&](const GraphEdge& edge) {
        return edge.to == to && barriers().Allow(edge) &&
               (link == query.links.end() || link->id == map().ids[edge.feature]);
      };
      if (to != from && std::ranges::none_of(map().graph.EdgesFrom(*from), joins)) {
        return CheckPathResult{false, segment, query.points[segment]};
      }
      from = to;
    }
    return CheckPathResult{true, 0, query.points.back()};
  }

  // Beyond where any node can be. So far out, all nodes are equally near after rounding.
  static bool IsWild(const Point& at) {
    return std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) > kMaxWaypointCoordinate;
  }

  Barriers barriers() const { return {.shut = shut(), .nodes_are_features = true}; }
  bool IsShut(uint32_t node) const { return barriers().IsShut(Waypoints::FeatureOf(node)); }
  const Point& PositionOf(uint32_t node) const { return map().graph.node(node).position; }

  std::optional<uint32_t> NearestOpen(const Point& to, double radius,
                                      WaypointScratch& scratch) const {
    for (size_t count = 1;; count *= 4) {
      map().tree.Nearest(to, count, radius, scratch.hits);
      for (const PointTree::Hit& hit : scratch.hits) {
        if (!IsShut(hit.entry->id)) return hit.entry->id;
      }
      if (scratch.hits.size() < count) return std::nullopt;
    }
  }

  // With a radius, the nearest open node within it. Without, the nearest of all, if that is open.
  std::optional<uint32_t> Snap(const Point& at, double radius, WaypointScratch& scratch) const {
    if (IsWild(at)) return std::nullopt;
    if (radius > 0) return NearestOpen(at, radius, scratch);
    map().tree.Nearest(at, 1, PointTree::kAnywhere, scratch.hits);
    const uint32_t node = scratch.hits[0].entry->id;
    return IsShut(node) ? std::nullopt : std::optional(node);
  }

  // Also leaves the query's goals in scratch.points.
  void FindGoals(const PathQuery& query, WaypointScratch& scratch,
                 std::vector<Terminal>& goals) const {
    scratch.points.assign({query.goal});
    scratch.points.insert(scratch.points.end(), query.other_goals.begin(), query.other_goals.end());
    goals.clear();
    for (uint32_t i = 0; i < scratch.points.size(); ++i) {
      const auto add = [&](uint32_t node) { goals.push_back({node, 0, PositionOf(node), i}); };
      if (!query.range) {
        if (const auto node = Snap(scratch.points[i], query.snap_radius, scratch)) add(*node);
        continue;
      }
      map().tree.Nearest(scratch.points[i], map().tree.size(), query.range->max, scratch.hits);
      for (const PointTree::Hit& hit : scratch.hits) {
        if (hit.squared_distance >= query.range->min * query.range->min) add(hit.entry->id);
      }
      if (goals.size() <= map().tree.size()) continue;
      // Wide ranges repeat nodes, and must not pile them up.
      std::ranges::stable_sort(goals, {}, &Terminal::node);
      goals.erase(std::ranges::unique(goals, {}, &Terminal::node).begin(), goals.end());
    }
  }

  void WritePath(uint32_t start, std::span<const GraphEdge* const> edges, Shape shape,
                 Path& path) const {
    for (const GraphEdge* edge : edges) path.cost += edge->cost;
    if (shape == Shape::kCostOnly) return;
    path.points.push_back(PositionOf(start));
    for (const GraphEdge* edge : edges) {
      if (edge->feature != kNoFeature) {
        path.links.push_back(
            {static_cast<uint32_t>(path.points.size() - 1), map().ids[edge->feature]});
      }
      path.points.push_back(PositionOf(edge->to));
    }
  }
};

}  // namespace

std::shared_ptr<const World> MakeWorld(Waypoints waypoints, const MapSource& /*source*/) {
  return std::make_shared<WaypointWorld>(std::make_shared<const WaypointMap>(std::move(waypoints)));
}

}  // namespace jerboa
