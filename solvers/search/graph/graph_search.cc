#include "solvers/search/graph/graph_search.h"

#include <bit>

#include "base/cpu.h"

namespace jerboa {

// All goals lead on to one vertex past the graph's last, which is the search's only goal.
class GraphSearch::Rule {
 public:
  using Cost = double;
  static constexpr Ties kTies = Ties::kLargerG;

  Rule(const GraphSearch& search, const GraphNetwork& network, const GraphLandmarks& landmarks,
       Guidance guidance)
      : search_(search),
        network_(network),
        landmarks_(landmarks),
        guidance_(guidance),
        rate_(network.graph.cost_per_distance()),
        end_(network.graph.size()) {
    for (const Terminal& target : search.goals) {
      const double extra = std::min(landmarks.scale.PriceOf(target.cost), GraphLandmarks::kLongest);
      landmarks.heights.AddGoal(target.node, static_cast<int32_t>(extra), heights_);
      box_.Add(target.at);
      const double length = Distance(network.PositionOf(target.node), target.at);
      if (length * rate_ > target.cost) rate_ = target.cost / length;
    }
  }

  Numbered extent() const { return {end_ + 1}; }
  bool IsGoal(Place place) const { return place == end_; }

  Cost Estimate(const Node<Cost>& node) const {
    if (guidance_ == Guidance::kNone || node.place == end_) return 0;
    const Point& at = network_.PositionOf(node.place);
    const double straight = rate_ * Distance(at, box_.Clamp(at));
    if (guidance_ == Guidance::kOpenGround) return straight;
    return std::max(straight,
                    landmarks_.heights.Bound(node.place, heights_) * landmarks_.scale.cheapest);
  }

  void Expand(const Node<Cost>& node, auto emit) const {
    network_.ForEachArcFrom(node.place, [&](Place to, Cost cost, uint32_t) { emit(to, cost, 0); });
    if (const Terminal* target = search_.goal_slots_[search_.SlotOf(node.place)])
      emit(end_, target->cost, 0);
  }

 private:
  const GraphSearch& search_;
  const GraphNetwork& network_;
  const GraphLandmarks& landmarks_;
  Guidance guidance_;
  double rate_;
  Place end_;
  BoundsOf<Point> box_;  // Of the goals.
  Landmarks<true>::Goals heights_;
};

void GraphSearch::DropOtherRegions(const Regions& regions, std::vector<Terminal>& from,
                                   const std::vector<Terminal>& others) {
  reachable_.Reset(regions.crossings(), others.empty() ? 0 : regions.Of(others[0].node));
  for (const Terminal& other : others) reachable_.AddHome(regions.Of(other.node));
  std::erase_if(from,
                [&](const Terminal& end) { return !reachable_.Contains(regions.Of(end.node)); });
}

size_t GraphSearch::SlotOf(uint32_t node) const {
  const size_t mask = goal_slots_.size() - 1;
  size_t slot = (node * uint64_t{0x9E3779B97F4A7C15}) >> 32 & mask;
  while (goal_slots_[slot] != nullptr && goal_slots_[slot]->node != node) slot = (slot + 1) & mask;
  return slot;
}

void GraphSearch::IndexGoals() {
  goal_slots_.assign(std::bit_ceil(4 * goals.size() + 64), nullptr);
  for (const Terminal& terminal : goals) {
    const Terminal*& slot = goal_slots_[SlotOf(terminal.node)];
    if (slot == nullptr || terminal.cost < slot->cost) slot = &terminal;
  }
}

SearchResult GraphSearch::Run(const GraphNetwork& network, const GraphLandmarks& landmarks,
                              Guidance guidance, const SearchLimits& limits, Workspace& workspace) {
  cost = std::numeric_limits<double>::infinity();
  start = goal = nullptr;
  edges.clear();
  DropOtherRegions(landmarks.regions, goals, starts);
  DropOtherRegions(landmarks.regions, starts, goals);
  IndexGoals();

  Rule rule(*this, network, landmarks, guidance);
  BestFirst search(rule, workspace, {limits});
  const Pool<Node<double>>& nodes = *(reached_ = &search.nodes());
  const SearchResult result = RunTuned([&] {
    for (const Terminal& terminal : starts) search.AddStart(terminal.node, terminal.cost);
    return search.Run();
  });
  if (result.end == SearchEnd::kGoal) {
    cost = nodes[result.goal].g;
    goal = goal_slots_[SlotOf(nodes[nodes[result.goal].parent()].place)];
    Trace(network, nodes[result.goal].parent());
  } else if (result.end == SearchEnd::kLimit && limits.keep_best && nodes.size() > 0) {
    Trace(network, BestSoFar(nodes, goals.size(), [&](const Node<double>& node, size_t i) {
            return rule.IsGoal(node.place) ? cost
                                           : Distance(network.PositionOf(node.place), goals[i].at);
          }));
  }
  return result;
}

void GraphSearch::Trace(const GraphNetwork& network, uint32_t index) {
  const Pool<Node<double>>& nodes = *reached_;
  for (; !nodes[index].is_start(); index = nodes[index].parent()) {
    const Place from = nodes[nodes[index].parent()].place;
    edges.push_back(&network.graph.edges()[ArcBetween(network, from, nodes[index].place)]);
  }
  std::ranges::reverse(edges);
  for (const Terminal& terminal : starts) {
    if (terminal.node != nodes[index].place) continue;
    if (start == nullptr || terminal.cost < start->cost) start = &terminal;
  }
}

size_t GraphSearch::Bytes() const {
  return sizeof(*this) + (starts.capacity() + goals.capacity()) * sizeof(Terminal) +
         (edges.capacity() + goal_slots_.capacity()) * sizeof(void*) + reachable_.Bytes();
}

}  // namespace jerboa
