#include "solvers/jps/corner_landmarks.h"

#include <algorithm>

#include "solvers/jps/corner_dijkstra.h"

namespace jerboa {
namespace {

// Work is counted, not timed, so that a map gets the same landmarks on any machine. The units are
// about nanoseconds.
constexpr size_t kWorkPerCell = 60;
constexpr size_t kWorkPerScanStep = 8;
constexpr size_t kWorkPerCornerSettled = 50;
constexpr size_t kWorkPerEdgeRelaxed = 8;

// A search of so few corners is over before landmarks have paid for looking them up.
constexpr size_t kFewestCorners = 32;
constexpr size_t kFewestLandmarks = 2;

}  // namespace

CornerLandmarks::CornerLandmarks(const GridLayer& layer, const Corners& corners) {
  if (corners.count() < kFewestCorners) return;
  const size_t budget = kWorkPerCell * layer.width() * layer.height();
  size_t count = 0;
  const auto graph = CornerGraph::Build(layer.rows(), corners, [&](size_t steps, size_t edges) {
    const size_t each = corners.count() * kWorkPerCornerSettled + edges * kWorkPerEdgeRelaxed;
    // Building the graph's lists costs about as much as one search of them.
    const size_t spent = steps * kWorkPerScanStep + each;
    count = std::min(kMost, (budget - std::min(budget, spent)) / each);
    return count >= kFewestLandmarks;
  });
  if (!graph) return;

  std::vector<std::vector<uint32_t>> members_of(layer.regions().count() + 1);
  for (uint32_t corner = 0; corner < graph->size(); ++corner) {
    members_of[layer.regions().Of(graph->cell(corner))].push_back(corner);
  }
  distances_ = LargeArray<Distances>(graph->size());
  std::fill_n(distances_.data(), distances_.size(), Distances{});
  CornerDijkstra dijkstra(*graph);
  std::vector<uint32_t> to_nearest(graph->size(), CornerDijkstra::kUnreached);
  for (uint32_t region = 1; region < members_of.size(); ++region) {
    const std::vector<uint32_t>& members = members_of[region];
    if (members.size() < kFewestCorners) continue;
    // The first corner lies on the region's upper rim; each next is the farthest from all before.
    std::vector<Cell> cells;
    const auto note = [&](uint32_t corner, uint32_t distance, uint32_t /*parent*/) {
      distances_[corner].to[cells.size()] = static_cast<int32_t>(distance);
      to_nearest[corner] = std::min(to_nearest[corner], distance);
      return true;
    };
    uint32_t next = members[0];
    while (cells.size() < count && dijkstra.Run(next, note, [](uint32_t) {})) {
      cells.push_back(graph->cell(next));
      next = std::ranges::max(members, {}, [&](uint32_t member) { return to_nearest[member]; });
    }
    if (cells.size() < count) continue;  // Its distances are too long to keep.
    chosen_.push_back({region, std::move(cells)});
  }
}

std::span<const Cell> CornerLandmarks::InRegion(uint32_t region) const {
  const auto found = std::ranges::lower_bound(chosen_, region, {}, &Chosen::region);
  if (found == chosen_.end() || found->region != region) return {};
  return found->cells;
}

size_t CornerLandmarks::Bytes() const {
  return distances_.Bytes() + chosen_.size() * (sizeof(Chosen) + kMost * sizeof(Cell));
}

}  // namespace jerboa
