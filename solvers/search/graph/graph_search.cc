#include "solvers/search/graph/graph_search.h"

#include <bit>
#include <cmath>

namespace jerboa {

// All goals lead on to one vertex past the graph's last, which is the search's only goal.
class GraphSearch::Rule {
 public:
  using Cost = double;
  static constexpr Ties kTies = Ties::kLargerG;

  Rule(const GraphSearch& search, const GraphLandmarks& landmarks, Guidance guidance)
      : search_(search),
        graph_(*search.graph_),
        landmarks_(landmarks),
        guidance_(search.goals.empty() ? Guidance::kNone : guidance),
        rate_(graph_.cost_per_distance()) {
    if (guidance_ == Guidance::kNone) return;
    min_ = max_ = search.goals[0].at;
    for (const Terminal& target : search.goals) {
      landmarks.Add(target.node, target.cost, bounds_);
      min_ = {std::min(min_.x, target.at.x), std::min(min_.y, target.at.y),
              std::min(min_.z, target.at.z)};
      max_ = {std::max(max_.x, target.at.x), std::max(max_.y, target.at.y),
              std::max(max_.z, target.at.z)};
      const double length = Distance(graph_.node(target.node).position, target.at);
      if (length * rate_ > target.cost) rate_ = target.cost / length;
    }
  }

  bool IsGoal(Place place) const { return place == end(); }

  Cost Estimate(Place place) const {
    if (guidance_ == Guidance::kNone || place == end()) return 0;
    const Point& at = graph_.node(VertexAt(place)).position;
    const double straight =
        rate_ * Distance(at, {std::clamp(at.x, min_.x, max_.x), std::clamp(at.y, min_.y, max_.y),
                              std::clamp(at.z, min_.z, max_.z)});
    if (guidance_ == Guidance::kStraightLine) return straight;
    return std::max(straight, landmarks_.Bound(VertexAt(place), bounds_));
  }

  void Expand(Node<Cost> node, auto emit) const {
    const uint32_t vertex = VertexAt(node.place);
    for (const GraphEdge& edge : graph_.EdgesFrom(vertex)) {
      if (search_.barriers_.Allow(edge)) emit(PlaceOfVertex(edge.to), edge.cost, 0);
    }
    if (const Terminal* target = search_.goal_slots_[search_.SlotOf(vertex)]) {
      emit(end(), target->cost, 0);
    }
  }

 private:
  Place end() const { return PlaceOfVertex(graph_.size()); }

  const GraphSearch& search_;
  const Graph& graph_;
  const GraphLandmarks& landmarks_;
  Guidance guidance_;
  double rate_;
  Point min_;  // The box that holds the goals.
  Point max_;
  GraphLandmarks::Goals bounds_;
};

void GraphSearch::DropOtherPieces(std::vector<Terminal>& from,
                                  const std::vector<Terminal>& others) {
  pieces_.clear();
  for (const Terminal& other : others) {
    const uint32_t piece = graph_->piece(other.node);
    if (pieces_.empty() || pieces_.back() != piece) pieces_.push_back(piece);
  }
  std::ranges::sort(pieces_);
  std::erase_if(from, [&](const Terminal& terminal) {
    return !std::ranges::binary_search(pieces_, graph_->piece(terminal.node));
  });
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

SearchResult GraphSearch::Run(const Graph& graph, const GraphLandmarks& landmarks,
                              const Options& options, Workspace& workspace) {
  graph_ = &graph;
  barriers_ = options.barriers;
  cost = std::numeric_limits<double>::infinity();
  start = goal = nullptr;
  edges.clear();
  DropOtherPieces(goals, starts);
  if (!options.exhaust) DropOtherPieces(starts, goals);
  IndexGoals();

  Rule rule(*this, landmarks, options.guidance);
  BestFirst search(rule, ExtentOfGraph(graph.size() + 1), workspace, options.limits);
  reached_ = &search.nodes();

  for (const Terminal& terminal : starts)
    search.AddStart(PlaceOfVertex(terminal.node), terminal.cost);
  const SearchResult result = search.Run();
  if (result.end == SearchEnd::kGoal) {
    cost = (*reached_)[result.goal].g;
    const uint32_t last = (*reached_)[result.goal].parent();
    goal = goal_slots_[SlotOf(VertexAt((*reached_)[last].place))];
    Trace(last);
  }
  return result;
}

void GraphSearch::Trace(uint32_t index) {
  const Pool<Node<double>>& nodes = *reached_;
  for (; !nodes[index].is_start(); index = nodes[index].parent()) {
    const GraphEdge* taken = nullptr;
    for (const GraphEdge& edge : graph_->EdgesFrom(VertexAt(nodes[nodes[index].parent()].place))) {
      if (edge.to != VertexAt(nodes[index].place) || !barriers_.Allow(edge)) continue;
      if (taken == nullptr || edge.cost < taken->cost) taken = &edge;
    }
    edges.push_back(taken);
  }
  std::ranges::reverse(edges);
  for (const Terminal& terminal : starts) {
    if (terminal.node != VertexAt(nodes[index].place)) continue;
    if (start == nullptr || terminal.cost < start->cost) start = &terminal;
  }
}

bool GraphSearch::TraceNearest(std::span<const Point> to) {
  std::optional<uint32_t> nearest;
  std::pair<double, double> least{std::numeric_limits<double>::infinity(), 0};
  for (uint32_t index = 0; index < reached_->size(); ++index) {
    const Node<double>& node = (*reached_)[index];
    if (!node.closed() && !node.is_start()) continue;
    for (const Point& point : to) {
      const std::pair rank{Distance(graph_->node(VertexAt(node.place)).position, point), node.g};
      if (nearest && rank >= least) continue;
      least = rank;
      nearest = index;
    }
  }
  if (nearest) Trace(*nearest);
  return nearest.has_value();
}

size_t GraphSearch::Bytes() const {
  return sizeof(*this) + (starts.capacity() + goals.capacity()) * sizeof(Terminal) +
         (edges.capacity() + goal_slots_.capacity()) * sizeof(void*) +
         pieces_.capacity() * sizeof(uint32_t);
}

}  // namespace jerboa
