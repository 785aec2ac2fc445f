#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "solvers/queries/grid/grid_queries.h"
#include "solvers/queries/grid/grid_view.h"
#include "solvers/search/grid/cell_flood.h"

namespace jerboa {
namespace {

// Tells when a flood has settled all that it ever will of a window, in time that adds up to one
// pass over the window.
class WindowWatch {
 public:
  WindowWatch(const GridLayer& layer, const Box& window, const std::vector<Cell>& goals)
      : layer_(layer), window_(window), next_(window.min) {
    const Regions& regions = layer.regions();
    std::vector<std::pair<uint32_t, uint32_t>> entries;  // Into a region, from another.
    for (const Hop& hop : layer.links().hops()) {
      if (layer.IsFree(hop.from) && layer.IsFree(hop.to)) {
        entries.emplace_back(regions.Of(hop.to), regions.Of(hop.from));
      }
    }
    std::ranges::sort(entries);
    std::vector<uint32_t> open(goals.size());
    std::ranges::transform(goals, open.begin(), [&](Cell goal) { return regions.Of(goal); });
    while (!open.empty()) {
      const uint32_t region = open.back();
      open.pop_back();
      if (!leading_.insert(region).second) continue;
      for (const auto& entry :
           std::ranges::equal_range(entries, region, {}, [](auto e) { return e.first; })) {
        open.push_back(entry.second);
      }
    }
  }

  bool IsDone(const Flood& flood) {
    for (; next_.y <= window_.max.y; next_ = {window_.min.x, next_.y + 1}) {
      for (; next_.x <= window_.max.x; ++next_.x) {
        if (layer_.rows().Get(next_) && !flood.MarksAt(next_)->settled() &&
            leading_.contains(layer_.regions().Of(next_))) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  const GridLayer& layer_;
  const Box window_;
  Cell next_;                   // Every cell before it is done.
  std::set<uint32_t> leading_;  // The regions from which a goal can be reached.
};

absl::Status FieldStopped() { return absl::CancelledError("the flow field was stopped"); }

absl::Status FieldTooLarge(const Workspace& workspace) {
  return absl::ResourceExhaustedError(
      absl::StrCat("the flow field needs more than a workspace's ", workspace.max_bytes(),
                   " bytes; ask for a smaller window, nearer to its goals"));
}

absl::Status FloodWindow(const GridContext& grid, const Box& window, const std::vector<Cell>& goals,
                         Flood& flood) {
  for (const Cell goal : goals) flood.AddGoal(goal);
  std::optional<WindowWatch> watch;
  if (window != grid.layer.bounds()) watch.emplace(grid.layer, window, goals);
  if (!flood.Spread([&] { return grid.workspace.ShouldStop(); },
                    [&] { return watch && watch->IsDone(flood); })) {
    return FieldStopped();
  }
  return flood.out_of_memory() ? FieldTooLarge(grid.workspace) : absl::OkStatus();
}

void AppendFieldRow(const GridContext& grid, const Flood& flood, int32_t y, FlowField& field) {
  const double unit = grid.layer.min_cost() * grid.units.cell_size();
  const size_t before = field.costs.size();
  field.directions.resize(before + field.window.width());
  field.costs.resize(before + field.window.width());
  uint8_t* directions = &field.directions[before];
  float* costs = &field.costs[before];
  for (int32_t x = field.window.min.x; x <= field.window.max.x;) {
    const int32_t last = std::min(field.window.max.x, x | (Flood::kTileSide - 1));
    for (const Flood::Mark* marks = flood.MarksAt({x, y}); x <= last; ++x) {
      const Flood::Mark mark = *marks++;
      *directions++ = mark.direction();
      *costs++ = mark.settled() ? static_cast<float>(mark.cost() * unit) : -1;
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
  Flood& flood = grid.workspace.Get<Flood>();
  flood.Reset(layer, grid.workspace.max_bytes() - answer_bytes);
  JERBOA_RETURN_IF_ERROR(FloodWindow(grid, field.window, goals, flood));

  field.directions.reserve(cells);
  field.costs.reserve(cells);
  for (int32_t y = field.window.min.y; y <= field.window.max.y; ++y) {
    if (y % 32 == 31 && grid.workspace.ShouldStop()) return FieldStopped();
    AppendFieldRow(grid, flood, y, field);
  }
  return field;
}

}  // namespace jerboa
