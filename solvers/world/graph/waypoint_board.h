#pragma once

#include <span>
#include <vector>

#include "solvers/index/hierarchy/sweep.h"
#include "solvers/world/graph/waypoint_ground.h"

namespace jerboa {

// A waypoint graph as a Board.
class WaypointBoard : public WaypointTopology {
 public:
  static constexpr bool kFlat = false;

  // All must outlive this. `index` may be null.
  WaypointBoard(const Waypoints& map, const WaypointTopology& topology,
                const GraphLandmarks& landmarks, const Hierarchy* index, Workspace& workspace)
      : WaypointTopology(topology),
        map_(map),
        landmarks_(landmarks),
        index_(index),
        workspace_(workspace),
        search_(workspace.Get<GraphSearch>()) {}

  static double per_cost() { return 1; }
  void Expand(const Node<Cost>& node, bool /*freely*/, auto emit) const {
    ForEachArcFrom(node.place, [&](Place to, Cost cost, uint32_t) { emit(to, cost, 0); });
  }
  double rate() const { return graph.cost_per_distance(); }
  static double LeewayOf(Place /*node*/) { return kNowhere; }
  Point PointOf(Place node) const { return PositionOf(node); }
  static double SquaredLengthOf(const Point& way, RangeMetric metric) {
    return SquaredLength(way, metric);
  }
  static bool TakesAway(Place /*node*/) { return false; }
  static bool takes_links() { return true; }

  static Point AsMeasured(const Point& point) { return point; }
  static double slack() { return 1e-9; }
  bool IsInRange(Place node, const Point& target, const GoalRange& range) const {
    return IsNodeInRange(PositionOf(node), target, range);
  }

  bool ListNear(const Point& point, double radius, std::vector<Place>& nodes) const {
    constexpr size_t kMost = 4096;
    tree.Nearest(point, kMost,
                 OuterRadius({.max = radius, .metric = RangeMetric::kChebyshev}, kFlat), hits);
    nodes.clear();
    for (const PointTree::Hit& hit : hits) {
      if (IsOpen(hit.entry->id)) nodes.push_back(hit.entry->id);
    }
    return hits.size() < kMost;
  }

  bool MayReach(Place from, Place to) const {
    return landmarks_.regions.Of(from) == landmarks_.regions.Of(to);
  }

  bool LookUp(Place from, std::span<const Place> to, std::span<double> costs) const {
    return index_ == nullptr || !barriers.shut.empty() || barriers.tolls != nullptr ||
           SweepCosts(*index_, Heading::kOut, std::array{SweepStart{from}}, to, workspace_,
                      costs) != SearchEnd::kStopped;
  }

  uint64_t ExpansionsForAPath() const { return index_ != nullptr ? 128 : 0; }

  absl::Status FindPath(Place from, Place to, Shape shape, Path& path) const {
    search_.starts.assign({{from}});
    search_.goals.assign({{to, 0, PositionOf(to)}});
    const bool looked_up = index_ != nullptr && LookUpWay(*index_, *this, workspace_, search_);
    const SearchEnd end =
        looked_up ? SearchEnd::kGoal
                  : search_.Run(*this, landmarks_, Guidance::kLandmarks, {}, workspace_).end;
    if (end == SearchEnd::kStopped) return StoppedError();
    path.solver = looked_up ? Solver::kIndex : Solver::kAStar;
    if (end == SearchEnd::kLimit) path.outcome = Outcome::kLimitReached;
    if (end != SearchEnd::kGoal) return absl::OkStatus();
    path.outcome = Outcome::kFound;
    WriteEdges(map_, *this, from, search_.edges, shape, path);
    return absl::OkStatus();
  }

  void Write(std::span<const Place> way, double /*cost*/, Shape shape, Path& path) const {
    search_.edges.clear();
    for (size_t i = 1; i < way.size(); ++i)
      search_.edges.push_back(&graph.edges()[ArcBetween(*this, way[i - 1], way[i])]);
    WriteEdges(map_, *this, way[0], search_.edges, shape, path);
  }

 private:
  const Waypoints& map_;
  const GraphLandmarks& landmarks_;
  const Hierarchy* const index_;
  Workspace& workspace_;
  GraphSearch& search_;
};

}  // namespace jerboa
