#pragma once

#include "absl/strings/str_cat.h"
#include "solvers/queries/board.h"
#include "solvers/small_queries.h"

namespace jerboa {

// World::Reach, on a Board.
template <class Board>
absl::Status AnswerOn(Board& board, const ReachQuery& query, Workspace& workspace,
                      ReachResult& result) {
  struct Aim : PlainAim {
    bool IsGoal(Place /*place*/) const { return into.costs.size() == kMaxReachedPlaces; }
    void Visit(Place place, double cost) {
      if (!on.takes_links() && !into.costs.empty() && on.TakesAway(place)) return;
      into.points.push_back(on.PointOf(place));
      into.costs.push_back(cost);
    }

    const Board& on;
    ReachResult& into;
  } aim{{}, board, result};
  const std::optional<Place> start = board.NodeAt(query.start);
  if (!start) {
    result.outcome = RefusalOfStart(board, query.start);
    return absl::OkStatus();
  }
  const SearchEnd end = BoardSearch(board, aim, workspace, *start, query.max_cost).Run().end;
  if (end != SearchEnd::kGoal) return StatusOf(end);
  return absl::ResourceExhaustedError(
      absl::StrCat("more than ", kMaxReachedPlaces, " places are within max_cost"));
}

}  // namespace jerboa
