#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

#include "solvers/index/hierarchy/graph_index.h"
#include "solvers/queries/find_path.h"
#include "solvers/search/graph/graph_search.h"
#include "solvers/search/graph/waypoint_topology.h"
#include "solvers/search/range_metric.h"
#include "solvers/world/planner.h"

namespace jerboa {

struct WaypointScratch final : Workspace::Part {
  size_t Bytes() const override {
    return hits.capacity() * sizeof(hits[0]) + nodes.capacity() * sizeof(Place);
  }

  std::vector<PointTree::Hit> hits;
  std::vector<Place> nodes;
};

inline bool IsNodeInRange(const Point& node, const Point& goal, const GoalRange& range) {
  const double squared = SquaredLength(node - goal, range.metric);
  return squared >= range.min * range.min && squared <= range.max * range.max;
}

// Fills the cost, points and links of a path along `edges`.
inline void WriteEdges(const Waypoints& map, const GraphNetwork& network, Place start,
                       std::span<const GraphEdge* const> edges, Shape shape, Path& path) {
  for (const GraphEdge* edge : edges) path.cost += network.barriers.CostOf(*edge);
  if (shape == Shape::kCostOnly) return;
  path.points.push_back(network.PositionOf(start));
  for (const GraphEdge* edge : edges) {
    if (edge->feature != kNoFeature)
      path.links.push_back({static_cast<uint32_t>(path.points.size() - 1), map.ids[edge->feature]});
    path.points.push_back(network.PositionOf(edge->to));
  }
}

// A waypoint graph as PathFinder needs it.
class WaypointGround {
 public:
  using Spot = Place;

  WaypointGround(const Waypoints& map, const WaypointTopology& topology,
                 const GraphLandmarks& landmarks, const Hierarchy* index, const PathQuery& query,
                 const PathPlan& plan, Workspace& workspace, Path& path)
      : map_(map),
        topology_(topology),
        landmarks_(landmarks),
        index_(index),
        query_(query),
        plan_(plan),
        path_(path),
        workspace_(workspace),
        search_(workspace.Get<GraphSearch>()) {}

  static bool IsOnMap(const Point& point) { return WaypointTopology::IsOnMap(point); }

  // Given a radius, a position stands for no node that is further away.
  std::optional<Place> Stand(const Point& point) const {
    return topology_.NodeAt(point, query_.snap_radius > 0 ? query_.snap_radius : kNowhere);
  }

  double FindNearest(const Point& point, double radius, Among among) const {
    // A radius that is the root of an earlier distance must admit that distance again.
    topology_.FindNearest(point, radius * (1 + 1e-12),
                          [&](Place node) { return among == Among::kOpen || MayReach(node); });
    return topology_.hits.empty() ? kNowhere : std::sqrt(topology_.hits[0].squared_distance);
  }
  auto nearest() const {
    return topology_.hits |
           std::views::transform([](const PointTree::Hit& hit) { return hit.entry->id; });
  }

  void Begin(Place start) { start_ = start; }

  bool MayReach(Place node) const {
    if (searched_) return workspace_.Get<SearchSpace>().HasReached(topology_.extent(), node);
    return landmarks_.regions.Of(node) == landmarks_.regions.Of(start_);
  }
  void KeepToSearched() { searched_ = true; }

  SearchEnd Explore() {
    const SearchEnd end = SearchEverywhere(topology_, start_, workspace_);
    searched_ = end == SearchEnd::kExhausted;
    return end;
  }

  void ClearGoals(bool /*ranged*/) { search_.goals.clear(); }

  void AddGoal(Place node, uint32_t index, const Point& /*asked*/) {
    search_.goals.push_back({node, 0, topology_.PositionOf(node), index});
  }

  void AddRange(const Point& point, uint32_t index) {
    const GoalRange& range = *query_.range;
    map_.tree.Nearest(point, map_.tree.size(), OuterRadius(range, false), topology_.hits);
    for (const auto& [squared_distance, entry] : topology_.hits) {
      if (IsNodeInRange(entry->at, point, range) && topology_.IsOpen(entry->id) &&
          MayReach(entry->id)) {
        AddGoal(entry->id, index, point);
      }
    }
    std::vector<Terminal>& goals = search_.goals;
    if (goals.size() <= map_.tree.size()) return;
    // Wide ranges repeat nodes, and must not pile them up.
    std::ranges::stable_sort(goals, {}, &Terminal::node);
    goals.erase(std::ranges::unique(goals, {}, &Terminal::node).begin(), goals.end());
  }

  bool has_goals() const { return !search_.goals.empty(); }

  SearchResult Search(const SearchLimits& limits, std::vector<Point>* trace) {
    search_.starts.assign({{start_}});
    if (plan_.count > 1 && LookUpWay(*index_, topology_, workspace_, search_)) {
      path_.solver = Solver::kIndex;
      path_.note = "";
      return {SearchEnd::kGoal};
    }
    const Attempt& attempt = plan_.attempts().back();
    path_.note = plan_.count > 1 && topology_.barriers.shut.empty() && !IsHindered(query_)
                     ? "no way in the index"
                     : attempt.note;
    const SearchResult result =
        search_.Run(topology_, landmarks_, attempt.guidance, limits, workspace_);
    if (trace != nullptr)
      search_.ForEachExpanded([&](Place node) { trace->push_back(topology_.PositionOf(node)); });
    return result;
  }

  bool has_way() const { return search_.start != nullptr; }

  double Cost() const {
    double cost = 0;
    for (const GraphEdge* edge : search_.edges) cost += topology_.barriers.CostOf(*edge);
    return cost;
  }

  void Truncate(double max_cost) {
    std::vector<const GraphEdge*>& edges = search_.edges;
    const auto is_too_dear = [&](const GraphEdge* edge) {
      return (max_cost -= topology_.barriers.CostOf(*edge)) < 0;
    };
    edges.erase(std::ranges::find_if(edges, is_too_dear), edges.end());
  }

  uint32_t GoalReached() const { return search_.goal->tag; }

  void Write(Path& path) const {
    WriteEdges(map_, topology_, start_, search_.edges, query_.shape, path);
  }

 private:
  const Waypoints& map_;
  const WaypointTopology& topology_;
  const GraphLandmarks& landmarks_;
  const Hierarchy* index_;
  const PathQuery& query_;
  const PathPlan& plan_;
  Path& path_;
  Workspace& workspace_;
  GraphSearch& search_;
  Place start_ = 0;
  bool searched_ = false;
};

}  // namespace jerboa
