#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "base/vector.h"
#include "solvers/queries/board.h"
#include "solvers/small_queries.h"

namespace jerboa {

struct CostsScratch final : Workspace::Part {
  size_t Bytes() const override {
    return sizeof(*this) +
           (pending.capacity() + places.capacity() + row.capacity()) * sizeof(double);
  }

  std::vector<std::pair<Place, uint32_t>> pending;  // With the number of its target, and sorted.
  std::vector<Place> places;
  std::vector<uint32_t> columns;
  std::vector<double> row;
  Path path;
};

inline constexpr double kUnknownCost = -1;

// Settles the targets that are pending.
template <class Board>
struct TargetsAim : PlainAim {
  bool IsGoal(Place /*place*/) const { return left == 0; }
  double Distance(Place place) const {
    const Point here = board.PositionOf(place);
    return jerboa::Distance(here, box.Clamp(here));
  }
  void Visit(Place place, double cost) {
    for (auto each = std::ranges::lower_bound(pending, std::pair(place, 0U));
         each != pending.end() && each->first == place; ++each, --left) {
      costs[each->second] = cost;
    }
  }

  const Board& board;
  std::span<const std::pair<Place, uint32_t>> pending;
  std::span<double> costs;
  size_t left = pending.size();
  BoundsOf<Point> box;  // Of the targets.
};

// The cost from an open place to each of some others; infinite where there is no way. One that is
// over `max_cost` may be infinite too. It takes what the index knows, then what one search finds
// soon, and then a path for each of the rest.
template <class Board>
absl::Status FindCosts(Board& board, Place start, std::span<const Place> targets, double max_cost,
                       Workspace& workspace, std::span<double> costs) {
  std::ranges::fill(costs, kUnknownCost);
  if (!board.LookUp(start, targets, costs)) return StoppedError();
  CostsScratch& scratch = workspace.Get<CostsScratch>();
  scratch.pending.clear();
  for (uint32_t i = 0; i < targets.size(); ++i) {
    if (costs[i] != kUnknownCost) continue;
    if (!board.MayReach(start, targets[i])) costs[i] = kNowhere;
    if (costs[i] == kUnknownCost) scratch.pending.emplace_back(targets[i], i);
  }
  if (scratch.pending.empty()) return absl::OkStatus();
  std::ranges::sort(scratch.pending);
  TargetsAim<Board> aim{{}, board, scratch.pending, costs};
  for (const auto& [place, number] : scratch.pending) aim.box.Add(board.PositionOf(place));
  const uint64_t each = board.ExpansionsForAPath();
  const uint64_t budget = each > 0 ? each * aim.left : SearchLimits().max_expansions;
  const SearchEnd end = BoardSearch(board, aim, workspace, start, max_cost).Run(budget).end;
  if (end == SearchEnd::kStopped) return StoppedError();
  for (const auto& [place, number] : scratch.pending) {
    if (costs[number] != kUnknownCost) continue;
    costs[number] = kNowhere;
    if (end == SearchEnd::kExhausted) continue;
    if (workspace.ShouldStop()) return StoppedError();
    scratch.path.Clear();
    JERBOA_RETURN_IF_ERROR(board.FindPath(start, place, Shape::kCostOnly, scratch.path));
    if (scratch.path.outcome == Outcome::kLimitReached) return TooMuchMemory();
    if (scratch.path.outcome == Outcome::kFound) costs[number] = scratch.path.cost;
  }
  return absl::OkStatus();
}

// World::GetCosts, on a Board.
template <class Board>
absl::Status AnswerOn(Board& board, const CostsQuery& query, Workspace& workspace,
                      std::span<double> costs) {
  CostsScratch& scratch = workspace.Get<CostsScratch>();
  scratch.places.clear();
  scratch.columns.clear();
  for (uint32_t column = 0; column < query.targets.size(); ++column) {
    if (column % 256 == 255 && workspace.ShouldStop()) return StoppedError();
    if (const std::optional<Place> place = board.NodeAt(query.targets[column])) {
      scratch.places.push_back(*place);
      scratch.columns.push_back(column);
    }
  }
  scratch.row.resize(scratch.places.size());
  const double most = OrNoLimit(query.max_cost);
  for (size_t row = 0; row < query.sources.size() && !scratch.places.empty(); ++row) {
    if (row > 0 && workspace.ShouldStop()) return StoppedError();
    const std::optional<Place> start = board.NodeAt(query.sources[row]);
    if (!start) continue;
    JERBOA_RETURN_IF_ERROR(FindCosts(board, *start, scratch.places, most, workspace, scratch.row));
    for (size_t i = 0; i < scratch.row.size(); ++i) {
      // A hierarchy's costs are sums of floats.
      if (scratch.row[i] != kNowhere && scratch.row[i] <= most * (1 + 1e-7))
        costs[row * query.targets.size() + scratch.columns[i]] = scratch.row[i];
    }
  }
  return absl::OkStatus();
}

}  // namespace jerboa
