#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include "base/status_macros.h"
#include "solvers/path_query.h"
#include "solvers/search/best_first.h"

// What FindPath's options mean, on every kind of map. A kind gives a Ground, made for one query,
// which speaks in the map's units:
//
//   using Spot;  // Where a mover can be.
//   bool IsOnMap(Point);
//   std::optional<Spot> Stand(Point);
//   // The distance to the nearest open spots within a radius, or infinity; nearest() lists them.
//   double FindNearest(Point, double radius, Among);
//
//   void Begin(Spot start);
//   bool MayReach(Spot);    // False only if there is no way from the start.
//   void KeepToSearched();  // From now on that is exact: the last search met all that there is.
//   SearchEnd Explore();    // Makes it exact, by such a search if need be and memory allows.
//
//   void ClearGoals(bool ranged);
//   void AddGoal(Spot, uint32_t index, Point asked);
//   void AddRange(Point, uint32_t index);  // Adds nothing if no spot in range may be reached.
//   bool has_goals();
//
//   // Leaves the way to a goal or, after a limit, the best so far if that is wanted.
//   SearchResult Search(SearchLimits, std::vector<Point>* trace);
//   bool has_way();
//   double Cost();
//   void Truncate(double max_cost);
//   uint32_t GoalReached();
//   void Write(Path&);  // The cost, points and links.

namespace jerboa {

// A range of zero is no range: the path ends on the goal.
inline bool HasRange(const PathQuery& query) { return query.range && query.range->max > 0; }

// 0 is `goal`, and i + 1 is other_goals[i].
inline const Point& GoalOf(const PathQuery& query, size_t index) {
  return index == 0 ? query.goal : query.other_goals[index - 1];
}

enum class Among { kOpen, kReachable };

inline constexpr double kNowhere = std::numeric_limits<double>::infinity();

// A limit that a caller copied from an earlier answer must admit that answer again.
inline double AllowingRounding(double limit) { return limit * (1 + 1e-9); }

template <class Ground>
class PathFinder {
 public:
  // `path` is clear, but for its solver.
  PathFinder(Ground& ground, const PathQuery& query, const Workspace& workspace, Path& path)
      : ground_(ground), query_(query), workspace_(workspace), path_(path) {}

  absl::Status Run() {
    std::optional<typename Ground::Spot> start = ground_.Stand(query_.start);
    if (!start && Snap(query_.start, Among::kOpen)) start = ground_.nearest()[0];
    if (!start) {
      path_.outcome = Refusal(query_.start, Outcome::kStartBlocked);
      return absl::OkStatus();
    }
    ground_.Begin(*start);
    SearchLimits limits{.keep_best = query_.allow_partial};
    if (query_.max_expansions > 0) limits.max_expansions = query_.max_expansions;
    if (query_.max_cost > 0) limits.max_cost = AllowingRounding(query_.max_cost);

    for (bool again = false;; again = true) {
      JERBOA_ASSIGN_OR_RETURN(Outcome on_arrival, ChooseGoals(*start));
      // A goal that snapped to where a door cuts it off would lose to a dearer one unnoticed.
      if (snapped_ && !again && !query_.other_goals.empty()) {
        if (ground_.Explore() == SearchEnd::kStopped) return StoppedError();
        JERBOA_ASSIGN_OR_RETURN(on_arrival, ChooseGoals(*start));
      }
      if (!ground_.has_goals()) return absl::OkStatus();
      const bool traced = (query_.trace || query_.observe) && !again;
      const SearchResult result = ground_.Search(limits, traced ? &path_.trace : nullptr);
      // Attempts that were given up are not counted, so they are not shown.
      if (traced && path_.trace.size() > result.expanded)
        path_.trace.erase(path_.trace.begin(),
                          path_.trace.end() - static_cast<ptrdiff_t>(result.expanded));
      if (result.end == SearchEnd::kStopped) return StoppedError();
      if (!again) path_.expanded = result.expanded;
      if (result.end != SearchEnd::kExhausted) {
        Finish(result.end == SearchEnd::kGoal ? on_arrival : Outcome::kLimitReached,
               limits.max_cost);
        return absl::OkStatus();
      }
      // Doors or one-way arcs cut the goals off. Where the options leave a choice of where to end,
      // it is made again among what the search met, and going over that counts for nothing.
      path_.outcome = Outcome::kUnreachable;
      if (again || !(query_.allow_partial || query_.snap_radius > 0 || HasRange(query_))) {
        return absl::OkStatus();
      }
      ground_.KeepToSearched();
      limits.max_expansions = SearchLimits().max_expansions;
    }
  }

