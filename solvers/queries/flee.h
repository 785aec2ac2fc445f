#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "solvers/queries/board.h"
#include "solvers/small_queries.h"

namespace jerboa {

struct FleeScratch final : Workspace::Part {
  struct Threat {
    Point at;
    double forbidden;  // No place is entered whose squared distance is less.
  };

  size_t Bytes() const override {
    return threats.capacity() * sizeof(Threat) + way.capacity() * sizeof(Place);
  }

  std::vector<Threat> threats;
  std::vector<Place> way;
};

template <class Board>
class FleeAim : public PlainAim {
 public:
  FleeAim(const Board& board, const FleeQuery& query, Place start, FleeScratch& scratch)
      : board_(board),
        start_(start),
        threats_(scratch.threats),
        safe_(query.distance - board.slack()),
        refuses_(query.clearance > 0) {
    threats_.clear();
    for (const Point& threat : query.threats) {
      const Point at = board.AsMeasured(threat);
      const double at_start = jerboa::Distance(at, board.PositionOf(start));
      const double radius =
          std::max(0.0, std::min(query.clearance + board.slack(), at_start - board.slack()));
      threats_.push_back({at, radius * radius});
    }
  }

  double NearestThreat(Place place) const {
    const Point here = board_.PositionOf(place);
    double least = kNowhere;
    for (const auto& threat : threats_)
      least = std::min(least, Dot(threat.at - here, threat.at - here));
    return std::sqrt(least);
  }

  bool IsGoal(Place place) const { return NearestThreat(place) >= safe_ && MayEndOn(place); }
  bool MayEndOn(Place place) const { return place == start_ || !board_.TakesAway(place); }
  double Distance(Place place) const { return safe_ - NearestThreat(place); }
  bool refuses() const { return refuses_; }
  bool Admits(Place place) const {
    if (!refuses_) return true;
    const Point here = board_.PositionOf(place);
    return std::ranges::none_of(threats_, [&](const auto& threat) {
      return Dot(threat.at - here, threat.at - here) < threat.forbidden;
    });
  }

 private:
  const Board& board_;
  const Place start_;
  std::vector<FleeScratch::Threat>& threats_;
  const double safe_;
  const bool refuses_;
};

// World::Flee, on a Board.
template <class Board>
absl::Status AnswerOn(Board& board, const FleeQuery& query, Workspace& workspace, Path& path) {
  path.solver = Solver::kAStar;
  const std::optional<Place> start = board.NodeAt(query.start);
  if (!start) {
    path.outcome = RefusalOfStart(board, query.start);
    return absl::OkStatus();
  }
  FleeScratch& scratch = workspace.Get<FleeScratch>();
  FleeAim aim(board, query, *start, scratch);
  BoardSearch search(board, aim, workspace, *start, OrNoLimit(query.max_cost));
  const SearchResult result = search.Run();
  if (result.end == SearchEnd::kStopped) return StoppedError();
  path.expanded = result.expanded;
  if (result.end != SearchEnd::kGoal && result.end != SearchEnd::kExhausted) {
    path.outcome = Outcome::kLimitReached;
    return absl::OkStatus();
  }
  uint32_t end = result.goal;
  if (result.end == SearchEnd::kExhausted) {
    const auto& nodes = search.nodes();
    double farthest = -kNowhere;
    for (uint32_t i = 0; i < nodes.size(); ++i) {
      if (i % 1024 == 1023 && workspace.ShouldStop()) return StoppedError();
      const double gain = aim.NearestThreat(nodes[i].place) - farthest;
      if (!aim.MayEndOn(nodes[i].place) || gain < -1e-3 * board.slack() ||
          (gain <= 1e-3 * board.slack() && nodes[i].g >= nodes[end].g))
        continue;
      farthest = aim.NearestThreat(nodes[i].place);
      end = i;
    }
  }
  path.outcome = result.end == SearchEnd::kGoal ? Outcome::kFound : Outcome::kPartial;
  search.WriteWayTo(end, query.shape, scratch.way, path);
  return absl::OkStatus();
}

}  // namespace jerboa
