#include "solvers/jps/corner_graph.h"

#include <ranges>
#include <utility>

#include "base/checkpoint.h"
#include "base/cpu.h"
#include "maps/grid/direction.h"

namespace jerboa {
namespace {

// Finds each edge once, from its upper end or, if it is level, its left.
class EdgeFinder {
 public:
  EdgeFinder(const Bitmap& free, const Corners& corners)
      : free_(free),
        corners_(corners),
        plain_rows_(free.width(), free.height(),
                    [&](int32_t y, uint8_t* row) {
                      for (int32_t byte = 0; byte * 8 < free.width(); byte += 8) {
                        const uint64_t word =
                            Bitmap::WordAt(free.Row(y), byte) & ~Corners::Find(free, y, byte);
                        std::memcpy(row + byte, &word, sizeof(word));
                      }
                    }),
        plain_columns_(plain_rows_.Transposed()) {}

  // Calls found(corner's id) for each, and returns the number of steps that it took.
  template <class Found>
  size_t From(Cell from, Found found) const {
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
      if (!free_.Get({cell.x + kSign, cell.y}) || !free_.Get({cell.x, cell.y + 1})) return steps;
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
  const Corners& corners_;
  Bitmap plain_rows_;  // The free cells that are not corners.
  Bitmap plain_columns_;
};

}  // namespace

std::optional<CornerGraph> CornerGraph::Build(const Bitmap& free, const Corners& corners,
                                              const KeepGoing& keep_going) {
  CornerGraph graph;
  Checkpoint(corners.count() * sizeof(Cell));
  graph.cells_ = corners.List();
  const EdgeFinder finder(free, corners);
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

  graph.edges_ = Lists<Edge>(corners.count(), [&](auto put) {
    for (const auto& [a, b] : std::views::reverse(pairs)) {
      const uint32_t cost = OctileCost(graph.cells_[a], graph.cells_[b]);
      graph.longest_edge_ = std::max(graph.longest_edge_, cost);
      put(a, {b, cost});
      put(b, {a, cost});
    }
  });
  return graph;
}

}  // namespace jerboa
