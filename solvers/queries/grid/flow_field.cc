#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/queries/grid/grid_queries.h"
#include "solvers/search/best_first.h"
#include "solvers/search/grid/cell_flood.h"

namespace jerboa {
namespace {

// Tells when a flood has settled all that it ever will of a window, in time that adds up to one
// pass over the window.
class WindowWatch {
 public:
  WindowWatch(const GridRegions& regions, const Box& window, const std::vector<Cell>& goals)
      : regions_(regions), window_(window), next_(window.min) {
    leading_.Reset(regions.crossings(), regions.Of(goals[0]), Heading::kIn);
    for (const Cell goal : goals) leading_.AddHome(regions.Of(goal));
  }

  bool IsDone(const CellMarks& marks) {
    for (; next_.y <= window_.max.y; next_ = {window_.min.x, next_.y + 1}) {
      for (; next_.x <= window_.max.x; ++next_.x) {
        if (regions_.layer().rows().Get(next_) && !marks.At(next_)->settled() &&
            leading_.Contains(regions_.Of(next_))) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  const GridRegions& regions_;
  const Box window_;
  Cell next_;          // Every cell before it is done.
  Reachable leading_;  // The regions from which a goal can be reached.
};

absl::Status FieldTooLarge(const Workspace& workspace) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the flow field needs more than a workspace's ", workspace.max_bytes(),
                   " bytes; ask for a smaller window, nearer to its goals"));
}

absl::Status FloodWindow(const GridContext& grid, const Box& window, const std::vector<Cell>& goals,
                         CellFlood& ways) {
  for (const Cell goal : goals) ways.flood.AddStart(PlaceOf(goal));
  std::optional<WindowWatch> watch;
  if (window != grid.layer.bounds()) watch.emplace(grid.regions, window, goals);
  if (!ways.flood.Spread([&] { return grid.workspace.ShouldStop(); },
                         [&](uint64_t) { return watch && watch->IsDone(ways.marks); })) {
    return StoppedError();
  }
  return ways.flood.space().out_of_memory() ? FieldTooLarge(grid.workspace) : absl::OkStatus();
}

void AppendFieldRow(const GridContext& grid, const CellMarks& flood, int32_t y, FlowField& field) {
  const double unit = grid.layer.min_cost() * grid.units.cell_size() / kFloodStep;
  const size_t before = field.costs.size();
  field.directions.resize(before + field.window.width());
  field.costs.resize(before + field.window.width());
  uint8_t* directions = &field.directions[before];
  float* costs = &field.costs[before];
  for (int32_t x = field.window.min.x; x <= field.window.max.x;) {
    const int32_t last = std::min(field.window.max.x, x | (CellMarks::kTileSide - 1));
    for (const CellMarks::Mark* marks = flood.At({x, y}); x <= last; ++x) {
      const CellMarks::Mark mark = *marks++;
      *directions++ = mark.direction();
      *costs++ = mark.settled() ? static_cast<float>(mark.price() * unit) : -1;
      if (mark.direction() == kFlowLink) [[unlikely]] {
        const Hop& hop = flood.HopFrom({x, y});
        field.links.push_back({hop.from, hop.to, hop.link->id});
      }
    }
  }
}

}  // namespace

absl::StatusOr<FlowField> AnswerOnGrid(const GridContext& grid, const FlowQuery& query) {
  const GridLayer& layer = grid.layer;
  FlowField field{.outcome = Outcome::kOutOfBounds};
  JERBOA_ASSIGN_OR_RETURN(field.window, ClipWindow(layer, query.window));
  std::vector<Cell> goals;
  for (const Point& point : query.goals) {
    const Cell goal = grid.units.CellAt(point);
    if (layer.bounds().Contains(goal)) field.outcome = Outcome::kGoalBlocked;
    if (layer.IsFree(goal)) goals.push_back(goal);
  }
  if (goals.empty()) return field;
  field.outcome = Outcome::kFound;

  const size_t cells = static_cast<size_t>(field.window.width()) * field.window.height();
  const size_t answer_bytes = cells * (sizeof(field.directions[0]) + sizeof(field.costs[0]));
  if (answer_bytes > grid.workspace.max_bytes()) return FieldTooLarge(grid.workspace);
  CellFlood ways(layer, FloodSpaceIn(grid.workspace, grid.workspace.max_bytes() - answer_bytes));
  JERBOA_RETURN_IF_ERROR(FloodWindow(grid, field.window, goals, ways));

  field.directions.reserve(cells);
  field.costs.reserve(cells);
  for (int32_t y = field.window.min.y; y <= field.window.max.y; ++y) {
    if (y % 32 == 31 && grid.workspace.ShouldStop()) return StoppedError();
    AppendFieldRow(grid, ways.marks, y, field);
  }
  return field;
}

}  // namespace jerboa
