#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/queries/grid/grid_queries.h"
#include "solvers/queries/grid/window.h"
#include "solvers/search/best_first.h"
#include "solvers/search/grid/cell_flood.h"

namespace jerboa {
namespace {

// Tells when a flood has settled all that it ever will of a window, in time that adds up to one
// pass over the window.
class WindowWatch {
 public:
  WindowWatch(const GridRegions& regions, const Window& window, const std::vector<Cell>& goals)
      : regions_(regions) {
    const GridLayer& layer = regions.layer();
    // A mover on an entrance may walk off it.
    window.ForEachPart([&](const Box& cells) {
      left_.push_back(cells.Grown(layer.has_walls() ? 1 : 0).Intersect(layer.bounds()));
    });
    if (!left_.empty()) next_ = left_.back().min;
    leading_.Reset(regions.crossings(), regions.Of(goals[0]), Heading::kIn);
    for (const Cell goal : goals) leading_.AddHome(regions.Of(goal));
  }

  bool IsDone(const CellMarks& marks) {
    while (!left_.empty()) {
      const Box& part = left_.back();
      for (; next_.y <= part.max.y; next_ = {part.min.x, next_.y + 1}) {
        for (; next_.x <= part.max.x; ++next_.x) {
          if (regions_.layer().rows().Get(next_) && !marks.At(next_)->settled() &&
              leading_.Contains(regions_.Of(next_))) {
            return false;
          }
        }
      }
      left_.pop_back();
      if (!left_.empty()) next_ = left_.back().min;
    }
    return true;
  }

 private:
  const GridRegions& regions_;
  std::vector<Box> left_;
  Cell next_;          // Every cell of the last box that comes before it is done.
  Reachable leading_;  // The regions from which a goal can be reached.
};

absl::Status FieldTooLarge(const Workspace& workspace) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the flow field needs more than a workspace's ", workspace.max_bytes(),
                   " bytes; ask for a smaller window, nearer to its goals"));
}

absl::Status FloodWindow(const GridContext& grid, const Window& window,
                         const std::vector<Cell>& goals, CellFlood& ways) {
  for (const Cell goal : goals) ways.flood.AddStart(PlaceOf(goal));
  std::optional<WindowWatch> watch;
  if (grid.units.layout() != nullptr || window.numbers() != grid.layer.bounds())
    watch.emplace(grid.regions, window, goals);
  if (!ways.flood.Spread([&] { return grid.workspace.ShouldStop(); },
                         [&](uint64_t) { return watch && watch->IsDone(ways.marks); })) {
    return StoppedError();
  }
  return ways.flood.space().out_of_memory() ? FieldTooLarge(grid.workspace) : absl::OkStatus();
}

class FieldWriter {
 public:
  FieldWriter(const GridLayer& layer, const Window& window, const CellFlood& ways, FlowField& field)
      : layer_(layer),
        window_(window),
        ways_(ways),
        field_(field),
        unit_(layer.min_cost() * layer.units().cell_size() / kFloodStep) {}

  void Write(Cell first, int32_t count, size_t index) {
    uint8_t* directions = &field_.directions[index];
    float* costs = &field_.costs[index];
    for (Cell cell = first; cell.x < first.x + count;) {
      const int32_t last = std::min(first.x + count - 1, cell.x | (CellMarks::kTileSide - 1));
      for (const CellMarks::Mark* marks = ways_.marks.At(cell); cell.x <= last; ++cell.x) {
        const CellMarks::Mark mark = *marks++;
        *directions++ = mark.direction();
        *costs++ = mark.settled() ? static_cast<float>(mark.price() * unit_) : -1;
        if (mark.direction() == kFlowLink) [[unlikely]]
          AddLink(ways_.marks.HopFrom(cell));
      }
    }
    if (!layer_.has_walls() && layer_.units().lattice() == Lattice::kSquare) return;
    for (; count > 0; --count, ++first.x, ++index) {
      if (layer_.IsEntrance(first) && layer_.rows().Get(first)) WalkOff(first, index);
      uint8_t& direction = field_.directions[index];
      if (direction != kFlowNone && direction < kFlowGoal)
        direction = window_.AsSeen(static_cast<Direction>(direction - 1)) + 1;
    }
  }

 private:
  void AddLink(const Hop& hop) {
    const auto [from, from_floor] = window_.NumberOf(hop.from);
    const auto [to, to_floor] = window_.NumberOf(hop.landing);
    field_.links.push_back({from, to, hop.link->id, from_floor, to_floor});
  }

  // The flood's mark is for a mover that has stepped on to the entrance. The field is for one that
  // stands there, and may walk off instead. In a tie it does, as the link may land it there again.
  void WalkOff(Cell entrance, size_t index) {
    double least = ways_.marks.CostAt(PlaceOf(entrance)).value_or(INFINITY);
    ForEachDirection(layer_.StandingMovesFrom(entrance), [&](Direction way) {
      const Cell next = Step(entrance, way);
      const double price = ways_.marks.CostAt(PlaceOf(next)).value_or(INFINITY) +
                           ways_.cells.prices().Into(next)[way & 1];
      if (price > least || price == INFINITY) return;
      least = price;
      field_.directions[index] = way + 1;
      field_.costs[index] = static_cast<float>(price * unit_);
    });
  }

  const GridLayer& layer_;
  const Window& window_;
  const CellFlood& ways_;
  FlowField& field_;
  const double unit_;
};

}  // namespace

absl::StatusOr<FlowField> AnswerOnGrid(const GridContext& grid, const FlowQuery& query) {
  const GridLayer& layer = grid.layer;
  FlowField field{.outcome = Outcome::kOutOfBounds};
  JERBOA_ASSIGN_OR_RETURN(const Window window, Window::Of(layer, query.window, query.floors));
  field.window = window.numbers();
  field.floors = window.floors();
  std::vector<Cell> goals;
  for (const Point& point : query.goals) {
    const Cell goal = grid.units.CellAt(point);
    if (grid.units.IsOnMap(point)) field.outcome = Outcome::kGoalBlocked;
    if (layer.IsFree(goal)) goals.push_back(goal);
  }
  if (goals.empty()) return field;
  field.outcome = Outcome::kFound;

  const size_t answer_bytes =
      window.size() * (sizeof(field.directions[0]) + sizeof(field.costs[0]));
  if (answer_bytes > grid.workspace.max_bytes()) return FieldTooLarge(grid.workspace);
  CellFlood ways(layer, FloodSpaceIn(grid.workspace, grid.workspace.max_bytes() - answer_bytes));
  JERBOA_RETURN_IF_ERROR(FloodWindow(grid, window, goals, ways));

  ResizeInSteps(field.directions, window.size(), kFlowNone);
  ResizeInSteps(field.costs, window.size(), -1);
  FieldWriter writer(layer, window, ways, field);
  bool stopped = false;
  window.ForEachRun([&](Cell first, int32_t count, size_t index) {
    stopped = stopped || (first.y % 32 == 31 && grid.workspace.ShouldStop());
    if (!stopped) writer.Write(first, count, index);
  });
  if (stopped) return StoppedError();
  return field;
}

}  // namespace jerboa
