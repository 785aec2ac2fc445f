#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "solvers/queries/assignment.h"
#include "solvers/queries/costs.h"
#include "solvers/search/range_metric.h"

namespace jerboa {

struct SurroundScratch final : Workspace::Part {
  struct Mover {
    uint32_t number;
    Place start;
  };

  size_t Bytes() const override {
    return sizeof(*this) + assignment.Bytes() + choices.capacity() * sizeof(choices[0]) +
           (places.capacity() + costs.capacity()) * sizeof(double);
  }

  std::vector<Mover> movers;  // Those that have no place yet.
  std::vector<Place> taken;   // Sorted.
  std::vector<Place> places;
  std::vector<double> costs;
  std::vector<Assignment::Choice> choices;
  Assignment assignment;
};

// Two rounds: for the places in range, and then for the nearest that are left. In each, every mover
// lists at least as many of its best choices as there are movers, and these are shared out.
template <class Board>
class Surrounder {
 public:
  Surrounder(Board& board, const SurroundQuery& query, Workspace& workspace, std::span<Path> paths)
      : board_(board),
        query_(query),
        workspace_(workspace),
        paths_(paths),
        scratch_(workspace.Get<SurroundScratch>()),
        centre_(board.AsMeasured(query.target)) {}

  absl::Status Run() {
    scratch_.movers.clear();
    scratch_.taken.clear();
    for (uint32_t i = 0; i < paths_.size(); ++i) {
      const std::optional<Place> start = board_.NodeAt(query_.movers[i]);
      if (!start) {
        paths_[i].outcome = RefusalOfStart(board_, query_.movers[i]);
      } else if (!board_.IsOnMap(query_.target)) {
        paths_[i].outcome = Outcome::kOutOfBounds;
      } else {
        scratch_.movers.push_back({i, *start});
      }
    }
    if (scratch_.movers.empty()) return absl::OkStatus();
    const bool listed = board_.ListNear(query_.target, query_.range.max, scratch_.places);
    if (listed) std::erase_if(scratch_.places, [&](Place place) { return !IsInRange(place); });
    JERBOA_RETURN_IF_ERROR(
        ShareOut(Outcome::kFound, [&](Place start) { return ChooseInRange(start, listed); }));
    if (scratch_.movers.empty()) return absl::OkStatus();
    ListNearest();
    return ShareOut(Outcome::kPartial, [&](Place start) { return ChooseNearest(start); });
  }

 private:
  using Choice = Assignment::Choice;

  struct RangeAim : PlainAim {
    bool IsGoal(Place /*place*/) const {
      return of.scratch_.choices.size() >= of.scratch_.movers.size();
    }
    double Distance(Place place) const {
      return jerboa::Distance(of.board_.PositionOf(place), of.centre_) -
             OuterRadius(of.query_.range, Board::kFlat);
    }
    void Visit(Place place, double cost) {
      if (of.IsInRange(place)) of.scratch_.choices.push_back({{0, cost}, place});
    }

    Surrounder& of;
  };

  struct NearestAim : PlainAim {
    static bool IsGoal(Place /*place*/) { return false; }
    void Visit(Place place, double cost) {
      if (of.IsTaken(place) || of.board_.TakesAway(place)) return;
      std::vector<Choice>& choices = of.scratch_.choices;
      choices.push_back({{of.RankOf(place), cost}, place});
      if (choices.size() < 16 * kMaxMovers) return;
      std::ranges::nth_element(choices, choices.begin() + kMaxMovers, {}, &Choice::weight);
      choices.resize(kMaxMovers);
    }

    Surrounder& of;
  };

  bool IsInRange(Place place) const { return board_.IsInRange(place, query_.target, query_.range); }
  bool IsTaken(Place place) const { return std::ranges::binary_search(scratch_.taken, place); }

  double DistanceOf(Place place) const {
    return std::sqrt(
        board_.SquaredLengthOf(board_.PositionOf(place) - centre_, query_.range.metric));
  }
  bool IsTooNear(Place place) const {
    return DistanceOf(place) < query_.range.min - board_.slack();
  }
  int64_t RankOf(Place place) const {
    const int64_t distance =
        std::llround(std::min(DistanceOf(place) / query_.range.max * 1e6, 0x1p42));
    return IsTooNear(place) ? (int64_t{1} << 43) - distance : distance;
  }

