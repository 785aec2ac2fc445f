#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/cpu.h"
#include "solvers/index/cluster_graph.h"
#include "solvers/index/landmark_guide.h"
#include "solvers/search/grid/cell_flood.h"

namespace jerboa {
namespace {

// The successor rule over the gates, with one more vertex for having arrived. Costs are in units of
// the base's min_cost(). A node's tag is the side of its gate by which it came.
class GateRule {
 public:
  using Cost = double;
  static constexpr Ties kTies = Ties::kLargerG;

  // `to_goals` has flooded the clusters of the goals.
  GateRule(const GridSearch& search, const ClusterGraph& graph, const CellLandmarks* landmarks,
           const CellFlood& to_goals)
      : base_(search.layer.base()),
        graph_(graph),
        guide_(search, landmarks, FineScaleOf(search.layer)),
        guide_scale_(1 / (FineScaleOf(search.layer).per_cost() * base_.min_cost())),
        to_goals_(to_goals),
        arrived_(graph.gates().size()) {}

  Numbered extent() const { return {arrived_ + 1}; }
  Place arrived() const { return arrived_; }
  const ClusterGraph::Gate& GateAt(Place place) const { return graph_.gates()[place]; }

  bool IsGoal(Place place) const { return place == arrived_; }

  Cost Estimate(const Node<Cost>& node) const {
    return IsGoal(node.place) ? 0 : guide_.Estimate(GateAt(node.place).cell) * guide_scale_;
  }

  template <class Emit>
  void Expand(const Node<Cost>& node, Emit emit) const {
    const ClusterGraph::Gate& gate = GateAt(node.place);
    if (const auto steps = to_goals_.StepsAt(gate.cell)) emit(arrived_, *steps, kByNeither);
    for (uint32_t side = 0; side < 2 && gate.cluster[side] != ClusterGraph::kNone; ++side) {
      // The gate before has offered all of that cluster, and for no more.
      if (!node.is_start() && node.tag() == side) continue;
      const float* costs = graph_.CostsFrom(gate, side);
      for (const uint32_t next : graph_.GatesOf(gate.cluster[side])) {
        if (const float cost = *costs++; !std::isinf(cost)) {
          emit(next, double{cost}, graph_.gates()[next].cluster[0] != gate.cluster[side]);
        }
      }
    }
    if (gate.cluster[1] != ClusterGraph::kNone) return;
    for (const Hop& hop : base_.links().From(gate.cell)) {
      if (const uint32_t next = graph_.GateAfter(hop); next != ClusterGraph::kNone) {
        emit(next, hop.cost / base_.min_cost(), kByNeither);
      }
    }
  }

 private:
  static constexpr uint32_t kByNeither = 2;

  const GridLayer& base_;
  const ClusterGraph& graph_;
  const LandmarkGuide guide_;
  const double guide_scale_;
  const CellFlood& to_goals_;
  const Place arrived_;
};

struct ClusterScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) + exits.capacity() * sizeof(exits[0]) +
           corridor.capacity() * sizeof(corridor[0]);
  }

  std::vector<std::pair<uint32_t, double>> exits;  // The gates near the start, and their costs.
  std::vector<uint32_t> corridor;                  // Clusters.
};

// One search. Each stage returns kGoal to go on.
class ClusterSearch {
 public:
  ClusterSearch(const GridSearch& search, const ClusterGraph& graph, const CellLandmarks* landmarks)
      : search_(search),
        base_(search.layer.base()),
        graph_(graph),
        landmarks_(landmarks),
        scratch_(search.workspace.Get<ClusterScratch>()) {}

  SearchResult Run() {
    SearchEnd end = FindExits();
    if (end == SearchEnd::kGoal) end = FloodGoalClusters();
    if (end == SearchEnd::kGoal) end = FindCorridor();
    if (end == SearchEnd::kGoal) end = WalkCorridor();
    return {end, 0, expanded_};
  }

 private:
  template <class... Done>
  SearchEnd Spread(Done... done) {
    const CellFloodSpace& space = flood_->flood.space();
    const uint64_t before = space.settled;
    const bool whole =
        flood_->flood.Spread([&] { return search_.workspace.ShouldStop(); }, done...);
    expanded_ += space.settled - before;
    if (!whole) return SearchEnd::kStopped;
    return space.out_of_memory() ? SearchEnd::kLimit : SearchEnd::kGoal;
  }

  CellFloodSpace& TakeFloodSpace() {
    return FloodSpaceIn(search_.workspace, search_.workspace.max_bytes());
  }

  void AddGoals() {
    for (const Goal& goal : search_.goals.goals()) flood_->flood.AddStart(PlaceOf(goal.cell));
  }

