#include "solvers/jps/corner_graph.h"

#include <array>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/checkpoint.h"
#include "base/cpu.h"
#include "maps/grid/direction.h"

namespace jerboa {
namespace {

constexpr uint32_t kTooDear = 1U << 31;  // For any index.

// Finds each edge once, from its upper end or, if it is level, its left.
class EdgeFinder {
 public:
  EdgeFinder(const EvenGround& ground, const Corners& corners)
      : free_(ground.cells()),
        sides_needed_(2 - static_cast<int>(ground.gait().corners)),
        corners_(corners),
        plain_rows_(free_.width(), free_.height(),
                    [&](int32_t y, uint8_t* row) {
                      for (int32_t byte = 0; byte * 8 < free_.width(); byte += 8) {
                        const uint64_t word = Bitmap::WordAt(free_.Row(y), byte);
                        Bitmap::PutWord(row, byte, word & ~Corners::Find(ground, y, byte));
                      }
                    }),
        plain_columns_(plain_rows_.Transposed()) {}

  // Calls found(corner's id) for each, and returns the number of steps that it took.
  template <class Found>
  size_t From(Cell from, Found found) const {
    if (!free_.Get(from)) return 1;
    const auto stop_at = [&](Cell cell) {
      if (free_.Get(cell)) found(corners_.IdOf(cell));
    };
    const int32_t east = Along<1>(from, kNoLimit);
    const int32_t south = Down(from, kNoLimit);
    stop_at({from.x + east + 1, from.y});
    stop_at({from.x, from.y + south + 1});
    return Fan<1>(from, east, south, stop_at) +
           Fan<-1>(from, Along<-1>(from, kNoLimit), south, stop_at);
  }

 private:
  static constexpr int32_t kNoLimit = 1 << 20;

  template <int kSign>
  int32_t Along(Cell cell, int32_t limit) const {
    return plain_rows_.RunAfter<kSign>(cell, limit);
  }
  int32_t Down(Cell cell, int32_t limit) const {
    return plain_columns_.RunAfter<1>({cell.y, cell.x}, limit);
  }

  // Walks a diagonal. Whatever ends a straight run from it also hides all that lies as far out from
  // later cells, so the runs only shrink.
  template <int kSign, class StopAt>
  size_t Fan(Cell cell, int32_t along, int32_t down, const StopAt& stop_at) const {
    for (size_t steps = 1;; ++steps) {
      if (free_.Get({cell.x + kSign, cell.y}) + free_.Get({cell.x, cell.y + 1}) < sides_needed_)
        return steps;
      cell = {cell.x + kSign, cell.y + 1};
      if (!plain_rows_.Get(cell)) {
        stop_at(cell);
        return steps;
      }
      if (const int32_t run = Along<kSign>(cell, along); run < along) {
        along = run;
        stop_at({cell.x + kSign * (run + 1), cell.y});
      }
      if (const int32_t run = Down(cell, down); run < down) {
        down = run;
        stop_at({cell.x, cell.y + run + 1});
      }
    }
  }

  const Bitmap& free_;
  int sides_needed_;
  const Corners& corners_;
  Bitmap plain_rows_;  // The free cells that are not corners.
  Bitmap plain_columns_;
};

}  // namespace

std::optional<CornerGraph> CornerGraph::Build(const EvenGround& ground, const Corners& corners,
                                              const KeepGoing& keep_going) {
  CornerGraph graph;
  graph.ground_ = &ground;
  Checkpoint(corners.count() * sizeof(Cell));
  graph.cells_ = corners.List();
  const EdgeFinder finder(ground, corners);
  std::vector<std::pair<uint32_t, uint32_t>> pairs;
  const bool whole = RunTuned([&] {
    size_t steps = 0;
    for (uint32_t from = 0; from < corners.count(); ++from) {
      if (from % 256 == 0 && !keep_going(steps, pairs.size())) return false;
      steps += finder.From(graph.cells_[from], [&](uint32_t to) {
        CheckpointIfFull(pairs);
        pairs.emplace_back(from, to);
      });
    }
    return keep_going(steps, pairs.size());
  });
  if (!whole) return std::nullopt;

  using Arc = std::tuple<uint32_t, uint32_t, uint32_t>;
  std::array<std::vector<Arc>, 2> rough;  // As they lead, and turned round.
  for (uint32_t from = 0; from < corners.count(); ++from) {
    if (!ground.IsGate(graph.cells_[from])) continue;
    ground.ForEachRoughArc(graph.cells_[from], Heading::kOut, [&](Cell to, double price) {
      if (ground.IsDeadEnd(to)) return;
      const auto cost = static_cast<uint32_t>(std::min<double>(price + 0.5, kTooDear));
      CheckpointIfFull(rough[0]);
      rough[0].emplace_back(from, corners.IdOf(to), cost);
      rough[1].emplace_back(corners.IdOf(to), from, cost);
    });
  }
  const auto edges_with = [&](std::vector<Arc>& arcs) {
    return Lists<Edge>(corners.count(), [&](auto put) {
      for (const auto& [a, b] : std::views::reverse(pairs)) {
        const uint32_t cost = ground.gait().Across(graph.cells_[a], graph.cells_[b]);
        put(a, {b, cost});
        put(b, {a, cost});
      }
      for (const auto& [from, to, cost] : arcs) put(from, {to, cost});
    });
  };
  for (std::vector<Arc>& arcs : rough) std::ranges::sort(arcs);
  const bool two_way_edges = rough[0] == rough[1];
  Lists<Edge> out = edges_with(rough[0]);
  static_cast<PricedGraph&>(graph) = {std::move(out),
                                      two_way_edges ? Lists<Edge>() : edges_with(rough[1]),
                                      static_cast<uint32_t>(ground.gait().straight)};
  return graph;
}

absl::StatusOr<CornerGraph> CornerGraph::Build(const EvenGround& ground, const Corners& corners,
                                               const IndexBudget& budget) {
  bool stopped = false;
  std::optional<CornerGraph> graph = Build(ground, corners, [&](size_t /*steps*/, size_t edges) {
    stopped = budget.should_stop();
    return !stopped && edges * 3 * sizeof(Edge) <= budget.max_bytes;
  });
  if (graph) return *std::move(graph);
  return stopped ? absl::CancelledError("the index build was abandoned")
                 : absl::ResourceExhaustedError("the index needs more memory than is left for it");
}

}  // namespace jerboa