  // choose(start) lists a mover's choices. Those who get none are left in `movers`.
  template <class Choose>
  absl::Status ShareOut(Outcome outcome, Choose choose) {
    Assignment& assignment = scratch_.assignment;
    assignment.Reset(scratch_.movers.size());
    for (const auto& mover : scratch_.movers) {
      if (&mover != scratch_.movers.data() && workspace_.ShouldStop()) return StoppedError();
      scratch_.choices.clear();
      JERBOA_RETURN_IF_ERROR(choose(mover.start));
      assignment.AddMover(scratch_.choices);
    }
    assignment.Solve();
    size_t left = 0;
    for (size_t i = 0; i < scratch_.movers.size(); ++i) {
      const SurroundScratch::Mover mover = scratch_.movers[i];
      const Choice* const choice = assignment.ChoiceOf(i);
      if (choice == nullptr) {
        scratch_.movers[left++] = mover;
        continue;
      }
      if (i % 16 == 15 && workspace_.ShouldStop()) return StoppedError();
      Path& path = paths_[mover.number];
      JERBOA_RETURN_IF_ERROR(board_.FindPath(mover.start, choice->place, query_.shape, path));
      if (path.outcome == Outcome::kFound) path.outcome = outcome;
      scratch_.taken.push_back(choice->place);
    }
    scratch_.movers.resize(left);
    std::ranges::sort(scratch_.taken);
    return absl::OkStatus();
  }

  // Among `places`, each with rank_of(Place).
  template <class Rank>
  absl::Status ChooseListed(Place start, std::span<const Place> places, Rank rank_of) {
    scratch_.costs.resize(places.size());
    JERBOA_RETURN_IF_ERROR(FindCosts(board_, start, places, kNowhere, workspace_, scratch_.costs));
    scratch_.choices.clear();
    for (size_t i = 0; i < places.size(); ++i) {
      if (scratch_.costs[i] != kNowhere)
        scratch_.choices.push_back({{rank_of(places[i]), scratch_.costs[i]}, places[i]});
    }
    return absl::OkStatus();
  }

  // Of a wide range, a search from nearby soon finds all that is needed.
  absl::Status ChooseInRange(Place start, bool listed) {
    const size_t count = scratch_.places.size();
    if (!listed || count > 3 * scratch_.movers.size() + 8) {
      RangeAim aim{{}, *this};
      const SearchEnd end = BoardSearch(board_, aim, workspace_, start, kNowhere)
                                .Run(listed ? 4 * count : SearchLimits().max_expansions)
                                .end;
      if (!listed || end != SearchEnd::kLimit) return StatusOf(end);
    }
    return ChooseListed(start, scratch_.places, [](Place) { return 0; });
  }

  // Some places that are not taken, the best first, and none of which any other beats.
  void ListNearest() {
    std::vector<Place>& places = scratch_.places;
    double radius = query_.range.max;
    for (int round = 0; round < 16; ++round) {
      radius *= 2;
      if (!board_.ListNear(query_.target, radius, places)) return places.clear();
      std::erase_if(places, [&](Place place) {
        return DistanceOf(place) > radius || IsTooNear(place) || IsTaken(place);
      });
      if (places.size() >= 8 * scratch_.movers.size() + 64) break;
    }
    std::ranges::sort(places, {}, [&](Place place) { return std::pair(RankOf(place), place); });
  }

  // Ever more of those; and if too few can be reached, all that can.
  absl::Status ChooseNearest(Place start) {
    const std::span<const Place> places = scratch_.places;
    const size_t wanted = scratch_.movers.size();
    for (size_t count = 0; count < places.size();) {
      count = std::min(places.size(), 4 * count + wanted);
      while (count < places.size() && RankOf(places[count]) == RankOf(places[count - 1])) ++count;
      JERBOA_RETURN_IF_ERROR(
          ChooseListed(start, places.first(count), [&](Place place) { return RankOf(place); }));
      if (scratch_.choices.size() >= wanted) return absl::OkStatus();
    }
    scratch_.choices.clear();
    NearestAim aim{{}, *this};
    return StatusOf(BoardSearch(board_, aim, workspace_, start, kNowhere).Run().end);
  }

  Board& board_;
  const SurroundQuery& query_;
  Workspace& workspace_;
  const std::span<Path> paths_;
  SurroundScratch& scratch_;
  const Point centre_;
};

// World::Surround, on a Board.
template <class Board>
absl::Status AnswerOn(Board& board, const SurroundQuery& query, Workspace& workspace,
                      std::span<Path> paths) {
  return Surrounder(board, query, workspace, paths).Run();
}

}  // namespace jerboa