  // An end near a line may be best left through a cluster that the gates pass by.
  void AdmitAround(Cell end) {
    constexpr int32_t kOut = ClusterGraph::kSide / 2;
    flood_->marks.Admit(
        base_.bounds().Intersect({{end.x - kOut, end.y - kOut}, {end.x + kOut, end.y + kOut}}));
  }

  SearchEnd FindExits() {
    const uint32_t home = graph_.ClusterOf(search_.start);
    scratch_.corridor.assign(1, home);
    flood_.emplace(base_, TakeFloodSpace(), Heading::kOut);
    flood_->marks.Admit(graph_.BoxOf(home));
    flood_->flood.AddStart(PlaceOf(search_.start));
    const SearchEnd end = Spread();
    scratch_.exits.clear();
    for (const uint32_t gate : graph_.GatesOf(home)) {
      if (const auto steps = flood_->StepsAt(graph_.gates()[gate].cell))
        scratch_.exits.emplace_back(gate, *steps);
    }
    return end;
  }

  SearchEnd FloodGoalClusters() {
    flood_.emplace(base_, TakeFloodSpace());
    for (const Goal& goal : search_.goals.goals()) {
      flood_->marks.Admit(graph_.BoxOf(graph_.ClusterOf(goal.cell)));
    }
    AddGoals();
    return Spread();
  }

  SearchEnd FindCorridor() {
    GateRule rule(search_, graph_, landmarks_, *flood_);
    BestFirst<GateRule> loop(rule, search_.workspace, {.spare_floods = true});
    for (const auto& [gate, cost] : scratch_.exits) loop.AddStart(gate, cost);
    if (const auto steps = flood_->StepsAt(search_.start)) loop.AddStart(rule.arrived(), *steps);
    const SearchResult result = RunTuned([&] { return loop.Run(); });
    expanded_ += result.expanded;
    if (result.end != SearchEnd::kGoal) return result.end;

    const auto& nodes = loop.nodes();
    if (search_.trace != nullptr) {
      for (const auto& node : nodes) {
        if (node.closed()) search_.trace->push_back(rule.GateAt(node.place).cell);
      }
    }
    route_cost_ = nodes[result.goal].g * base_.min_cost();
    for (auto node = nodes[result.goal]; !node.is_start();) {
      node = nodes[node.parent()];
      for (const uint32_t cluster : rule.GateAt(node.place).cluster) {
        if (cluster != ClusterGraph::kNone) scratch_.corridor.push_back(cluster);
      }
    }
    return SearchEnd::kGoal;
  }

  SearchEnd WalkCorridor() {
    std::vector<uint32_t>& corridor = scratch_.corridor;
    for (const Goal& goal : search_.goals.goals()) corridor.push_back(graph_.ClusterOf(goal.cell));
    std::ranges::sort(corridor);
    corridor.erase(std::ranges::unique(corridor).begin(), corridor.end());
    flood_.emplace(search_.layer, TakeFloodSpace());
    for (const uint32_t cluster : corridor) flood_->marks.Admit(graph_.BoxOf(cluster));
    AdmitAround(search_.start);
    for (const Goal& goal : search_.goals.goals()) AdmitAround(goal.cell);
    AddGoals();
    const auto mark_at = [&](Cell cell) { return *flood_->marks.At(cell); };
    const SearchEnd end = Spread([&](uint64_t) { return mark_at(search_.start).settled(); });
    if (end != SearchEnd::kGoal) return end;

    // The corridor holds the route, so only patches can make it dearer than that.
    const std::optional<double> steps = flood_->StepsAt(search_.start);
    if (!steps || *steps * search_.layer.min_cost() > route_cost_ * 1.01) {
      return SearchEnd::kExhausted;
    }
    Way& way = search_.way;
    for (way.push_back({search_.start});;) {
      const Cell cell = way.back().cell;
      const uint8_t direction = mark_at(cell).direction();
      if (direction == kFlowGoal) return SearchEnd::kGoal;
      const Hop* const hop = direction == kFlowLink ? &flood_->marks.HopFrom(cell) : nullptr;
      way.push_back({hop != nullptr ? hop->to : Step(cell, direction - 1), hop});
    }
  }

  const GridSearch& search_;
  const GridLayer& base_;
  const ClusterGraph& graph_;
  const CellLandmarks* const landmarks_;
  std::optional<CellFlood> flood_;  // The latest.
  ClusterScratch& scratch_;
  uint64_t expanded_ = 0;  // Cells and gates.
  double route_cost_ = 0;  // Of the way through the gates, in cells.
};

}  // namespace

SearchResult SearchClusters(const GridSearch& search, const ClusterGraph& graph,
                            const CellLandmarks* landmarks) {
  return ClusterSearch(search, graph, landmarks).Run();
}

}  // namespace jerboa