 private:
  bool Snap(const Point& point, Among among) {
    return query_.snap_radius > 0 &&
           ground_.FindNearest(point, query_.snap_radius, among) != kNowhere;
  }

  Outcome Refusal(const Point& point, Outcome blocked) const {
    return ground_.IsOnMap(point) ? blocked : Outcome::kOutOfBounds;
  }

  // Calls visit(Point, index) for the goal and each of the others. False if it was stopped.
  template <class Visit>
  bool ForEachGoal(Visit visit) const {
    for (uint32_t i = 0; i <= query_.other_goals.size(); ++i) {
      if (i > 0 && workspace_.ShouldStop()) return false;
      visit(GoalOf(query_, i), i);
    }
    return true;
  }

  // Gives the outcome of arriving at one. The path's own is set for the case that there are none:
  // it is that of the goal which came closest to serving.
  absl::StatusOr<Outcome> ChooseGoals(const typename Ground::Spot& start) {
    static_assert(Outcome::kUnreachable < Outcome::kGoalBlocked &&
                  Outcome::kGoalBlocked < Outcome::kOutOfBounds);
    ground_.ClearGoals(HasRange(query_));
    path_.outcome = Outcome::kOutOfBounds;
    const auto add = [&](const Point& goal, uint32_t index) {
      path_.outcome = std::min(path_.outcome, AddGoal(goal, index));
    };
    if (!ForEachGoal(add)) return StoppedError();
    if (ground_.has_goals() || !query_.allow_partial || path_.outcome == Outcome::kOutOfBounds) {
      return Outcome::kFound;
    }
    double least = kNowhere;
    const auto add_nearest = [&](const Point& goal, uint32_t index) {
      const double distance = ground_.FindNearest(goal, least, Among::kReachable);
      if (distance == kNowhere) return;
      if (distance < least * (1 - 1e-9)) ground_.ClearGoals(false);
      least = distance;
      AddNearest(goal, index);
    };
    if (!ForEachGoal(add_nearest)) return StoppedError();
    // Nothing that can be reached is on a goal's floor.
    if (least == kNowhere) {
      ground_.ClearGoals(false);
      ground_.AddGoal(start, 0, query_.start);
    }
    return Outcome::kPartial;
  }

  Outcome AddGoal(const Point& goal, uint32_t index) {
    if (HasRange(query_)) {  // The goal may be blocked, as no one need stand on it.
      if (!ground_.IsOnMap(goal)) return Outcome::kOutOfBounds;
      ground_.AddRange(goal, index);
    } else if (const auto spot = ground_.Stand(goal)) {
      if (ground_.MayReach(*spot)) ground_.AddGoal(*spot, index, goal);
    } else if (!Snap(goal, Among::kOpen)) {
      return Refusal(goal, Outcome::kGoalBlocked);
    } else if (Snap(goal, Among::kReachable)) {
      // A click on a wall means its near side, even if the far side is closer to the point.
      AddNearest(goal, index);
      snapped_ = true;
    }
    return Outcome::kUnreachable;
  }

  void AddNearest(const Point& goal, uint32_t index) {
    for (const auto& spot : ground_.nearest()) ground_.AddGoal(spot, index, goal);
  }

  void Finish(Outcome outcome, double max_cost) {
    path_.outcome = outcome;
    if (!ground_.has_way()) return;
    if (query_.max_cost > 0 && ground_.Cost() > max_cost) {
      path_.outcome = Outcome::kLimitReached;
      if (!query_.allow_partial) return;
      ground_.Truncate(max_cost);
    }
    if (path_.outcome != Outcome::kLimitReached && !query_.other_goals.empty()) {
      path_.goal_index = ground_.GoalReached();
    }
    if (query_.clip_cost == 0) return ground_.Write(path_);
    const double whole = ground_.Cost();
    path_.clipped = whole > AllowingRounding(query_.clip_cost);
    if (path_.clipped) ground_.Truncate(AllowingRounding(query_.clip_cost));
    ground_.Write(path_);
    path_.total_cost = path_.clipped ? whole : path_.cost;
  }

  Ground& ground_;
  const PathQuery& query_;
  const Workspace& workspace_;
  Path& path_;
  bool snapped_ = false;  // Whether a goal was moved.
};

}  // namespace jerboa
