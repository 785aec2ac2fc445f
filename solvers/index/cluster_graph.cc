#include "solvers/index/cluster_graph.h"

#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "solvers/search/grid/cell_flood.h"

namespace jerboa {

class ClusterGraph::Builder {
 public:
  Builder(ClusterGraph& graph, const IndexBudget& budget)
      : graph_(graph),
        layer_(graph.layer_),
        budget_(budget),
        clusters_(graph.across_ * graph.down_) {}

  absl::Status Run() {
    if (!PlaceLineGates()) return Stopped();
    PlaceLinkGates();
    ListMembers();
    const size_t bytes = graph_.Bytes() + graph_.first_cost_.back() * sizeof(float);
    if (bytes > budget_.max_bytes) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "clusters need ", bytes, " bytes, and the budget leaves ", budget_.max_bytes));
    }
    graph_.costs_.reserve(graph_.first_cost_.back());
    for (uint32_t cluster = 0; cluster < clusters_; ++cluster) {
      if (!MeasureCluster(cluster)) return Stopped();
    }
    return absl::OkStatus();
  }

 private:
  // For each cell of a cluster, the number of its part: the cells joined without leaving.
  using Parts = std::array<std::array<uint16_t, kSide + 1>, kSide + 1>;

  static absl::Status Stopped() { return absl::CancelledError("the build was stopped"); }

  void LabelParts(const Box& box, Parts& parts) {
    parts = {};
    const auto part_of = [&](Cell cell) -> uint16_t& {
      return parts[cell.y - box.min.y][cell.x - box.min.x];
    };
    // Only a mover that slips between two walls gets anywhere that straight steps do not.
    const DirectionSet needed = layer_.profile().corners == CornerRule::kAlways ? 0xFF : 0x55;
    uint16_t count = 0;
    box.ForEach([&](Cell seed) {
      if (part_of(seed) != 0 || !layer_.rows().Get(seed)) return;
      part_of(seed) = ++count;
      for (open_.assign(1, seed); !open_.empty();) {
        const Cell cell = open_.back();
        open_.pop_back();
        for (DirectionSet rest = layer_.MovesFrom(cell) & needed; rest != 0; rest &= rest - 1) {
          const Cell next = Step(cell, std::countr_zero(rest));
          if (box.Contains(next) && std::exchange(part_of(next), count) == 0) open_.push_back(next);
        }
      }
    });
  }

  // Gives each stretch of the line between two clusters a gate for each pair of parts that meet in
  // it: on cheap ground, and near the stretch's middle.
  void PlaceGatesBetween(uint32_t before, const Parts& parts_before, uint32_t after,
                         const Parts& parts_after) {
    const int32_t stretch = layer_.uniform() ? kSide : kSide / 2;
    const Cell corner = graph_.BoxOf(before).min;
    const Box line = graph_.BoxOf(before).Intersect(graph_.BoxOf(after));
    std::map<std::tuple<int32_t, uint16_t, uint16_t>, std::pair<double, Cell>> best;
    line.ForEach([&](Cell cell) {
      if (!layer_.rows().Get(cell)) return;
      const int32_t along = std::min(StepsBetween(line.min, cell), kSide - 1);
      const double off_centre = std::abs(along % stretch + 0.5 - stretch / 2.0) / stretch;
      const std::pair offer(layer_.CostAt(cell) * (1 + off_centre), cell);
      const std::tuple key(along / stretch, parts_before[cell.y - corner.y][cell.x - corner.x],
                           parts_after[cell.y - line.min.y][cell.x - line.min.x]);
      auto& known = best.try_emplace(key, offer).first->second;
      if (offer.first < known.first) known = offer;
    });
    for (const auto& [key, offer] : best) graph_.gates_.push_back({offer.second, {before, after}});
  }

  bool PlaceLineGates() {
    const auto across = static_cast<uint32_t>(graph_.across_);
    std::vector<Parts> latest(across);  // Of the last cluster in each column.
    for (uint32_t cluster = 0; cluster < clusters_; ++cluster) {
      if (cluster % 64 == 0 && budget_.should_stop()) return false;
      const uint32_t column = cluster % across;
      Parts parts;
      LabelParts(graph_.BoxOf(cluster), parts);
      if (column > 0) PlaceGatesBetween(cluster - 1, latest[column - 1], cluster, parts);
      if (cluster >= across) PlaceGatesBetween(cluster - across, latest[column], cluster, parts);
      latest[column] = parts;
    }
    return true;
  }

  void PlaceLinkGates() {
    std::map<std::pair<int32_t, int32_t>, uint32_t> placed;
    const auto gate_at = [&](Cell cell) {
      const auto [entry, added] = placed.try_emplace({cell.x, cell.y}, graph_.gates_.size());
      if (added) graph_.gates_.push_back({cell, {graph_.ClusterOf(cell), kNone}});
      return entry->second;
    };
    for (const Hop& hop : layer_.links().hops()) {
      const bool usable = layer_.IsFree(hop.from) && layer_.IsFree(hop.to);
      if (usable) gate_at(hop.from);
      graph_.gate_after_.push_back(usable ? gate_at(hop.to) : kNone);
    }
    graph_.gates_.shrink_to_fit();
  }

  void ListMembers() {
    std::vector<Gate>& gates = graph_.gates_;
    graph_.members_ = Lists<uint32_t>(clusters_, [&](auto put) {
      for (uint32_t number = 0; number < gates.size(); ++number) {
        for (const uint32_t cluster : gates[number].cluster) {
          if (cluster != kNone) put(cluster, number);
        }
      }
    });
    for (uint32_t cluster = 0; cluster < clusters_; ++cluster) {
      const std::span<const uint32_t> members = graph_.GatesOf(cluster);
      for (uint32_t slot = 0; slot < members.size(); ++slot) {
        Gate& gate = gates[members[slot]];
        gate.slot[gate.cluster[0] == cluster ? 0 : 1] = slot;
      }
      graph_.first_cost_[cluster + 1] =
          graph_.first_cost_[cluster] + members.size() * members.size();
    }
  }

  bool MeasureCluster(uint32_t cluster) {
    const std::span<const uint32_t> members = graph_.GatesOf(cluster);
    const size_t count = members.size();
    graph_.costs_.resize(graph_.first_cost_[cluster + 1], std::numeric_limits<float>::infinity());
    float* const costs = graph_.costs_.data() + graph_.first_cost_[cluster];
    for (size_t to = 0; to < count; ++to) {
      CellFlood to_gate(layer_, space_);
      to_gate.marks.Admit(graph_.BoxOf(cluster));
      to_gate.flood.AddStart(PlaceOf(graph_.gates_[members[to]].cell));
      if (!to_gate.flood.Spread(budget_.should_stop)) return false;
      for (size_t from = 0; from < count; ++from) {
        const std::optional<double> steps = to_gate.StepsAt(graph_.gates_[members[from]].cell);
        if (steps) costs[from * count + to] = static_cast<float>(*steps);
      }
    }
    return true;
  }

  ClusterGraph& graph_;
  const GridLayer& layer_;
  const IndexBudget& budget_;
  const uint32_t clusters_;
  std::vector<Cell> open_;
  CellFloodSpace space_;
};

ClusterGraph::ClusterGraph(const GridLayer& layer)
    : layer_(layer),
      across_(std::max(layer.width() - 2, 0) / kSide + 1),
      down_(std::max(layer.height() - 2, 0) / kSide + 1),
      first_cost_(across_ * down_ + 1) {}

absl::StatusOr<std::unique_ptr<const ClusterGraph>> ClusterGraph::Build(const GridLayer& layer,
                                                                        const IndexBudget& budget) {
  std::unique_ptr<ClusterGraph> graph(new ClusterGraph(layer));
  if (absl::Status status = Builder(*graph, budget).Run(); !status.ok()) return status;
  return graph;
}

size_t ClusterGraph::Bytes() const {
  return sizeof(*this) + gates_.capacity() * sizeof(Gate) + costs_.capacity() * sizeof(float) +
         members_.Bytes() + gate_after_.capacity() * sizeof(uint32_t) +
         first_cost_.size() * sizeof(size_t);
}

}  // namespace jerboa
